"""Where a plan's walls, doors and labels go."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import polylabel

from ..validation.layout.circulation import Circulation
from ..validation.layout.doors import gaps_of
from ..validation.layout.geometry import Array, Stretch, polygons, shrunk
from ..validation.layout.plan import Point, Room
from ..validation.layout.room_types import in_words, squashed, type_of
from ..validation.layout.survey import Survey

LINING = 0.07  # m of wall that each room draws inside its outline
ARC_STEPS = 8
LETTER_WIDTH = 0.66  # of a letter's height
GAP = 2.0  # m between levels, which are laid side by side
FAMILIES = {
    "day": "LivingRoom FamilyRoom MediaRoom GameRoom Bar",
    "dining": "DiningRoom",
    "food": "Kitchen Pantry",
    "night": "Bedroom Closet",
    "wet": "Bathroom Toilet Laundry",
    "work": "Office Library Gym",
    "outdoor": "Balcony Porch Garden",
}
COLOURS = {"day": "#f6dfae", "food": "#f5c6a5", "night": "#c9d6f2", "wet": "#b5e3e3"}
COLOURS |= {"dining": "#f0eab4", "work": "#dccbec", "outdoor": "#cbe5b9", "other": "#e4e2dd"}


@dataclass(frozen=True)
class Doorway:
    room: str  # that it opens into
    gap: BaseGeometry  # what it takes out of the walls
    swing: list[Point]  # the hinge, the open leaf's tip, and the arc from there; none if open


def colour_of(kind: str) -> str:
    return COLOURS[next((f for f, kinds in FAMILIES.items() if kind in kinds.split()), "other")]


def doorways(survey: Survey) -> list[Doorway]:
    """Of the doors that have a wall to stand in, or of those assumed for a plan that has none."""
    found = []
    for door in Circulation(survey).doors:
        into, gaps = gaps_of(survey, door)
        for gap in gaps:
            inset, swing = (LINING, []) if door.is_open else (0, _swing(gap))
            found.append(Doorway(into, _gap(gap, inset, gap.length - inset), swing))
    return found


def walls_of(survey: Survey, id: str, gaps: list[Doorway]) -> BaseGeometry:
    room = survey.rooms[id]
    cut = shapely.union_all(
        [each.gap for each in gaps if survey.rooms[each.room].level == room.level]
    )
    stretches = (each for other in survey.rooms for each in survey.wall(id, other))
    # Its half of each wall that the plan gives a thickness.
    cores = [
        _strip(s, 0, s.length, LINING / 2, -s.thickness / 2)
        for s in stretches
        if s.thickness > 0.01
    ]
    walls = shapely.union_all([room.shape - shrunk(room.shape, LINING), *cores]) - cut
    return shapely.MultiPolygon([part for part in polygons(walls) if part.area > 2 * LINING**2])


def label_spot(survey: Survey, id: str) -> tuple[Point, float, float]:
    """A point well inside the room, and the floor's extent through it along x and y."""
    own = polygons(survey.floors[id]) if id in survey.real else []
    floor = max(own, key=lambda part: part.area, default=survey.rooms[id].shape)
    spot, (left, low, right, high) = floor.centroid, floor.bounds
    if floor.area < 0.9 * floor.convex_hull.area or not floor.contains(spot):
        spot = polylabel(floor, max(0.02, floor.length / 500))
    lines = ([(left, spot.y), (right, spot.y)], [(spot.x, low), (spot.x, high)])
    width, depth = (
        min(shapely.get_parts(floor & shapely.LineString(line)), key=spot.distance).length
        for line in lines
    )
    return (spot.x, spot.y), width, depth


def name_lines(room: Room) -> list[str]:
    """Its id, which findings use; and its type, unless the id says that."""
    letters = squashed(room.id)
    says_type = type_of(room.id) == type_of(room.type) or (
        letters[3:] and squashed(room.type).startswith(letters)
    )
    return [room.id] if says_type else [room.id, in_words(room.type)]


def lettering(lines: list[str], width: float, depth: float, most: float) -> tuple[float, bool]:
    """The letter height that fits the floor, and whether the lines must run along y for that."""
    long, tall = LETTER_WIDTH * max(map(len, lines)), 1.2 * len(lines)
    width, depth = width - 4 * LINING, depth - 4 * LINING
    level, turned = min(width / long, depth / tall, most), min(depth / long, width / tall, most)
    return (turned, True) if level < 0.7 * turned else (level, False)


def level_shifts(survey: Survey) -> dict[int, Point]:
    """What moves each level to its place in a row that starts at the origin."""
    shapes = [room.shape for room in survey.rooms.values()]
    low, x, shifts = float(shapely.total_bounds(shapes)[1]), 0.0, {}
    for level in survey.levels:
        own = [room.shape for room in survey.rooms.values() if room.level == level]
        left, _, right, _ = map(float, shapely.total_bounds(own))
        shifts[level], x = (x - left, -low), x + right - left + GAP
    return shifts


def extent(survey: Survey) -> Point:
    """The width and the depth of that row."""
    shifts = level_shifts(survey)
    ends = [np.add(room.shape.bounds[2:], shifts[room.level]) for room in survey.rooms.values()]
    width, depth = np.max(ends, axis=0)
    return float(width), float(depth)


def _swing(leaf: Stretch) -> list[Point]:
    along, inward = axes(leaf)
    hinge = leaf.start + inward * LINING
    angles = np.linspace(np.pi / 2, 0, ARC_STEPS + 1)[:, None]
    arc = hinge + leaf.length * (np.cos(angles) * along + np.sin(angles) * inward)
    return [(float(x), float(y)) for x, y in (hinge, *arc)]


def axes(stretch: Stretch) -> tuple[Array, Array]:
    along = (stretch.end - stretch.start) / stretch.length
    return along, np.array([-along[1], along[0]])


def _gap(stretch: Stretch, start: float, end: float) -> BaseGeometry:
    return _strip(stretch, start, max(start, end), LINING * 1.2, -stretch.thickness - LINING * 1.2)


def _strip(stretch: Stretch, start: float, end: float, inner: float, outer: float) -> BaseGeometry:
    along, inward = axes(stretch)
    points = [stretch.start + along * s + inward * d for s in (start, end) for d in (inner, outer)]
    return shapely.MultiPolygon(polygons(shapely.MultiPoint(points).convex_hull))
