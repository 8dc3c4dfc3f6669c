"""A storey's stud walls, with the plan's doors and a window for each room that is lived in."""

from collections.abc import Iterable

import shapely
from shapely.geometry.base import BaseGeometry

from ...validation.layout.plan import Point
from ..house import SPACINGS, ImpossibleHouse, Opening, Range
from ..measures import PLY, WALL, WALL_HEIGHT, around, inset, middle, size, stations, without
from ..timbers import Timbers
from ..walls import across_ridge, along_ridge, frame_wall
from .girders import Girder
from .storeys import SAME, Line, Storey, X, lines_of

WINDOW, NARROWEST_WINDOW, SILL = 1.2, 0.45, 0.9  # m
NARROWEST_DOORWAY = 0.45  # m
JAMB = 2 * PLY  # a trimmer and a king
LIGHT_LOAD = 3.0  # kN/m, on a wall that carries no joists or trusses


def frame_walls(
    timbers: Timbers,
    storey: Storey,
    floor: float,
    girders: tuple[list[Girder], list[Girder]],
    posts: list[Point],
    roofs: BaseGeometry,
) -> None:
    """`girders` are those under the storey and over it. `roofs` are lower ones, that abut it."""
    under, over = girders
    bearing = [wall for wall in storey.inner if any(wall.overlap(g.line) > WALL for g in over)]
    tall = sorted(storey.outer) + bearing
    pieces = _pieces(tall + [wall for wall in sorted(storey.inner) if wall not in bearing], posts)
    openings: dict[Line, list[Opening]] = {piece: [] for piece in pieces}
    for door, room in storey.doors.items():
        piece = max(pieces, key=door.overlap)
        clear = inset(piece.run, JAMB)
        if (
            not door.overlap(piece)
            or (width := min(size(door.run), size(clear))) < NARROWEST_DOORWAY
        ):
            raise ImpossibleHouse(f"A door of {room!r} has too little wall. Give it more.")
        low, high = inset(clear, width / 2)
        openings[piece].append(Opening(min(max(middle(door.run), low), high), width))
    outer = [piece for piece, wall in pieces.items() if wall in storey.outer]
    for room in storey.lit:
        _add_windows(storey.rooms[room], outer, openings, roofs)

    for piece, wall in pieces.items():
        # A partition stops a ply short of the ceiling, so that it takes no load.
        up = floor, floor + WALL_HEIGHT - PLY * (wall not in tall)
        loads = [g.load for g in under if g.line.overlap(piece) and wall in tall]
        place = (along_ridge if piece.axis == X else across_ridge)(timbers, piece.at)
        studs = stations(piece.run, SPACINGS[not loads])
        frame_wall(place, piece.run, up, studs, openings[piece], load=max([LIGHT_LOAD, *loads]))


def _pieces(walls: Iterable[Line], posts: list[Point]) -> dict[Line, Line]:
    """Each wall fills its corners, but stops at posts and at the walls that come before it."""
    taken, pieces = [(around(x, WALL), around(y, WALL)) for x, y in posts], {}
    for wall in walls:
        cuts = [
            box[wall.axis]
            for box in taken
            if box[1 - wall.axis][0] - WALL / 2 + SAME
            < wall.at
            < box[1 - wall.axis][1] + WALL / 2 - SAME
        ]
        for run in without(inset(wall.run, -WALL / 2), cuts, 2 * PLY):
            pieces[Line(wall.axis, wall.at, run)] = wall
            across = around(wall.at, WALL)
            taken.append((run, across) if wall.axis == X else (across, run))
    return pieces


def _add_windows(
    room: BaseGeometry, outer: list[Line], openings: dict[Line, list[Opening]], roofs: BaseGeometry
) -> None:
    """One in each of a room's outer walls that has the room, or failing that a small one."""
    places: list[tuple[bool, Range, Line]] = []
    for side in lines_of(room):
        free = []
        for piece in (piece for piece in outer if piece.overlap(side)):
            run = (
                max(side.run[0] + WALL / 2, piece.run[0]),
                min(side.run[1] - WALL / 2, piece.run[1]),
            )
            doors = [around(each.centre, each.width + 3 * JAMB) for each in openings[piece]]
            free += [(inset(each, 1.5 * JAMB), piece) for each in without(run, doors)]
        if free:
            run, piece = max(free, key=lambda each: round(size(each[0]), 3))
            centre = shapely.centroid(Line(piece.axis, piece.at, run).shape)
            places.append((size(run) >= WINDOW and not roofs.distance(centre) < WALL, run, piece))
    widest = sorted(places, key=lambda place: round(size(place[1]), 3))[-1:]
    for _, run, piece in [place for place in places if place[0]] or widest:
        if size(run) >= NARROWEST_WINDOW:
            openings[piece].append(Opening(middle(run), min(WINDOW, size(run)), SILL))
