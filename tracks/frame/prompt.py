"""The prompt for a frame task: all that a model needs to know."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...base.limits import script_time
from ...taskpack.frame.task import Task
from ...validation.frame import lumber
from ...validation.frame.likeness import comparison
from ...validation.frame.roles import CATEGORIES, KEYWORDS
from ...validation.frame.rules import RuleSet
from .phases import FORMAT


@dataclass(frozen=True)
class Instructions:
    scene: str
    reply: str


KEPT_SCENE = Instructions(
    "The scene is kept between attempts. A later script runs on top of what earlier ones built, "
    "so it must add what is missing, or first delete what it replaces. A script that raises is "
    "rolled back.",
    "Reply with the whole script in one ```python block.",
)
EMPTY_SCENE = Instructions(
    "Every attempt starts from an empty scene, so each script must build the whole house.",
    KEPT_SCENE.reply,
)


def with_tools(most_calls: int) -> Instructions:
    return Instructions(
        "Every script starts from an empty scene, so each must build the whole house.",
        f"Work with the tools: run_script, look, verdict and member may be called {most_calls} "
        "times in all. Then call submit, once. It hands in the last script that built a house.",
    )


_PHASE_CHECK = "all that stands so far must connect to the ground (load_path and stability_score)"
IN_PHASES = Instructions(
    f"{EMPTY_SCENE.scene} Build it in phases, from the ground up. After each phase, "
    f"{_PHASE_CHECK}; a failure voids the later phases.",
    f"{KEPT_SCENE.reply} Start each phase with a comment on a line of its own, not indented, such "
    "as `# Phase: walls`, and make that phase's members before the next such comment.",
)


def in_steps(most: int) -> Instructions:
    return Instructions(
        f"You build in steps, one script each. After each step, {_PHASE_CHECK}, and after the "
        "last every test must pass. A step that passes is kept, and one that fails is undone. "
        "Scripts share the scene, but no variables or functions.",
        f"First reply with no script, but a plan of at most {most} steps from the ground up, in "
        f"one ```json block: {FORMAT}\nYou will then be asked for each step's script in turn.",
    )


def for_step(number: int, count: int, description: str) -> str:
    last = " It is the last, so it must finish the house." if number == count else ""
    return (
        f"Step {number} of {count}: {description}\n"
        f"Reply with the script for this step alone, in one ```python block.{last}"
    )


def wants_plan(prompt: str) -> bool:
    return FORMAT in prompt


def step_in(told: str) -> tuple[int, int] | None:
    found = re.search(r"\bStep (\d+) of (\d+): ", told)
    return (int(found[1]), int(found[2])) if found else None


VIEW_NAMES = {
    "front": "front (from -Y)",
    "back": "back (from +Y)",
    "left": "left (from -X)",
    "right": "right (from +X)",
    "top": "a front-right perspective",
}

IMAGES = "The images show the house to match, in shape and in the way that it faces: {}."

CLAD = """\
They show it clad. The elevations are at {scale} pixels to the metre, on a numbered 1 m grid, and \
what lies further back is darker. Windows are blue and doors green. The top of each white band \
is the top of a floor's joists or slab. The middle of the walls' footprint \
is at x = y = 0.
To be alike, the frame needs every wall, floor level, porch and deck, and every framed opening's \
place, width, sill and head within {limits.LENGTH_TOLERANCE:g} m, with no extra opening; and every \
roof plane, dormers too, within {limits.HEIGHT_TOLERANCE:g} m and {limits.PITCH_TOLERANCE:g}°. \
Openings that no elevation shows whole are not judged. How you frame it, and what is inside, is up \
to you."""

MUST_BE_ALIKE = "The house passes only if it is alike and also passes every test."

BY_NAME = """\
Give each member a unique name with its role as a word in it, such as Joist_07 or Stud_North_3.
{keywords}
Call ceiling joists CeilingJoist: they carry less load than floor joists."""

AS_LABELS = """\
Give each member a unique name that says what it is, such as Joist_07 or Stud_North_3. Names are \
only labels, except that Floor or Loft in its joists' names makes an attic a floor."""

TOUCHING = "Members touch when they are within {contact:.0f} mm."

SOLVED = """\
The frame is solved as a structure, to the NDS, with ordinary nails, hangers and truss plates \
where members meet. Members touch when they are within {contact:.0f} mm, and need {bearing:.0f} mm \
of bearing. Live + dead loads in psf: {loads}; on all spans, on alternate spans and on one slope. \
Stress may reach {stress:.2f} times its limit, and sag {sag:g} times."""

