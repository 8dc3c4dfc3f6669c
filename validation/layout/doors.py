"""Where in its wall each door hangs, for the drawing and the frame alike."""

import numpy as np
import shapely

from .geometry import Stretch
from .plan import Door
from .survey import Survey

LEAF = 0.8  # m
JAMB = 0.07  # m of wall beside a leaf, at the least
FROM_CORNER = 0.7  # m to the middle of an inner door
PASSAGES = ("Hallway", "Entry", "Stairs", "Closet", "Toilet")  # no place for a leaf


def inner_first(survey: Survey, one: str, other: str) -> tuple[str, str]:
    """A leaf swings away from a hall, and else into the smaller room."""
    first, second = sorted(
        (one, other),
        key=lambda id: (survey.types[id] in PASSAGES, round(survey.rooms[id].shape.area, 2), id),
    )
    return first, second


def gaps_of(survey: Survey, door: Door) -> tuple[str, list[Stretch]]:
    """The room that a door opens into, and what it takes out of that room's wall."""
    into, other = inner_first(survey, door.room, door.to) if door.to else (door.room, None)
    wall = survey.wall(into, other)
    return into, wall if door.is_open or not wall else [_leaf(door, wall)]


def _leaf(door: Door, wall: list[Stretch]) -> Stretch:
    wide = [each for each in wall if each.length > LEAF + 2 * JAMB]
    wide = wide or [max(wall, key=lambda each: each.length)]
    lines = [shapely.LineString([each.start, each.end]) for each in wide]
    if door.near:
        at = int(np.argmin(shapely.distance(lines, shapely.Point(door.near))))
        middle = lines[at].project(shapely.Point(door.near))
    else:  # an entrance goes in the end of a hall, and an inner door by a corner
        at = int(np.argmin(shapely.length(lines).round(3)))
        middle = lines[at].length / 2
        middle = middle if door.to is None else min(FROM_CORNER, middle)
    stretch = wide[at]
    leaf = max(min(LEAF, stretch.length - 2 * JAMB), JAMB)
    start = max(min(middle - leaf / 2, stretch.length - JAMB - leaf), JAMB)
    along = (stretch.end - stretch.start) / stretch.length
    hinge = stretch.start + along * start
    return Stretch(hinge, hinge + along * leaf, stretch.thickness)
