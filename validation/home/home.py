"""A home, and a request made in it."""

import re
from dataclasses import dataclass
from functools import cached_property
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
