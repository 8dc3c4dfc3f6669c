"""From a room's corners to a polygon that can be measured, in metres."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import shapely
from shapely import Polygon

from ....base import limits
from ....base.wording import listed
from ..plan import PlanError, Point, Room
from ..room_types import OUTDOOR, type_of
from ..thresholds import AREA_NOISE
from .values import LONGEST_NAME

LONGEST_ROOM = 200.0  # m; no room is longer, and hardly one in centimetres is shorter
# m² that a room of the type hardly ever passes, and nearly always does when they are ft².
ROOMY = {"LivingRoom": 110.0, "Garage": 150.0, "Hallway": 50.0, "Kitchen": 40.0}
ROOMY |= dict.fromkeys(("Bedroom", "DiningRoom", "Office"), 65.0)
ROOMY |= dict.fromkeys(("Bathroom", "Toilet", "Closet", "Pantry", "Laundry", "Entry"), 25.0)
ROOMY_OTHERWISE = 100.0


def outlined_room(id: str, kind: str, level: int, corners: Sequence[Point]) -> Room:
    """The ring may be open or closed, and wound either way."""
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


def told_apart(rooms: Sequence[Room]) -> tuple[Room, ...]:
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


def require_sense(rooms: Sequence[Room]) -> None:
    limits.PLAN_CORNERS.enforce(sum(len(room.corners) for room in rooms), "The plan", PlanError)
    if twice := [id for id, n in Counter(room.id for room in rooms).items() if n > 1]:
        raise PlanError(f"Several rooms have the id {listed(map(repr, twice))}. Give each its own.")
    for room in rooms:
        # Twice the radius, unlike a bounding box, does not change as the plan is turned.
        if (across := 2 * shapely.minimum_bounding_radius(room.shape)) > LONGEST_ROOM:
            unit = ("millimetres", "mm") if across > 7 * LONGEST_ROOM else ("centimetres", "cm")
            raise PlanError(
                f"Room {room.id!r} is {across:,.0f} m across, so its coordinates look like "
                f'{unit[0]}. Give metres, or add "units": "{unit[1]}" to the plan.'
            )


def require_no_feet(rooms: Sequence[Room]) -> None:
    """One vast room may be meant. When most are vast, they are in feet."""
    indoors = [room for room in rooms if type_of(room.type) not in OUTDOOR]
    vast = [
        room
        for room in indoors
        if room.shape.area > ROOMY.get(type_of(room.type), ROOMY_OTHERWISE) + AREA_NOISE
    ]
    if 2 * len(vast) > len(indoors):
        room = max(vast, key=lambda room: round(room.shape.area, 3))
        raise PlanError(
            f"Room {room.id!r} has {room.shape.area:,.0f} m², and most rooms are as far out, so "
            'the coordinates look like feet. Give metres, or add "units": "ft" to the plan; '
            '"units": "m" says that they are meant.'
        )


def _untangled(id: str, shape: Polygon) -> Polygon:
    """An outline may double back along itself, as that of a hall around a room must."""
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
