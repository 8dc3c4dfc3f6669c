"""What the layout track stores in each scene, and the cases that this names."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty

from ...base.errors import HousewrightError

if TYPE_CHECKING:
    from ...taskpack.layout.catalog import LayoutCase

FORMAT_VERSION = 1


def chosen_case() -> "LayoutCase":
    """Reads the chosen case afresh, since a user's file may have changed."""
    from ...taskpack.layout.catalog import DESIGN, case_of, find_case, load_cases

    _remembered.cache_clear()
    if layout_state().case == DESIGN:
        return case_of(layout_state().brief)
    return find_case(load_cases(_source()), layout_state().case)


def chosen_brief() -> tuple[str, str]:
    """For drawing: the chosen case's brief, or why there is none."""
    from ...taskpack.layout.catalog import DESIGN

    if (stored := layout_state()).case == DESIGN and stored.brief:
        return stored.brief, ""
    (cases, error), wanted = listed_cases(), stored.case.strip().casefold()
    brief = next((case.prompt for case in cases if case.id.casefold() == wanted), None)
    return brief or _generated_brief(wanted), error or "Choose a case from the list."


@lru_cache(maxsize=1)
def _generated_brief(id: str) -> str:
    from ...taskpack.layout.briefs import generated_case

    return (generated_case(id) or {}).get("prompt", "")


def listed_cases() -> tuple[list["LayoutCase"], str]:
    """For drawing: the cases as last read, or why there are none."""
    return _remembered(_source())


def _source() -> Path | None:
    given = layout_state().cases.strip()
    return Path(bpy.path.abspath(given)).expanduser() if given else None


@lru_cache(maxsize=1)
def _remembered(source: Path | None) -> tuple[list["LayoutCase"], str]:
    from ...taskpack.layout.catalog import load_cases

    try:
        return load_cases(source), ""
    except HousewrightError as error:
        return [], str(error)


def layout_state() -> Any:
    return bpy.context.scene.housewright.layout


def _case_ids(_state: Any, _context: Any, _typed: str) -> list[tuple[str, str]]:
    return [(case.id, f"{case.title} ({case.group})") for case in listed_cases()[0]]


class HousewrightLayout(bpy.types.PropertyGroup):
    format_version: IntProperty()  # set with each plan, since a default is not saved

    case: StringProperty(
        name="Case",
        description="The brief to ask for, and to score against",
        default="family_home_01",
        search=_case_ids,
        search_options={"SUGGESTION"},
    )
    cases: StringProperty(
        name="Own Cases",
        description="A file or folder of your own cases, in place of the twenty",
        subtype="FILE_PATH",
    )
    brief: StringProperty(name="Brief", description="What the house should have, in your own words")
    attempts: IntProperty(
        name="Attempts",
        description="How often the agent may try, with the findings fed back",
        default=1,
        min=1,
        max=100,
        soft_max=10,
    )

    collection: PointerProperty(type=bpy.types.Collection, description="It holds the rooms")
    plan: StringProperty(description="The plan as it came, as JSON; the rooms' objects overrule it")
    source: StringProperty(description="Its file, or its run's folder")
    score: StringProperty(description="The last score, as JSON")
    scored: StringProperty(description="A digest of what it scored")
    finding: IntProperty(description="The chosen finding", default=-1)
