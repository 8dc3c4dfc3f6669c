"""A plan as a carpenter sets it out: square to the axes, with one line for each wall."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from ...validation.layout.circulation import Circulation
from ...validation.layout.doors import gaps_of
from ...validation.layout.geometry import Edges, edges_of, grown, is_as_wide, polygons
from ...validation.layout.room_types import HABITABLE, OUTDOOR
from ...validation.layout.survey import Survey
from ...validation.layout.thresholds import COURTYARD, THICKEST_WALL
from ..floors import STAIR_LENGTH, STAIR_WIDTH
from ..house import ImpossibleHouse, Range
from ..measures import WALL, inset, middle, shared, size, without

X, Y = 0, 1
SKEW = 0.03  # m that a wall's two ends may differ
SAME = 1e-3  # m


@dataclass(frozen=True, order=True)
class Line:
    """The centre line of a wall, a girder or a doorway."""

    axis: int  # that it runs along
    at: float
    run: Range

    def covers(self, along: float, margin: float = SAME) -> bool:
        return self.run[0] - margin <= along <= self.run[1] + margin

    def overlap(self, other: "Line", within: float = SAME) -> float:
        """How far two lines run together."""
        is_in_line = self.axis == other.axis and abs(self.at - other.at) <= within
        return max(size(shared(self.run, other.run)), 0) * is_in_line

    @property
    def shape(self) -> shapely.LineString:
        return shapely.LineString([(end, self.at)[:: 1 - 2 * self.axis] for end in self.run])


@dataclass
class Storey:
    rooms: dict[str, BaseGeometry]
    indoors: BaseGeometry
    floor: BaseGeometry  # with its balconies and porches
    outer: list[Line]
    inner: list[Line]
    lit: list[str]  # the rooms that need windows
    doors: dict[Line, str] = field(default_factory=dict)  # each with the room that it opens into
    wells: dict[shapely.Polygon, str] = field(default_factory=dict)  # stair openings in its floor

    @property
    def walls(self) -> list[Line]:
        return self.outer + self.inner


def heading_of(survey: Survey) -> float:
    """The least angle from the axes, in radians, of the plan's longest wall."""
    edges = np.concatenate([edges_of(room.shape) for room in survey.rooms.values()])
    x, y = max(edges[:, 1] - edges[:, 0], key=lambda edge: math.hypot(*edge))
    return (math.atan2(y, x) + math.pi / 4) % (math.pi / 2) - math.pi / 4


def set_out(survey: Survey, heading: float) -> list[Storey]:
    """The storeys from the lowest up, seen from axes that are turned by `heading`."""

    def turned(shape: BaseGeometry) -> BaseGeometry:
        return affinity.rotate(shape, -heading, (0, 0), use_radians=True)

    built = [room for room in survey.rooms.values() if survey.types[room.id] != "Garden"]
    shapes = _squared({room.id: (room.level, turned(room.shape)) for room in built})
    storeys = {
        level: _storey(survey, {r.id: shapes[r.id] for r in built if r.level == level})
        for level in sorted({room.level for room in built})
    }
    stairs = []
    for door in Circulation(survey).doors:
        into, gaps = gaps_of(survey, door)
        ends = [id for id in (door.room, door.to) if id in shapes]
        if len({survey.rooms[id].level for id in ends}) > 1:
            stairs.append(sorted(ends, key=lambda id: survey.rooms[id].level))
        elif any(survey.types[id] not in OUTDOOR for id in ends):
            storey = storeys[survey.rooms[into].level]
            for gap in gaps:
                (line,) = _lines(
                    np.array([turned(shapely.LineString([gap.start, gap.end])).coords])
                )
                _add_door(storey, line, into, door.is_open)
    for below, above in stairs:
        storey = storeys[level := survey.rooms[above].level]
        outlines = (
            shape for n, s in storeys.items() if n >= level for shape in (s.floor, s.indoors)
        )
        girders = [line.at for shape in outlines for line in lines_of(shape) if line.axis == X]
        storey.wells[_well(shapes[below] & shapes[above], storey, above, girders)] = above
    return list(storeys.values())


def lines_of(shape: BaseGeometry) -> list[Line]:
    return merged(_lines(edges_of(shape)))


def merged(lines: Iterable[Line]) -> list[Line]:
    """Lines that continue each other become one."""
    runs: dict[tuple[int, float], list[Range]] = defaultdict(list)
    for line in sorted(Line(each.axis, round(each.at, 4), each.run) for each in lines):
        own = runs[line.axis, line.at]
        if own and line.run[0] <= own[-1][1] + SAME:
            own[-1] = own[-1][0], max(own[-1][1], line.run[1])
        else:
            own.append(line.run)
    return [Line(*place, run) for place, own in runs.items() for run in own]


def cut_by(line: Line, others: Iterable[Line], within: float = SAME) -> list[Line]:
    cuts = [other.run for other in others if line.overlap(other, within)]
    return [Line(line.axis, line.at, run) for run in without(line.run, cuts, THICKEST_WALL)]


def _lines(edges: Edges) -> Iterator[Line]:
    for start, end in edges.tolist():
        axis = int(abs(end[Y] - start[Y]) > abs(end[X] - start[X]))
        run = min(start[axis], end[axis]), max(start[axis], end[axis])
        yield Line(axis, (start[1 - axis] + end[1 - axis]) / 2, run)


