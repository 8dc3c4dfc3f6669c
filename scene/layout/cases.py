"""The cases that the scene's settings name."""

from functools import lru_cache
from pathlib import Path

import bpy

from ...base.errors import HousewrightError
from ...taskpack.layout.case import LayoutCase
from ...taskpack.layout.catalog import find_case, load_cases
from .properties import layout_state


def chosen_case() -> LayoutCase:
    """Read afresh, since a user's file may have changed."""
    _remembered.cache_clear()
    return find_case(load_cases(_source()), layout_state().case)


def listed_cases() -> tuple[list[LayoutCase], str]:
    """For drawing: the cases as last read, or why there are none."""
    return _remembered(_source())


def _source() -> Path | None:
    given = layout_state().cases.strip()
    return Path(bpy.path.abspath(given)).expanduser() if given else None


@lru_cache(maxsize=1)
def _remembered(source: Path | None) -> tuple[list[LayoutCase], str]:
    try:
        return load_cases(source), ""
    except HousewrightError as error:
        return [], str(error)
