"""Measures a plan once: each room's own floor, its width, and the walls that rooms share."""

import math
from collections import defaultdict
from functools import cached_property
from itertools import combinations

import numpy as np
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
from .plan import Door, Plan, PlanError, Room
from .room_types import CIRCULATION, DEAD_ENDS, HABITABLE, OUTDOOR, type_of


class Survey:
    """A plan's measurements. Rooms are keyed and sorted by id, whatever the plan's own order."""

    def __init__(self, plan: Plan, needs_doors: bool = False) -> None:
        """An agent's plan `needs_doors`. In a user's that has none, they are assumed."""
        self.plan, self.needs_doors = plan, needs_doors
        ordered = sorted(plan.rooms, key=lambda room: natural_order(room.id))
        self.rooms = {room.id: room for room in ordered}
        self.types = {room.id: type_of(room.type) for room in ordered}
        self.levels = sorted({room.level for room in ordered})
        self.ground = 0 if 0 in self.levels else min(self.levels, default=0)
        near = _neighbours(ordered)
        self.overlaps = [(a.id, b.id) for a, b in near if _overlap(a.shape, b.shape)]
        self.floors = self._own_floors()
        self._walkable = {id: _walkable(floor) for id, floor in self.floors.items()}
        # The rooms with enough floor to count.
        self.real = {id for id in self.rooms if self._has_standing_room(id)}
        self._edges = {id: edges_of(floor) for id, floor in self._walkable.items()}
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

    def needed_width(self, id: str) -> float:
        kind, area = self.types[id], self.floors[id].area
        least = limit.WIDTHS.get(kind, limit.NARROWEST_DOOR)
        least = limit.HABITABLE_WIDTH if kind in HABITABLE else least
        if kind in CIRCULATION | OUTDOOR or least < limit.WIDTHS["Bathroom"]:
            return least
        return max(least, min(round(math.sqrt(area / limit.SLENDER + 1e-6), 2), limit.AMPLE_WIDTH))

    def is_wide(self, id: str, width: float) -> bool:
        """Whether most of a room's floor has this width."""
        wide = without_slivers(self._walkable[id], width).area
        return wide >= limit.WIDE_SHARE * self.floors[id].area - limit.AREA_NOISE

    @cached_property
    def too_narrow(self) -> set[str]:
        measured = () if self.plan.is_graph else self.real
        return {id for id in measured if not self.is_wide(id, self.needed_width(id))}

    @cached_property
    def too_small(self) -> set[str]:
        areas = {id: self.area(id) for id in self.real if self.types[id] in HABITABLE}
        least = limit.HABITABLE_AREA - limit.AREA_NOISE
        return {id for id, area in areas.items() if area is not None and area < least}

    def stairwell(self, one: str, other: str) -> BaseGeometry:
        """The floor that two rooms have above one another, where it is wide enough for a stair."""
        return without_slivers(self._walkable[one] & self._walkable[other], limit.PASSAGE_WIDTH)

    def is_passable(self, door: Door) -> bool:
        """Whether a door has enough wall, or is a stair to a room right above or below."""
        one, other = self.rooms[door.room], self.rooms[door.to or door.room]
        if one.level == other.level:
            return self.shared(door.room, door.to) >= limit.NARROWEST_DOOR - limit.LENGTH_NOISE
        flights = abs(self.levels.index(one.level) - self.levels.index(other.level))
        least = limit.STAIR_AREA - limit.AREA_NOISE
        if DEAD_ENDS & {self.types[one.id], self.types[other.id]}:
            return False
        return flights == 1 and self.stairwell(one.id, other.id).area >= least

    def _adjoin(self, one: str, other: str) -> bool:
        if self.plan.declared_pairs is None:
            return self.shared(one, other) >= limit.SHARED_WALL - limit.LENGTH_NOISE
        is_level = self.rooms[one].level == self.rooms[other].level
        return is_level and frozenset((one, other)) in self.plan.declared_pairs

    def _has_standing_room(self, id: str) -> bool:
        if not self.plan.is_graph:
            return not self._walkable[id].is_empty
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


def _neighbours(rooms: list[Room]) -> list[tuple[Room, Room]]:
    shapes = np.array([room.shape for room in rooms], object)
    found = shapely.STRtree(shapes).query(
        shapes, "dwithin", limit.THICKEST_WALL + limit.LENGTH_NOISE
    )
    pairs = [(rooms[a], rooms[b]) for a, b in sorted(found.T.tolist()) if a < b]
    pairs = [(one, other) for one, other in pairs if one.level == other.level]
    if len(pairs) > limit.MOST_NEIGHBOURS:
        raise PlanError(
            f"Its rooms lie in a heap: {len(pairs):,} pairs touch or overlap, and "
            f"{limit.MOST_NEIGHBOURS:,} may. Draw them side by side, or give each its level."
        )
    return pairs


def _walkable(floor: BaseGeometry) -> BaseGeometry:
    """The largest piece of a floor in which one can get about."""
    pieces = polygons(without_slivers(floor, limit.STANDING_ROOM))
    return max(pieces, key=lambda piece: round(piece.area, 3), default=shapely.Polygon())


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
