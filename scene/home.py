"""What the home track stores in each scene."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..validation.home.home import CATEGORIES

# The panels know the samples, and put here the function that suggests some for what is typed.
suggesters: list[Callable[[str], Iterable[tuple[str, str]]]] = []


def chosen_source() -> str:
    return str(bpy.path.abspath(bpy.context.scene.housewright.home.data.strip()))


def _start_over(home: Any, _context: Any) -> None:
    home.sample = ""


class HousewrightHome(bpy.types.PropertyGroup):
    data: StringProperty(
        name="Data",
        description="A folder of HomeBench's files, or starter. "
        "If empty, what `setup --homebench` fetched, else the starter data",
        subtype="DIR_PATH",
        update=_start_over,
    )
    split: EnumProperty(
        name="Split",
        items=[(name, name.title(), f"The {name} split") for name in ("test", "valid", "train")],
        update=_start_over,
    )
    category: EnumProperty(
        name="Category",
        description="Which samples the arrows and the list offer",
        items=[(name, name.replace("_", " ").title(), "") for name in ("all", *CATEGORIES)],
        update=_start_over,
    )
    sample: StringProperty(
        name="Sample",
        description="Its id. If empty, the first",
        search=lambda _home, _context, typed: [each for ask in suggesters for each in ask(typed)],
        search_options={"SUGGESTION"},
    )
    max_turns: IntProperty(
        name="Turns", description="How many replies the agent has", default=10, min=1, soft_max=30
    )
    result: StringProperty(description="The last episode's summary, as JSON")
    folder: StringProperty(description="Where that episode is kept")
