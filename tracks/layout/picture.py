"""A plan as the values of an SVG drawing, in centimetres, with north up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import shapely
from shapely.geometry.base import BaseGeometry

from ...drawing import floor_plan
from ...validation.layout.doors import inner_first
from ...validation.layout.geometry import polygons
from ...validation.layout.plan import Point
from ...validation.layout.room_types import OUTDOOR
from ...validation.layout.score import PlanScore
from ...validation.layout.survey import Survey

MARGIN, FOOT = 30, 75  # cm around the plan, and below it for the scale
LETTER, SMALLEST_LETTER = 36, 17  # cm high
PIXELS = 0.45  # to the centimetre, wherever the page is wide enough
TIE, TIE_INSET = 0.22, 0.35  # m into each room, and from the end of the wall
CLEARANCE = 0.8  # m between a label and the end of a link


@dataclass
class Picture:
    width: int
    height: int
    floors: list[dict[str, object]] = field(default_factory=list)
    walls: list[tuple[str, bool]] = field(default_factory=list)  # a path; whether it is outdoors
    overlaps: list[str] = field(default_factory=list)
    swings: list[str] = field(default_factory=list)
    links: list[tuple[tuple[int, int], tuple[int, int], bool]] = field(default_factory=list)
    labels: list[dict[str, object]] = field(default_factory=list)
    levels: list[tuple[int, int]] = field(default_factory=list)  # each level, and its left edge

    @property
    def pixels(self) -> int:
        return round(self.width * PIXELS)


def picture_of(survey: Survey, score: PlanScore) -> Picture:
    shifts, rooms = floor_plan.level_shifts(survey), survey.rooms
    right, top = floor_plan.extent(survey)
    picture = Picture(max(round(right * 100), 300) + 2 * MARGIN, round(top * 100) + MARGIN + FOOT)

    def at(point: Iterable[float], level: int) -> tuple[int, int]:
        x, y = (a + b for a, b in zip(point, shifts[level], strict=True))
        return round(x * 100) + MARGIN, round((top - y) * 100) + MARGIN

    def line(points: Iterable[Iterable[float]], level: int) -> str:
        return "M" + " ".join("{} {}".format(*at(point, level)) for point in points)

    def path(shape: BaseGeometry, level: int) -> str:
        rings = shapely.get_rings(polygons(shape) or [shapely.Polygon()])
        return "".join(f"{line(ring.coords[:-1], level)}Z" for ring in rings)

    doorways, spots = floor_plan.doorways(survey), {}
    faulty = {id for found in score.findings if found.kind != "adjacency" for id in found.rooms}
    for id, room in sorted(rooms.items(), key=lambda each: -each[1].shape.area):
        kind, area = survey.types[id], f"{survey.area(id):.1f} m²"
        tip = f"{id} ({room.type}), {area}"
        floor = path(room.shape, room.level)
        picture.floors.append({"path": floor, "colour": floor_plan.colour_of(kind), "tip": tip})
        picture.walls.append(
            (path(floor_plan.walls_of(survey, id, doorways), room.level), kind in OUTDOOR)
        )
        if any(id in pair for pair in survey.overlaps):
            picture.overlaps.append(path(room.shape - survey.floors[id], room.level))
        spot, width, depth = floor_plan.label_spot(survey, id)
        spots[id], lines = at(spot, room.level), [*floor_plan.name_lines(room), area]
        size, is_turned = floor_plan.lettering(lines, width, depth, LETTER / 100)
        label = {"at": spots[id], "lines": lines, "turned": is_turned, "faulty": id in faulty}
        picture.labels.append(label | {"size": max(round(size * 100), SMALLEST_LETTER)})
    picture.swings = [line(each.swing, rooms[each.room].level) for each in doorways if each.swing]
    for pair in score.pairs:
        if pair.rooms and not (pair.met and pair.kind == "apart"):
            one, other = pair.rooms
            if pair.met:
                ends = [at(end, rooms[one].level) for end in _across(survey, one, other)]
            else:
                ends = _shortened(spots[one], spots[other])
            picture.links.append((ends[0], ends[1], pair.met))
    if len(survey.levels) > 1:
        for level in survey.levels:
            left = min(room.shape.bounds[0] for room in rooms.values() if room.level == level)
            picture.levels.append((level, at((left, 0), level)[0]))
    return picture


def _across(survey: Survey, one: str, other: str) -> list[Point]:
    """Returns a short line across the shared wall, near one end and so clear of the labels."""
    wall = max(survey.wall(*inner_first(survey, one, other)), key=lambda each: each.length)
    along, inward = floor_plan.axes(wall)
    middle = wall.end - along * min(TIE_INSET, wall.length / 2)
    ends = (middle + inward * TIE, middle - inward * (TIE + wall.thickness))
    return [(float(x), float(y)) for x, y in ends]


def _shortened(start: tuple[int, int], end: tuple[int, int]) -> list[tuple[int, int]]:
    share = min(CLEARANCE * 100 / max(math.dist(start, end), 1), 0.3)
    return [
        (round(a[0] + (b[0] - a[0]) * share), round(a[1] + (b[1] - a[1]) * share))
        for a, b in ((start, end), (end, start))
    ]
