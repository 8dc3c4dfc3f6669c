"""Trusses over any rectilinear outline: one gable over its bounds, cut back to its walls."""

import math
from dataclasses import dataclass
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from ...validation.layout.geometry import grown, polygons
from ..house import SPACINGS, Range
from ..measures import CHORD, PLY, WALL, around, divided, inset, middle, shared, size
from ..profile import EAVE, Slope
from ..timbers import Timbers
from ..trusses import WEB
from .girders import roofed, spaced, spans
from .storeys import SAME, Line, Storey, Y, lines_of

PITCHES = 0.25, 5 / 12  # the least, which lower roofs have, and the usual
HIGHEST_RIDGE = 2.4  # m, over which the pitch is lowered
PANEL = 1.8  # m between a truss's joints
SHORTEST_WEB, LONGEST_THIN_WEB = 0.3, 1.6  # m


@dataclass(frozen=True)
class Gable:
    slopes: list[Slope]  # one, for a lean-to
    plate: float
    above: BaseGeometry  # the next storey, where there is no eave

    def centre(self, y: float) -> float:
        """The height of the top chords' centre line."""
        return self.plate + CHORD + min(s.centre(s.distance(y), CHORD) for s in self.slopes)


def frame_roofs(
    timbers: Timbers, storeys: list[Storey], level: int, girders: list[Line], plate: float
) -> None:
    """`girders` are those of the next floor, which trusses end on."""
    above = shapely.union_all([grown(s.floor, WALL) for s in storeys[level + 1 : level + 2]])
    walls = [wall for wall in storeys[level].outer if wall.axis == Y]
    for part in polygons(roofed(storeys, level)):
        gable = Gable(_slopes(part, above), plate, above)
        ends = [
            x
            for line in sorted(lines_of(part), key=lambda line: -size(line.run))
            for x in around(line.at)
            if line.axis == Y and shapely.intersects_xy(part, x, middle(line.run))
        ]
        for x in divided(spaced(ends, PLY), SPACINGS[1]):
            walled = [wall.run for wall in walls if abs(wall.at - x) < WALL / 2]
            for span in spans(part, girders, x):
                _truss(timbers, gable, x, span, walled)


def _slopes(part: shapely.Polygon, above: BaseGeometry) -> list[Slope]:
    left, low, right, high = part.bounds
    pitch = min(max(2 * HIGHEST_RIDGE / (high - low), PITCHES[0]), PITCHES[above.is_empty])
    for foot, head in ((low, high), (high, low)):
        against = shapely.LineString([(left, head), (right, head)]) & above
        if against.length > (right - left) / 2 and pitch * (high - low) < HIGHEST_RIDGE / 2:
            return [Slope(foot, head, 0, pitch, EAVE)]
    return [Slope(foot, (low + high) / 2, 0, pitch, EAVE) for foot in (low, high)]


def _truss(timbers: Timbers, gable: Gable, x: float, span: Range, walled: list[Range]) -> None:
    """A Pratt truss, which has studs in place of webs where it stands on a wall."""
    abuts = [bool(shapely.intersects_xy(gable.above, x, end)) for end in span]
    timbers.box("BottomChord", around(x), span, (gable.plate, gable.plate + CHORD))
    for slope in gable.slopes:
        run = shared(span, (min(slope.foot, slope.head), max(slope.foot, slope.head)))
        if size(run) > PLY:
            foot, head = run[:: slope.inward]
            foot -= slope.inward * slope.tail * (not abuts[slope.inward < 0])
            ends = [(x, y, gable.centre(y)) for y in (foot, head)]
            timbers.sloped("TopChord", ends[0], ends[1], PLY, CHORD)

    whole = Line(Y, x, span)
    turns = [gable.slopes[0].head, *(end for run in walled for end in run)]
    joints = spaced([*inset(span, WEB / 2), *(y for y in turns if whole.covers(y, -WEB))], 2 * WEB)
    low, panels = gable.plate + CHORD / 2, []
    for pair in pairwise(joints):
        is_walled = any(start - SAME < middle(pair) < end + SAME for start, end in walled)
        points = divided(pair, SPACINGS[1] if is_walled else PANEL)
        panels += [(panel, is_walled) for panel in pairwise(points)]
    for y in spaced([*joints, *(y for panel, _ in panels for y in panel)], WEB):
        if (height := gable.centre(y) - low) > CHORD + PLY:
            up = gable.plate + CHORD, gable.centre(y)
            timbers.box("Web", around(x, _thickness(height)), around(y, WEB), up)
    for panel, is_walled in panels:
        foot, head = sorted(panel, key=gable.centre)
        if not is_walled and gable.centre(foot) - low > SHORTEST_WEB:
            start, end = (x, foot, low), (x, head, gable.centre(head))
            timbers.sloped("Web", start, end, _thickness(math.dist(start, end)), WEB)


def _thickness(length: float) -> float:
    return PLY if length < LONGEST_THIN_WEB else WEB