TEMPLATE = """\
Write a Blender 4.5 Python script that builds the timber frame of this house.

# Task
{description}
Constraints: {constraints}
{views}

# Scene
- Units are metres, Z is up, and the ground is z = 0. The scene starts empty.
- Make each piece of timber one mesh object, in a collection named "{collection}". Create that \
collection if it does not exist, and link it to the scene. Build the frame only: no sheathing, \
ground, lights or cameras.
- {instructions.scene}
- The script has {timeout:g} s. It may not use the network or other programs, and need not save.

# Names
{names}

# Lumber
{species}: 38 mm thick and {depths} mm deep. Posts and beams are 89 or 140 mm thick, or several \
plies. Joists and rafters stand on edge; plates lie flat. Space members 406 or 610 mm on centre.
Longest clear spans in metres, at 406 / 610 mm (rafters in plan):
{spans}

# Tests
{method} The frame must pass all of these:
{tests}

# Reply
{instructions.reply}
"""


def frame_prompt(
    task: Task,
    views: Mapping[str, bytes],
    rules: RuleSet,
    timeout: float,
    instructions: Instructions = KEPT_SCENE,
    collection: str | None = None,
) -> str:
    limits = rules.limits
    duties = {"floor joist": limits.floor, "ceiling joist": limits.ceiling, "rafter": limits.roof}

    def spans(depth: float) -> str:
        def pair(loading: lumber.Loading) -> str:
            allowed = (
                lumber.table_span(lumber.THICKNESS, depth, s, loading, limits.species)
                for s in (0.406, 0.61)
            )
            return " / ".join(f"{span:.2f}" for span in allowed)

        return ", ".join(f"{duty} {pair(loading)}" for duty, loading in duties.items())

    return TEMPLATE.format(
        description=task.description,
        constraints=json.dumps(task.constraints, ensure_ascii=False),
        views=_images(views, rules),
        instructions=instructions,
        collection=collection or task.id,
        timeout=timeout,
        names=_names(rules),
        species=limits.species.name,
        depths=", ".join(f"{depth * 1000:.0f}" for depth in lumber.DEPTHS),
        spans="\n".join(f"- 38 × {depth * 1000:.0f}: {spans(depth)}" for depth in lumber.DEPTHS),
        method=_method(rules),
        tests="\n".join(
            f"- {test}: {rules.asked(test)}".removesuffix(": ")
            for test in rules.tests(task.constraints)
        ),
    )


def whole_house_prompt(task: Task, views: Mapping[str, bytes], rules: RuleSet) -> str:
    """For one reply that is made outside an episode."""
    return frame_prompt(task, views, rules, script_time(None), EMPTY_SCENE)


def scale_of(views: Mapping[str, bytes]) -> int | None:
    """The pixels to a metre, if these are our own views of a clad house."""
    from ...drawing.silhouette import noted_scale  # Pillow is slow to load

    return next((noted.per_metre for png in views.values() if (noted := noted_scale(png))), None)


def _images(views: Mapping[str, bytes], rules: RuleSet) -> str:
    if not views:
        return "There are no images."
    scale = scale_of(views)
    names = (
        VIEW_NAMES | {"top": f"{VIEW_NAMES['top']} over a plan of the roofs"}
        if scale
        else VIEW_NAMES
    )
    parts = [IMAGES.format(", ".join(names[view] for view in views))]
    if scale:
        parts.append(CLAD.format(scale=scale, limits=comparison))
    return "\n".join(parts + [MUST_BE_ALIKE] * rules.needs_likeness)


def _names(rules: RuleSet) -> str:
    if not rules.reads_names:
        return AS_LABELS
    lines = (
        f"- {name}: {', '.join(map(KEYWORDS.__getitem__, roles))}"
        for name, roles in CATEGORIES.items()
    )
    return BY_NAME.format(keywords="\n".join(lines))


def _method(rules: RuleSet) -> str:
    limits = rules.limits
    uses = {"floors": limits.floor, "attics": limits.ceiling, "roofs": limits.roof}
    return (TOUCHING if rules.reads_names else SOLVED).format(
        contact=limits.contact * 1000,
        bearing=limits.least_bearing * 1000,
        loads=", ".join(f"{use} {each.live:g} + {each.dead:g}" for use, each in uses.items()),
        stress=limits.span_tolerance**2,
        sag=limits.deflection_tolerance,
    )


def collection_in(prompt: str) -> str:
    found = re.search(r'in a collection named "(.*?)"\. ', prompt)
    return found[1] if found else "?"


def constraints_in(prompt: str) -> dict[str, Any]:
    found = re.findall(r"^Constraints: (\{.*\})$", prompt, re.MULTILINE)
    return dict(json.loads(found[-1])) if found else {}
