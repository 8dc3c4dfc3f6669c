"""The chosen home sample and its result, loaded by a timer so that drawing never waits."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

import bpy

from ..base.errors import HousewrightError
from ..operators.reporting import redraw
from ..scene.home import chosen_source, suggesters
from ..scene.properties import state
from ..validation.home.home import Sample

if TYPE_CHECKING:
    from ..tracks.home.summary import HomeRecord

MOST_SUGGESTED = 300


@dataclass
class HomeCard:
    key: tuple[object, ...]  # what was asked for
    data: str = ""  # its name, as a person reads it
    offered: list[Sample] = field(default_factory=list)
    sample: Sample | None = None
    result: "HomeRecord | None" = None  # only if it is of this sample
    error: str = ""


_cards: list[HomeCard] = []  # only the latest


def card() -> HomeCard | None:
    """Returns the latest card, and schedules a reload if it is out of date."""
    latest = _cards[0] if _cards else None
    if not (latest and latest.key == _key()) and not bpy.app.timers.is_registered(load):
        bpy.app.timers.register(load)
    return latest


def load() -> None:
    from ..sidebar import home
    from ..taskpack.home.data import HOMEBENCH

    _cards[:] = [new := HomeCard(_key())]
    try:
        data = home.chosen_data()
        new.data = "HomeBench" if data.name == HOMEBENCH else "Starter data"
        new.offered = home.offered(data)
        new.sample = home.chosen_sample(data)
        if text := state().home.result:
            result = home.stored_result(text)
            if (result.id, result.request) == (new.sample.id, new.sample.request):
                new.result = result
    except HousewrightError as error:
        new.error = str(error)
    redraw()


def _key() -> tuple[object, ...]:
    from ..taskpack.home.data import fingerprint

    home, source = state().home, chosen_source()
    return source, fingerprint(source), home.split, home.category, home.sample, home.result


def _suggestions(typed: str) -> Iterator[tuple[str, str]]:
    samples = (sample for latest in _cards for sample in latest.offered)
    # Blender hands over the field's present text too, and that should not narrow the list.
    wanted = "" if typed == state().home.sample else typed.strip().lower()
    found = ((each.id, each.request) for each in samples if wanted in each.id.lower())
    return islice(found, MOST_SUGGESTED)


def register() -> None:
    suggesters.append(_suggestions)


def unregister() -> None:
    if bpy.app.timers.is_registered(load):
        bpy.app.timers.unregister(load)
    _cards.clear()
    suggesters.clear()
