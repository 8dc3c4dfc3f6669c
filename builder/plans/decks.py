"""A floor: flush girders, the joists that hang between them, and the stair's opening."""

from itertools import pairwise

import shapely

from ...validation.layout.geometry import grown
from ..house import SPACINGS, Range
from ..measures import PLY, WALL, around, divided, inset, middle, size
from ..timbers import Timbers
from .girders import Girder, joist_depths, spaced
from .storeys import SAME, Line, Storey, X, Y, lines_of

TRIMMER = 0.089  # m wide, around a stair opening


def frame_floor(
    timbers: Timbers, storey: Storey, girders: list[Girder], level: int, top: float
) -> None:
    depths = joist_depths(level)
    deep = top - depths[0], top
    for girder in girders:
        line, kind = girder.line, "Girder" if level else "Sill"
        timbers.box(kind, inset(line.run, -WALL / 2), around(line.at, girder.width), deep)
    beams = {girder.line: girder.width for girder in girders}
    rims = [line for line in lines_of(storey.floor) + storey.outer if line.axis == Y]
    trimmers = []
    for well in storey.wells:
        left, low, right, high = well.bounds
        sides = inset((left, right), -WALL / 2)
        trimmers += [Line(Y, x, (low, high)) for x in sides]
        for y, inward in zip(inset((low, high), -TRIMMER / 2), (1, -1), strict=True):
            for girder in girders:
                flush = girder.line.at + inward * (girder.width + TRIMMER) / 2
                if girder.line.covers(middle(sides)) and abs(flush - y) < WALL:
                    y = flush
            timbers.box("StairHeader", (left, right), around(y, TRIMMER), deep)
            beams[Line(X, y, (left, right))] = TRIMMER

    floor = grown(storey.floor, 2 * SAME)
    shapely.prepare(floor)
    stout = sorted({line.at for line in rims + trimmers})
    under_walls = [wall.at for wall in storey.inner if wall.axis == Y]
    fixed = [x for x in spaced([*stout, *under_walls], WALL / 2 + PLY) if x not in stout] + stout
    for x in divided(fixed, SPACINGS[0]):
        crossing = sorted((line for line in beams if line.covers(x)), key=lambda line: line.at)
        for one, other in pairwise(crossing):
            span: Range = one.at + beams[one] / 2, other.at - beams[other] / 2
            centre, joist = shapely.Point(x, middle(span)), Line(Y, x, span)
            if size(span) < PLY or not floor.covers(centre):
                continue
            if any(map(joist.overlap, rims + trimmers)):
                kind = "Rim" if any(map(joist.overlap, rims)) else "StairTrimmer"
                timbers.box(kind, around(x, WALL), span, deep)
            elif not any(well.covers(centre) for well in storey.wells):
                is_indoors = storey.indoors.distance(centre) < SAME
                kind, depth = ("FloorJoist", depths[0]) if is_indoors else ("DeckJoist", depths[1])
                timbers.box(kind, around(x), span, (top - depth, top))