def _squared(rooms: dict[str, tuple[int, BaseGeometry]]) -> dict[str, BaseGeometry]:
    """Moves the two faces of each wall to its middle, and walls that are nearly in line into it."""
    owners, rings = [], []
    lines: list[Line] = []
    for number, (id, (level, shape)) in enumerate(rooms.items()):
        for ring in shapely.get_rings(shape.simplify(SAME)):
            points = shapely.get_coordinates(ring)
            edges = np.stack([points[:-1], points[1:]], axis=1)
            if np.abs(edges[:, 1] - edges[:, 0]).min(axis=1).max() > SKEW:
                raise ImpossibleHouse(
                    f"{id!r} has a wall that is not square to the others. Give it right angles."
                )
            rings.append((id, points[:-1], len(lines)))
            lines += _lines(edges)
            owners += [(number, level)] * len(edges)
    axis, at, start, end = np.array([(each.axis, each.at, *each.run) for each in lines]).T
    room, level = np.array(owners).T
    apart = np.abs(at - at[:, None])
    together = np.minimum(end, end[:, None]) - np.maximum(start, start[:, None])
    faces = (level == level[:, None]) & (room != room[:, None]) & (together > SKEW)
    one_wall = faces & (apart <= THICKEST_WALL + SAME)
    one_wall |= (apart < WALL + SAME) & (together > -THICKEST_WALL - SAME)
    _, wall = connected_components(one_wall & (axis == axis[:, None]))
    middles = [round(middle((at[wall == n].min(), at[wall == n].max())), 3) for n in wall]
    shapes: dict[str, BaseGeometry] = {}
    for id, points, first in rings:
        for n in range(len(points)):
            points[[n, (n + 1) % len(points)], 1 - lines[first + n].axis] = middles[first + n]
        area = shapely.MultiPolygon(polygons(shapely.make_valid(shapely.Polygon(points))))
        shapes[id] = shapes[id] - area if id in shapes else area
    return shapes


def _storey(survey: Survey, rooms: dict[str, BaseGeometry]) -> Storey:
    inside = {id: shape for id, shape in rooms.items() if survey.types[id] not in OUTDOOR}
    decks = shapely.union_all([shape for id, shape in rooms.items() if id not in inside])
    indoors = _floored(shapely.union_all(list(inside.values())), decks)
    outer = lines_of(indoors)
    faces = merged(line for shape in inside.values() for line in lines_of(shape))
    inner = [piece for line in faces for piece in cut_by(line, outer)]
    lit = [id for id in inside if survey.types[id] in {*HABITABLE, "Kitchen", "Gym"}]
    return Storey(rooms, indoors, shapely.union(indoors, decks), outer, inner, lit)


def _floored(rooms: BaseGeometry, decks: BaseGeometry) -> BaseGeometry:
    """A void between rooms is floored and roofed, unless it is a courtyard."""
    parts = []
    for part in polygons(rooms):
        voids = map(shapely.Polygon, part.interiors)
        yards = [v.exterior for v in voids if is_as_wide(v, COURTYARD) or (v & decks).area]
        parts.append(shapely.Polygon(part.exterior, yards))
    return shapely.union_all([shapely.Polygon(), *parts])


def _add_door(storey: Storey, gap: Line, room: str, is_open: bool) -> None:
    wall = max(storey.walls, key=lambda each: each.overlap(gap, THICKEST_WALL))
    if not wall.overlap(gap, THICKEST_WALL):
        if not is_open:
            raise ImpossibleHouse(f"A door of {room!r} has no wall to stand in. Move the room.")
    elif is_open and wall in storey.inner:
        storey.inner.remove(wall)
        storey.inner += cut_by(wall, [gap], THICKEST_WALL)
    else:
        run = inset(gap.run, min(THICKEST_WALL, size(gap.run) / 6)) if is_open else gap.run
        storey.doors[Line(wall.axis, wall.at, run)] = room


def _well(both: BaseGeometry, storey: Storey, room: str, girders: list[float]) -> shapely.Polygon:
    """The longest opening up to a flight's length: clear of the girders, and far from doors."""
    clear = grown(both, -WALL / 2)
    xs, ys = (np.unique(each.round(4)) for each in shapely.get_coordinates(clear).T)
    inside, wells = grown(clear, SAME), []
    for (left, right), (low, high) in product(combinations(xs, 2), combinations(ys, 2)):
        if not inside.covers(shapely.box(left, low, right, high)):
            continue
        for most in ((STAIR_WIDTH, STAIR_LENGTH), (STAIR_LENGTH, STAIR_WIDTH)):
            width, depth = np.minimum(most, (right - left, high - low))
            corners = product((left, right - width), (low, high - depth))
            wells += [shapely.box(x, y, x + width, y + depth) for x, y in corners]
    if not wells:
        raise ImpossibleHouse(f"{room!r} has no room for its stair. Put it over the room below.")
    doors = shapely.MultiLineString([door.shape for door in storey.doors])

    def merit(well: shapely.Polygon) -> tuple[bool, float, float]:
        is_clear = not any(well.bounds[1] < y < well.bounds[3] for y in girders)
        is_usable = is_clear and well.area > STAIR_WIDTH * STAIR_LENGTH / 2
        return is_usable, round(well.area, 2), round(well.distance(doors or well), 2)

    return max(wells, key=merit)
