"""Is it the house that was asked for?"""

import math
import reprlib
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
import shapely

from ....base.wording import counted
from ..building.outlines import Shape, closed, filled, grown, patches
from ..building.roof_forms import roof_forms
from ..building.storeys import storeys
from ..constraints import FORMS, form_named, number
from ..structure import Structure
from ..thresholds import Limits
from ..verdict import Finding
from .reporting import NOBODY, finding

MAIN_BODY = 1 / 3  # of the plan, at least
MOST_CORNERS = 24  # distinct along one axis
SHAPES = {
    "gable": "two slopes that meet at a ridge, with upright ends",
    "hip": "slopes on every side, with jack rafters on hips",
    "gambrel": "a steep lower and a flatter upper slope on each side",
    "shed": "one slope, from a high wall to a low one",
    "saltbox": "a gable with one slope running on to a lower eave",
    "a-frame": "two slopes of 45° or more that rise from the floor",
}


def matches_task(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """The footprint, the storeys and the roof are as asked. What is not asked is not judged."""
    asked = structure.constraints
    sides = [number(asked.get(key)) for key in ("footprint_x", "footprint_y")]
    yield from _footprint(
        structure, [side for side in sides if side], asked.get("wings_included") is True
    )
    if stories := number(asked.get("stories")):
        yield from _storeys(structure, stories)
    if form := form_named(asked.get("roof_type")):
        yield from _roof(structure, form)


def unjudged(structure: Structure) -> Iterator[str]:
    """A warning that names each constraint whose value `matches_task` cannot judge."""
    reasons = []
    for key, value in structure.constraints.items():
        if key in ("footprint_x", "footprint_y", "stories") and not number(value):
            reason = "is no positive number"
        elif key == "roof_type" and not form_named(value):
            reason = f"is none of {', '.join(FORMS)}"
        elif key == "wings_included" and not isinstance(value, bool):
            reason = "is not true or false"
        else:
            continue
        if value is not None:
            reasons.append(f"{key} = {reprlib.repr(value)} {reason}")
    if reasons:
        yield f"matches_task did not judge all of the task: {'; '.join(reasons)}."


def _footprint(structure: Structure, asked: list[float], wings_included: bool) -> Iterator[Finding]:
    if not asked:
        return
    house, tolerance = storeys(structure), structure.limits.footprint_tolerance
    # The walls alone, or with the porches and decks that adjoin them. Outbuildings do not count.
    plans = [
        filled(parts[0])
        for shape in (house.walled & house.floored, house.floored)
        if len(parts := patches(closed(shape, structure.limits.neighbourhood)))
    ]
    sizes = [np.ptp(np.reshape(plan.bounds, (2, 2)), axis=0) for plan in plans] or [np.zeros(2)]

    def error(size: Any) -> float:
        """The house may be turned, so either side may be the task's x."""
        ways = (np.array(way[: len(asked)]) for way in (size, size[::-1]))
        return min(float(np.abs(way / asked - 1).max()) for way in ways)

    size = min(sizes, key=error)
    if error(size) <= tolerance + 1e-4:
        return
    if not wings_included:
        for plan in plans:
            inside = grown(plan, 0.1)
            for (x0, x1), (y0, y1) in product(*_spans(plan)):
                large = (x1 - x0) * (y1 - y0) >= MAIN_BODY * plan.area
                fits = large and error((x1 - x0, y1 - y0)) <= tolerance + 1e-4
                if fits and inside.contains(shapely.box(x0, y0, x1, y1)):
                    return
    wanted = " × ".join(f"{side:.2f}" for side in asked)
    short, long = sorted(size)
    ordered = (long, short) if asked[0] > asked[-1] else (short, long)
    message = (
        f"The house measures {ordered[0]:.2f} × {ordered[1]:.2f} m over its walls; the task asks "
        f"for {wanted} m, within {tolerance:.0%}."
    )
    fix = f"Build the floor and the outer walls to {wanted} m."
    yield finding(
        structure.members, NOBODY, min(error(size), 1e6), tolerance, "share", message, fix
    )


def _spans(plan: Shape) -> Iterator[list[tuple[float, float]]]:
    """Along X and along Y, every pair of the plan's corners."""
    for axis in shapely.get_coordinates(shapely.simplify(plan, 0.1)).T:
        yield list(combinations(np.unique(axis.round(2))[:MOST_CORNERS].tolist(), 2))


def _storeys(structure: Structure, asked: float) -> Iterator[Finding]:
    least, most = storeys(structure).counts
    # A storey and a half is one storey and a loft.
    if least <= math.floor(asked) and math.ceil(asked) <= most:
        return
    lofts = f" and {counted(most - least, 'loft')}" if most > least else ""
    message = f"The house has {counted(least, 'storey')}{lofts}; the task asks for {asked:g}."
    fix = (
        f"Give each storey floor joists, walls and {structure.limits.room_height} m of height. "
        "A loft counts if there is room to stand in it."
    )
    yield finding(structure.members, NOBODY, least, asked, "storeys", message, fix)


def _roof(structure: Structure, asked: str) -> Iterator[Finding]:
    floor = min((level.height for level in storeys(structure).floors), default=0.0)
    forms = roof_forms(structure.model, floor)
    if asked not in forms:
        found = f"The roof's form is {forms[0]}" if forms else "The roof has no known form"
        message, fix = f"{found}; the task asks for {asked}.", f"Build {SHAPES[asked]}."
        yield finding(
            structure.members, np.flatnonzero(structure.model.rafters), 0, 1, "roofs", message, fix
        )
