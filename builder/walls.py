"""Frames one stud wall, with its doors and windows."""

from collections.abc import Callable
from dataclasses import dataclass

from ..validation.frame.lumber import THICKNESS
from .timbers import Range, around, spaced

SPACING = 0.406  # m; 16 in on centre
HEIGHT = 2.47  # m, floor to the top of the double plate
HEAD = 2.05  # m, floor to the underside of a header
HEADER_DEPTH = 0.184
WINDOW_BAY = 2.8  # m of wall to each opening

# Puts a timber in the wall's plane: its kind, its range along the wall, and its range of height.
Place = Callable[[str, Range, Range], None]


@dataclass(frozen=True)
class Opening:
    centre: float
    width: float
    sill: float  # above the floor; 0 for a door


def openings(run: Range, *, door: bool = False, windows: bool = True) -> list[Opening]:
    """Evenly spread windows, with a door in place of the middle one."""
    count = int((run[1] - run[0]) / WINDOW_BAY)
    centres = [run[0] + (run[1] - run[0]) * (i + 0.5) / count for i in range(count)]
    is_door = [door and i == count // 2 for i in range(count)]
    return [
        Opening(centre, 0.9, 0.0) if walk_through else Opening(centre, 1.1, 0.9)
        for centre, walk_through in zip(centres, is_door, strict=True)
        if walk_through or windows
    ]


def frame_wall(place: Place, run: Range, floor: float, holes: list[Opening]) -> None:
    t = THICKNESS
    foot, crown = floor + t, floor + HEIGHT - 2 * t
    place("SolePlate", run, (floor, foot))
    place("TopPlate", run, (crown, crown + t))
    place("TopPlate", run, (crown + t, crown + 2 * t))
    for centre in spaced(run[0] + t / 2, run[1] - t / 2, SPACING):
        if all(abs(centre - hole.centre) > hole.width / 2 + 2.5 * t for hole in holes):
            place("Stud", around(centre), (foot, crown))
    for hole in holes:
        head = floor + HEAD
        for side in (-1, 1):
            place("Trimmer", around(hole.centre + side * (hole.width + t) / 2), (foot, head))
            place("King", around(hole.centre + side * (hole.width + 3 * t) / 2), (foot, crown))
        place("Header", around(hole.centre, hole.width + 2 * t), (head, head + HEADER_DEPTH))
        if hole.sill:
            place(
                "WindowSill",
                around(hole.centre, hole.width),
                (floor + hole.sill - t, floor + hole.sill),
            )
        for centre in spaced(*around(hole.centre, hole.width - t), SPACING):
            place("Cripple", around(centre), (head + HEADER_DEPTH, crown))
            if hole.sill:
                place("Cripple", around(centre), (foot, floor + hole.sill - t))
