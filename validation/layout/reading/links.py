"""Reads doors and edges. One that cannot be read costs no points: it becomes a finding."""

import reprlib
from collections.abc import Sequence
from itertools import product
from typing import Any

from ....base import limits
from ....base.errors import HousewrightError
from ....base.wording import encodable
from ..plan import Door, PlanError, Point, Room, Stray
from . import values

OUTSIDE = ("outside", "exterior", "outdoors", "out", "street")
# An edge of these types says that its rooms adjoin.
ADJOINING = {"adjacent", "adjacency", "connected", "connection", "door", "open", "opening", "wall"}
ADJOINING |= {"adjacentto", "adjoins", "nextto", "connects", "connectedto", "doorway"}


class Links:
    def __init__(self, rooms: Sequence[Room]) -> None:
        ids = [room.id for room in rooms]
        self._called = {room.id: [room] for room in rooms}
        for room in rooms:
            if room.namesake:
                self._called[room.namesake].append(room)
        self._meant: dict[tuple[str, ...], list[str]] = {}
        self._ids = {id.casefold(): id for id in sorted(ids)} | {id: id for id in ids}
        self._count = 0
        self.doors: dict[frozenset[str | None], Door] = {}
        self._strays: dict[str, Stray] = {}

    @property
    def strays(self) -> tuple[Stray, ...]:
        return tuple(self._strays[fault] for fault in sorted(self._strays))

    def set_aside(self, written: Any, fault: str, rooms: Sequence[str] = ()) -> None:
        self._strays[fault] = Stray(tuple(rooms), fault, written)

    def room(self, name: str) -> str | None:
        return self._ids.get(name) or self._ids.get(name.casefold())

    def ends(self, link: Any, noun: str) -> tuple[str, str] | None:
        self._count += 1
        limits.PLAN_CORNERS.enforce(self._count, f"The list of {noun}s", PlanError)
        try:
            return values.pair(link, f"one {noun}")
        except HousewrightError:
            text = encodable(link if isinstance(link, str) else reprlib.repr(link))[:200]
            self.set_aside(text, f"The {noun} {text} does not name two rooms.")
            return None

    def add(
        self, ends: tuple[str, str], noun: str, is_open: bool = False, near: Point | None = None
    ) -> None:
        known = self._nearest(tuple(room for end in ends if (room := self.room(end))))
        strange = [end for end in ends if not self.room(end) and end.casefold() not in OUTSIDE]
        said = f"The {noun} between {ends[0]!r} and {ends[1]!r}"
        written = {"between": list(ends)}
        if strange:
            self.set_aside(written, f"{said} names {strange[0]!r}, which is no room.", known)
        elif not known or known[:1] == known[1:]:
            self.set_aside(written, f"{said} joins nothing.", known[:1])
        else:
            door = Door(known[0], known[1] if known[1:] else None, is_open, near)
            key = frozenset((door.room, door.to))
            if is_open or key not in self.doors:
                self.doors[key] = door

    def _nearest(self, ids: tuple[str, ...]) -> list[str]:
        """Of the rooms that share an id, a door means the one next to its other end."""
        if ids not in self._meant:
            choices = list(product(*(self._called[id] for id in ids)))
            best = min(choices, key=_remoteness) if choices[1:] else choices[0]
            self._meant[ids] = [room.id for room in best]
        return self._meant[ids]


def _remoteness(rooms: tuple[Room, ...]) -> tuple[Any, ...]:
    one, other = rooms[0], rooms[-1]
    apart = abs(one.level - other.level), round(one.shape.distance(other.shape), 3)
    return one is other, *apart, abs(one.level), sorted((one.id, other.id))
