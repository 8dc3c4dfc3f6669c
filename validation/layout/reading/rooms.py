"""Builds and checks a plan's rooms from their outlines, and links them by doors and edges."""

import math
import reprlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, product
from statistics import fmean
from typing import Any

import shapely
from shapely import Polygon

from ....base import limits
from ....base.errors import HousewrightError
from ....base.wording import encodable, listed
from ..plan import Door, PlanError, Point, Room, Stray
from ..room_types import OUTDOOR, type_of
from ..thresholds import AREA_NOISE
from . import values
from .values import LONGEST_NAME

LONGEST_ROOM = 200.0  # m; no room is longer, and hardly one in centimetres is shorter
# m² that a room of the type hardly ever exceeds, and nearly always does if the plan is in feet.
LARGEST_AREAS = {"LivingRoom": 110.0, "Garage": 150.0, "Hallway": 50.0, "Kitchen": 40.0}
LARGEST_AREAS |= dict.fromkeys(("Bedroom", "DiningRoom", "Office"), 65.0)
LARGEST_AREAS |= dict.fromkeys(("Bathroom", "Toilet", "Closet", "Pantry", "Laundry", "Entry"), 25.0)
LARGEST_OTHER_AREA = 100.0
USUAL_SIDE = 3.5  # m
UNITS = {"ft": "feet", "in": "inches", "cm": "centimetres", "mm": "millimetres"}

OUTSIDE = ("outside", "exterior", "outdoors", "out", "street")
# An edge of these types says that its rooms adjoin.
ADJOINING = {"adjacent", "adjacency", "connected", "connection", "door", "open", "opening", "wall"}
ADJOINING |= {"adjacentto", "adjoins", "nextto", "connects", "connectedto", "doorway"}


def outlined_room(id: str, kind: str, level: int, corners: Sequence[Point]) -> Room:
    """Makes a room from its corners. The ring may be open or closed, and wound either way."""
    limits.PLAN_CORNERS.enforce(len(corners), f"Room {id!r}", PlanError)
    ring = [corner for n, corner in enumerate(corners) if corner != corners[n - 1]]
    if ring and ring[0] != corners[0]:  # a closed ring keeps its first corner first
        ring.insert(0, ring.pop())
    if len(ring) < 3 or Polygon(ring).convex_hull.area < AREA_NOISE:
        raise PlanError(f"Room {id!r} has no area. Give three or more corners, not in one line.")
    shape = Polygon(ring)
    if not shape.is_valid:
        shape = _untangled(id, shape)
    return Room(id, kind, level, tuple(ring), shape)


def with_unique_ids(rooms: Sequence[Room]) -> tuple[Room, ...]:
    """Numbers the rooms that share an id, as the stairs of each level often do."""
    apart, taken, seen = list(rooms), {room.id for room in rooms}, set()
    for at, room in sorted(
        enumerate(rooms), key=lambda r: (r[1].level, r[1].type, -round(r[1].shape.area, 3))
    ):
        if room.id in seen:
            ids = (f"{room.id[: LONGEST_NAME - 6].rstrip()} ({n})" for n in count(2))
            apart[at] = replace(room, id=next(i for i in ids if i not in taken), namesake=room.id)
        seen.add(room.id)
        taken.add(apart[at].id)
    return tuple(apart)


def require_valid_rooms(rooms: Sequence[Room]) -> None:
    limits.PLAN_CORNERS.enforce(sum(len(room.corners) for room in rooms), "The plan", PlanError)
    if twice := [id for id, n in Counter(room.id for room in rooms).items() if n > 1]:
        raise PlanError(f"Several rooms have the id {listed(map(repr, twice))}. Give each its own.")
    for room in rooms:
        # Twice the radius, unlike a bounding box, does not change as the plan is turned.
        if (across := 2 * shapely.minimum_bounding_radius(room.shape)) > LONGEST_ROOM:
            raise PlanError(f"Room {room.id!r} is {across:,.0f} m across, so {_other_unit(rooms)}.")


def require_no_feet(rooms: Sequence[Room]) -> None:
    """Raises if most rooms are so large that the plan must be in feet. One such may be meant."""
    indoors = [room for room in rooms if type_of(room.type) not in OUTDOOR]
    vast = [
        room
        for room in indoors
        if room.shape.area > LARGEST_AREAS.get(type_of(room.type), LARGEST_OTHER_AREA) + AREA_NOISE
    ]
    if 2 * len(vast) > len(indoors):
        room = max(vast, key=lambda room: round(room.shape.area, 3))
        raise PlanError(
            f"Room {room.id!r} has {room.shape.area:,.0f} m², and most rooms are as far out, so "
            f'{_other_unit(rooms)}; "units": "m" says that they are meant.'
        )


def _other_unit(rooms: Sequence[Room]) -> str:
    """Names the unit in which the rooms would be of the most usual size."""
    side = math.sqrt(fmean(room.shape.area for room in rooms))
    unit = min(UNITS, key=lambda unit: abs(math.log(side * values.unit_length(unit) / USUAL_SIDE)))
    cure = f'Give metres, or add "units": "{unit}" to the plan'
    return f"the coordinates look like {UNITS[unit]}. {cure}"


def _untangled(id: str, shape: Polygon) -> Polygon:
    """Repairs an outline that doubles back, as a hall around a room does. Raises if it crosses."""
    pieces = shapely.get_parts(shapely.get_parts(shapely.make_valid(shape)))
    largest = max(pieces, key=lambda piece: piece.area)
    areas = (shape.area, sum(piece.area for piece in pieces))
    if largest.area < AREA_NOISE and shape.area < AREA_NOISE:
        raise PlanError(f"Room {id!r} has no area. Give an outline that encloses some floor.")
    if any(abs(area - largest.area) > AREA_NOISE for area in areas):
        raise PlanError(
            f"The outline of room {id!r} crosses itself. List its corners in order around it."
        )
    return largest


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
        """Resolves ids that several rooms share to the rooms nearest to the door's other end."""
        if ids not in self._meant:
            choices = list(product(*(self._called[id] for id in ids)))
            best = min(choices, key=_distance_key) if choices[1:] else choices[0]
            self._meant[ids] = [room.id for room in best]
        return self._meant[ids]


def _distance_key(rooms: tuple[Room, ...]) -> tuple[Any, ...]:
    one, other = rooms[0], rooms[-1]
    apart = abs(one.level - other.level), round(one.shape.distance(other.shape), 3)
    return one is other, *apart, abs(one.level), sorted((one.id, other.id))
