"""Frames a plan from the ground up."""

import math
from dataclasses import replace

import shapely

from ...validation.layout.survey import Survey
from ..measures import WALL, WALL_HEIGHT, around
from ..timbers import Timber, Timbers
from .decks import frame_floor
from .girders import Girder, girders_of, joist_depths, piers, roofed, spans
from .roofs import frame_roofs
from .storeys import SAME, Storey, X, heading_of, set_out
from .walls import frame_walls

LOWEST_FLOOR, STOREY = 0.75, WALL_HEIGHT + joist_depths(1)[0]  # m


def level_at(height: float) -> int:
    """Counts from 0. A floor's joists go with the level that stands on them."""
    return max(math.floor((height - LOWEST_FLOOR + joist_depths(1)[0]) / STOREY), 0)


def headings(survey: Survey) -> list[float]:
    """The two ways that the ridge could run, in radians. First the one with shorter trusses."""

    def longest_truss(heading: float) -> float:
        outlines = [storey.indoors for storey in set_out(survey, heading)]
        xs = {x for shape in outlines for x in shapely.get_coordinates(shape)[:, X].tolist()}
        runs = (run for shape in outlines for x in xs for run in spans(shape, [], x))
        return round(max((high - low for low, high in runs), default=0), 2)

    return sorted((along := heading_of(survey), along + math.pi / 2), key=longest_truss)


def frame_plan(survey: Survey, heading: float) -> list[Timber]:
    """In the plan's own coordinates. Raises `ImpossibleHouse`, with the reason and the room."""
    storeys, timbers = set_out(survey, heading), Timbers()
    girders: list[list[Girder]] = [*girders_of(storeys), []]
    floors = [LOWEST_FLOOR + STOREY * level for level in range(len(storeys))]
    posts = [
        (x, girder.line.at, _footing(storeys[:level], x, girder.line.at), level)
        for level, own in enumerate(girders)
        for girder in own
        for x in girder.posts
    ]

    def post(x: float, y: float, foot: float, level: int) -> None:
        top = floors[level] - joist_depths(level)[0]
        timbers.box("Post", around(x, WALL), around(y, WALL), (foot, top))

    timbers.phase = "foundation"
    for girder in girders[0]:
        line = girder.line
        loaded = [
            x for x, y, on, _ in posts if on == 0 and abs(y - line.at) < SAME and line.covers(x)
        ]
        for x in piers(girder, loaded):
            post(x, line.at, 0, 0)
    for level, storey in enumerate(storeys):
        timbers.phase = f"floor {level + 1}"
        for x, y, on, _ in (each for each in posts if each[3] == level):
            post(x, y, 0 if on is None else floors[on], level)
        frame_floor(timbers, storey, girders[level], level, floors[level])
        timbers.phase = f"walls of storey {level + 1}"
        own = [(x, y) for x, y, on, _ in posts if on == level]
        lower = roofed(storeys, level - 1) if level else shapely.Polygon()
        frame_walls(
            timbers, storey, floors[level], (girders[level], girders[level + 1]), own, lower
        )
    timbers.phase = "roof"
    for level, floor in enumerate(floors):
        lines = [girder.line for girder in girders[level + 1]]
        frame_roofs(timbers, storeys, level, lines, floor + WALL_HEIGHT)
    return [_turned(timber, heading) for timber in timbers.all]


def _footing(below: list[Storey], x: float, y: float) -> int | None:
    """The highest level that has floor under a post. Without one, it stands on the ground."""
    point = shapely.Point(x, y)
    return max(
        (n for n, each in enumerate(below) if each.floor.distance(point) < SAME), default=None
    )


def _turned(timber: Timber, angle: float) -> Timber:
    (x, y, z), cos, sin = timber.centre, math.cos(angle), math.sin(angle)
    rotation = 0.0, timber.rotation[1], timber.rotation[2] + angle
    return replace(timber, centre=(x * cos - y * sin, x * sin + y * cos, z), rotation=rotation)
