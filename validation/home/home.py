"""A home, a request made in it, and the rooms and devices that its words name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from .commands import Command

# The paper's categories, by the `type` that HomeBench gives a row.
CATEGORIES = {
    "valid_single": r"normal",
    "invalid_single": r"unexist_\w+",
    "valid_multi": r"multi\d+_normal",
    "invalid_multi": r"multi\d+_unexist_\w+",
    "mixed": r"multi\d+_mix",
}

# Spellings of one thing. HomeBench's dining room is `ding_room`.
SAME = {"ding": "dining", "storage": "store", "storeroom": "store room", "automatic": "auto"}

_BREAK = re.compile(r"[,;]\s*(?:and\s)?|\sand\s|\.\s")
_WORD = re.compile(r"[a-z]+|\d+")


@dataclass(frozen=True)
class Device:
    state: str | None
    attributes: dict[str, dict[str, Any]]  # each a `value`, with `lowest`, `highest` or `options`
    methods: dict[str, list[dict[str, Any]]]  # each one's parameters: `name` and `type`


@dataclass(frozen=True)
class Home:
    id: str
    rooms: dict[str, dict[str, Device]]  # `NO_ROOM` is among them if a device has none

    @cached_property
    def device_names(self) -> frozenset[str]:
        return frozenset(name for devices in self.rooms.values() for name in devices)

    def device(self, room: str, name: str) -> Device | None:
        return self.rooms.get(room, {}).get(name)


@dataclass(frozen=True, slots=True)
class Sample:
    id: str
    request: str
    gold: tuple[Command, ...]
    home: Home
    category: str


def category_of(kind: str) -> str | None:
    return next((name for name, types in CATEGORIES.items() if re.fullmatch(types, kind)), None)


def parts_of(request: str) -> list[str]:
    """Splits a request into its parts, each normalised by `plain`."""
    return [words for part in _BREAK.split(request) if (words := plain(part)).strip()]


def plain(text: str) -> str:
    """Lower-case singular words, with a space on either side of each."""
    words = (SAME.get(word, word) for word in _WORD.findall(text.lower()))
    return f" {' '.join(w if w.endswith('ss') else w.removesuffix('s') or w for w in words)} "


plain_name = lru_cache(maxsize=1024)(plain)


def named(part: str, names: Iterable[str]) -> list[str]:
    """Returns the names that occur in this part of a request, the longest first."""
    return sorted((name for name in names if plain_name(name) in part), key=len, reverse=True)
