"""Measures a plan once: each room's own floor, the walls that rooms share, and the ways through."""

from collections import defaultdict
from functools import cached_property
from itertools import combinations

import shapely
from shapely.geometry.base import BaseGeometry

from ...base.wording import natural_order
from . import thresholds as limit
from .geometry import (
    Edges,
    Stretch,
    edges_of,
    facing,
    grown,
    is_as_wide,
    length_of,
    polygons,
    shrunk,
    without_slivers,
)
from .plan import Door, Plan, Room
from .room_types import OUTDOOR, type_of


class Survey:
    """A plan's measurements. Rooms are keyed and sorted by id, whatever the plan's own order."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        ordered = sorted(plan.rooms, key=lambda room: natural_order(room.id))
        self.rooms = {room.id: room for room in ordered}
        self.types = {room.id: type_of(room.type) for room in ordered}
        self.levels = sorted({room.level for room in ordered})
        near = [(a, b) for a, b in combinations(ordered, 2) if _are_near(a, b)]
        self.overlaps = [(a.id, b.id) for a, b in near if _overlap(a.shape, b.shape)]
        self.floors = self._own_floors()
        usable = {id: without_slivers(f, limit.STANDING_ROOM) for id, f in self.floors.items()}
        # The rooms with enough floor to count.
        self.real = {id for id in self.rooms if self._has_standing_room(id, usable[id])}
        self._edges = {id: edges_of(floor) for id, floor in usable.items()}
        self._walls: dict[tuple[str, str], list[Stretch]] = defaultdict(list)
        for a, b in near:
            for one, other in ((a.id, b.id), (b.id, a.id)):
                self._walls[one, other] = facing(self._edges[one], self._edges[other])

    def area(self, id: str) -> float | None:
        """Returns a room's area without its overlaps, or None where a graph gives none."""
        return self.rooms[id].declared_area if self.plan.is_graph else self.floors[id].area

    def drawn_area(self, id: str) -> float | None:
        return self.rooms[id].declared_area if self.plan.is_graph else self.rooms[id].shape.area

    def of_type(self, kind: str) -> list[str]:
        return [id for id, each in self.types.items() if each == kind]

    def wall(self, one: str, other: str | None) -> list[Stretch]:
        """The face of `one` towards `other`, or towards the outside."""
        return self._outside_walls[one] if other is None else self._walls.get((one, other), [])

    def shared(self, one: str, other: str | None) -> float:
        """Returns the metres of wall that two rooms share; `other` is None for the outside."""
        length = length_of(self.wall(one, other))
        return length if other is None else min(length, length_of(self.wall(other, one)))

    @cached_property
    def adjacent(self) -> list[tuple[str, str]]:
        return [
            (one, other)
            for one, other in combinations(self.rooms, 2)
            if one in self.real and other in self.real and self._adjoin(one, other)
        ]

    def is_passable(self, door: Door) -> bool:
        """Whether a door has enough wall, or is a stair to a room right above or below."""
        one, other = self.rooms[door.room], self.rooms[door.to or door.room]
        if one.level == other.level:
            return self.shared(door.room, door.to) >= limit.NARROWEST_DOOR - limit.LENGTH_NOISE
        flights = abs(self.levels.index(one.level) - self.levels.index(other.level))
        return flights == 1 and is_as_wide(one.shape & other.shape, limit.NARROWEST_DOOR)

    def _adjoin(self, one: str, other: str) -> bool:
        if self.plan.declared_pairs is None:
            return self.shared(one, other) >= limit.SHARED_WALL - limit.LENGTH_NOISE
        is_level = self.rooms[one].level == self.rooms[other].level
        return is_level and frozenset((one, other)) in self.plan.declared_pairs

    def _has_standing_room(self, id: str, usable: BaseGeometry) -> bool:
        if not self.plan.is_graph:
            return not usable.is_empty
        return (area := self.area(id)) is None or area >= limit.STANDING_ROOM**2

    def _own_floors(self) -> dict[str, BaseGeometry]:
        others = defaultdict(list)
        for one, other in self.overlaps:
            others[one].append(self.rooms[other].shape)
            others[other].append(self.rooms[one].shape)
        return {
            id: room.shape - shapely.union_all(others[id]) if id in others else room.shape
            for id, room in self.rooms.items()
        }

    @cached_property
    def _outside_walls(self) -> dict[str, list[Stretch]]:
        """Each room's outside walls. A balcony is outdoors, so a wall onto one counts."""
        walls = {}
        for level in self.levels:
            rooms = [room for room in self.rooms.values() if room.level == level]
            indoors = [room for room in rooms if self.types[room.id] not in OUTDOOR]
            outdoors = [room.shape for room in rooms if self.types[room.id] in OUTDOOR]
            house = _open_air([room.shape for room in indoors], outdoors)
            grounds = _open_air([room.shape for room in rooms], []) if outdoors else house
            for room in rooms:
                air = grounds if self.types[room.id] in OUTDOOR else house
                walls[room.id] = facing(self._edges[room.id], air)
        return walls


def _are_near(one: Room, other: Room) -> bool:
    reach = limit.THICKEST_WALL + limit.LENGTH_NOISE
    return one.level == other.level and bool(shapely.dwithin(one.shape, other.shape, reach))


def _overlap(one: BaseGeometry, other: BaseGeometry) -> bool:
    both = one & other
    return both.area > limit.OVERLAP_NOISE**2 and is_as_wide(both, limit.OVERLAP_NOISE)


def _open_air(shapes: list[shapely.Polygon], outdoors: list[shapely.Polygon]) -> Edges:
    """Returns the edges of the open air around the rooms. Slots and small voids do not count."""
    reach = (limit.OPEN_AIR - limit.LENGTH_NOISE) / 2
    closed = shrunk(shapely.union_all([grown(shape, reach) for shape in shapes]), reach)
    filled = []
    for part in polygons(closed):
        voids = [shapely.Polygon(ring) for ring in part.interiors]
        yards = [
            void.exterior
            for void in voids
            if is_as_wide(void, limit.COURTYARD) or any(_overlap(each, void) for each in outdoors)
        ]
        filled.append(shapely.Polygon(part.exterior, yards))
    return edges_of(shapely.MultiPolygon(filled))[:, ::-1]
