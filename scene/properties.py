"""What the add-on stores in each scene."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..validation.frame import DEFAULT_RULES
from . import trust
from .home import HousewrightHome
from .layout.properties import HousewrightLayout

FORMAT_VERSION = 1
PLAN_TASK = "floor-plan"  # stands for the task of a framed plan, which has none
KEYLESS_AGENTS = {
    "frame": (
        ("baseline", "The simplest house of the task's style, with no model"),
        ("reference", "The task's own house, which passes"),
        ("stub", "Four sills, with no model"),
    ),
    "layout": (("baseline", "Packs the rooms that the brief names, with no model"),),
    "home": (
        ("baseline", "Looks at the devices that the request names, with no model"),
        ("error_input", "Refuses every request"),
    ),
}
PROVIDERS = (
    ("openai", "OpenAI, or the endpoint in the preferences"),
    ("anthropic", "Anthropic's models"),
    ("gemini", "Google's models"),
)


def state() -> Any:
    """Returns the current scene's settings. Fetch them again after a script: undo replaces them."""
    return bpy.context.scene.housewright


def _rule_sets(_state: Any, _context: Any, _typed: str) -> list[str]:
    from ..validation.frame.rule_sets import RULE_SETS

    return list(RULE_SETS)


class HousewrightAttempt(bpy.types.PropertyGroup):
    """One row of the attempt list. `name` is its folder under the run's `attempts/`."""

    label: StringProperty()
    outcome: StringProperty()
    passed: BoolProperty()


class HousewrightEpisode(bpy.types.PropertyGroup):
    """One failed episode of an opened batch. `name` is its folder."""

    agent: StringProperty()
    task: StringProperty()
    cause: StringProperty()


class HousewrightState(bpy.types.PropertyGroup):
    # Set with each result. A property's default is not saved, so it cannot be the version.
    format_version: IntProperty()

    track: EnumProperty(
        name="Track",
        items=[
            ("frame", "Frame", "Build a timber frame"),
            ("layout", "Layout", "Draw a floor plan"),
            ("home", "Home", "Command a smart home through tools"),
        ],
    )

    layout: PointerProperty(type=HousewrightLayout)
    home: PointerProperty(type=HousewrightHome)

    task_id: StringProperty(name="Task")
    show_footprint: BoolProperty(
        name="Footprint", description="Draw the task's footprint on the ground"
    )

    agent: StringProperty(
        name="Agent",
        description="baseline, reference, openai, anthropic, gemini, script:FILE or file.py:name",
        default="baseline",
        search=lambda stored, _context, _typed: (*KEYLESS_AGENTS[stored.track], *PROVIDERS),
        search_options={"SUGGESTION"},
    )
    model: StringProperty(
        name="Model",
        description="Its name, then any options, as in MODEL,effort=low. "
        "For openai, empty means OPENAI_MODEL or the endpoint's only one",
    )
    protocol: EnumProperty(
        name="Protocol",
        items=[
            ("iterative", "Iterative", "The scene is kept, and each failure is fed back"),
            ("atomic", "Atomic", "Each script builds the whole house, from an empty scene"),
            ("reactive", "Reactive", "One script in phases, each checked as it ends"),
            ("managed", "Managed", "A plan, then one script a step; attempts are for each step"),
        ],
    )
    detail: EnumProperty(
        name="Feedback",
        items=[
            ("detailed", "Detailed", "Members, measures, limits and cures"),
            ("basic", "Basic", "Only the names of the failed tests, as DreamHouse gives"),
        ],
    )
    pictures: BoolProperty(
        name="Show It Pictures",
        description="With detailed feedback, show the agent its house, failing members in red",
    )
    attempts: IntProperty(
        name="Attempts", description="How often the agent may try", default=3, min=1, soft_max=10
    )
    rules: StringProperty(
        name="Rules",
        description="A rule set or your own file.py:RULES, then any settings: strict,contact=0.02",
        default=DEFAULT_RULES,
        search=_rule_sets,
        search_options={"SUGGESTION"},
        # Called when a person or a script sets it, and never when a file is opened.
        update=lambda self, _context: trust.allow(self.rules),
    )
    species: EnumProperty(
        name="Species",
        items=[
            ("RULES", "As the Rules Say", "Douglas fir-larch No. 2, unless they name another"),
            ("DFL", "Douglas Fir-Larch", "No. 2"),
            ("SPF", "Spruce-Pine-Fir", "No. 2"),
        ],
    )
    snow: FloatProperty(
        name="Snow (psf)",
        description="Takes the place of the roof's live load of 20 psf. 0 for none",
        min=0,
        soft_max=150,
        step=1000,
        precision=0,
    )
    text: PointerProperty(
        name="Text", description="A Text Editor block to run", type=bpy.types.Text
    )
    keep: BoolProperty(
        name="Keep Members",
        description="Run on top of the task's members, as a retry does, instead of replacing them",
    )

    scope: EnumProperty(
        name="Validate",
        items=[
            ("TASK", "Task's Members", "What the task's scripts made, and all in its collection"),
            ("SELECTION", "Selection", "The selected objects, with no task"),
            ("COLLECTION", "Collection", "Any collection, with no task"),
        ],
    )
    collection: PointerProperty(name="Collection", type=bpy.types.Collection)
    live: BoolProperty(name="Live", description="Validate again whenever a member is edited")
    colour: EnumProperty(
        name="Colour",
        items=[
            ("NONE", "Plain", "No colours"),
            ("VERDICT", "Verdict", "Failing members in red, and those they bring down in orange"),
            ("ROLE", "Role", "Foundation, floor, walls and roof each in a colour"),
            ("LOAD", "Load", "How much of its capacity each member uses, by the strict rules"),
            (
                "CHANGES",
                "Changes",
                "Since the attempt before: new members in green, lost ones in red",
            ),
        ],
        default="VERDICT",
    )

    sag: FloatProperty(
        name="Under Load",
        description="Draw the members that move most, as they sag or fall. No object is moved",
        min=0,
        max=1,
        subtype="FACTOR",
    )
    ghost: BoolProperty(name="Ghost", description="Draw the task's floors, roof and openings")
    piece: IntProperty(name="Piece", description="Of an array or an instance", default=1, min=1)

    verdict: StringProperty(description="The last verdict, as JSON")
    judged: StringProperty(description="What it judged, as JSON")
    finding: IntProperty(description="The chosen finding", default=-1)
    error: StringProperty()
    feedback: StringProperty(description="On the last script, if it failed")
    run_folder: StringProperty()
    history: CollectionProperty(type=HousewrightAttempt)
    shown_attempt: StringProperty()
    loaded: StringProperty(description="A digest of the house as it was built, loaded or saved")
    episodes: CollectionProperty(type=HousewrightEpisode)
    episode: IntProperty(name="Episode")


_register, _unregister = bpy.utils.register_classes_factory(
    (HousewrightAttempt, HousewrightEpisode, HousewrightLayout, HousewrightHome, HousewrightState)
)


def register() -> None:
    _register()
    bpy.types.Scene.housewright = PointerProperty(type=HousewrightState)


def unregister() -> None:
    del bpy.types.Scene.housewright
    _unregister()
