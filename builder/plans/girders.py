"""Lays out each floor's girders and their posts, taking the loads from the roof down.

A girder lies under each outer wall along X and under each girder above, and wherever else the
joists would be too long. It rests on the wall below it, or on posts in the walls that it crosses.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from ...validation.frame.lumber import CEILING, DEPTHS, FLOOR, ROOF
from ...validation.layout.geometry import grown
from ..floors import WIDEST_BAY
from ..house import SPACINGS, ImpossibleHouse, Range
from ..measures import WALL, divided, middle, shared, size, without
from ..sizing import WALL_WEIGHT, beam_span, joist_span, pressure
from ..walls import UNEVEN_LOAD
from .storeys import SAME, Line, Storey, X, Y, lines_of, merged

WIDTHS = (WALL, 0.191, 0.241, 0.292)  # m
SHORTEST_JOIST = 0.5  # m


@dataclass(frozen=True)
class Girder:
    line: Line
    load: float  # kN/m, at the most
    width: float
    posts: list[float]


def joist_depths(level: int) -> tuple[float, float]:
    """Indoors and out. Girders are flush with the first."""
    return (DEPTHS[-1], DEPTHS[-2]) if level else (DEPTHS[-2], DEPTHS[-3])


def spans(region: BaseGeometry, lines: Iterable[Line], x: float) -> list[Range]:
    """The stretches of a region along Y at this X, cut at the lines that cross them."""
    if region.is_empty:
        return []
    section = shapely.LineString([(x, region.bounds[1] - 1), (x, region.bounds[3] + 1)]) & region
    runs = [part.bounds[1::2] for part in shapely.get_parts(section) if part.length]
    found: list[Range] = []
    for whole in merged(Line(Y, x, run) for run in runs):
        cuts = {line.at for line in lines if line.covers(x) and whole.covers(line.at, -WALL + SAME)}
        found += pairwise([whole.run[0], *sorted(cuts), whole.run[1]])
    return found


def girders_of(storeys: list[Storey]) -> list[list[Girder]]:
    """By level, from the lowest."""
    floors: list[list[Girder]] = []
    for level in reversed(range(len(storeys))):
        lines = _lines(storeys, level, [girder.line for floor in floors for girder in floor])
        above = floors[0] if floors else []
        floors.insert(0, [_sized(storeys, level, each, lines, above) for each in lines])
    return floors


def _lines(storeys: list[Storey], level: int, carried: list[Line]) -> list[Line]:
    storey, below = storeys[level], storeys[level - 1] if level else None
    lines = [line for line in lines_of(storey.floor) + storey.outer if line.axis == X]
    for line in carried:
        parts = shapely.get_parts(line.shape & grown(storey.floor, SAME / 4))
        lines += [Line(X, line.at, part.bounds[::2]) for part in parts if part.length > SAME]
    lines = merged(_to_supports(line, below) for line in merged(lines))
    while relief := _relief(storeys, level, lines):
        lines = merged([*lines, _to_supports(relief, below)])
    for well, room in storey.wells.items():
        if any(line.shape.intersects(grown(well, -SAME)) for line in lines):
            raise ImpossibleHouse(f"A girder would cross the stair in {room!r}. Move the stair.")
    return lines


def _strips(region: BaseGeometry, lines: Iterable[Line]) -> list[Range]:
    """The ranges of X in each of which the joists are alike."""
    ends = [*shapely.get_coordinates(region)[:, X], *(end for line in lines for end in line.run)]
    return [run for run in pairwise(sorted({round(x, 3) for x in ends})) if size(run) > 4 * SAME]


def _relief(storeys: list[Storey], level: int, lines: list[Line]) -> Line | None:
    """A line across the joists that are most too long, over a wall if there is one."""
    storey, long = storeys[level], []
    for strip in _strips(storey.floor, lines):
        for span in spans(storey.floor, lines, middle(strip)):
            is_outdoors = not shapely.intersects_xy(storey.indoors, middle(strip), middle(span))
            most = joist_span(joist_depths(level)[int(is_outdoors)], SPACINGS[0], FLOOR)
            if size(span) > most:
                long.append((size(span) / most, strip, span))
    if not long:
        return None
    excess, strip, (low, high) = max(long)
    walls = storeys[level - 1].walls if level else []
    wells = [well for each in storeys[1 : level + 1] for well in each.wells]
    places = {low + (high - low) * n / 24 for n in range(25)} | {
        low + (high - low) / math.ceil(excess)
    }
    places |= {line.at for line in (*walls, *lines) if line.axis == X}

    def across(y: float) -> Line:
        crossed = (Line(X, y, run) for _, run, span in long if span[0] < y < span[1])
        return next(line for line in merged(crossed) if line.covers(middle(strip)))

    def cost(line: Line) -> tuple[bool, float]:
        shares = [(line.at - low) / (high - low), (high - line.at) / (high - low)]
        walled = sum(map(line.overlap, walls)) / size(line.run)
        beside = [each for each in (*walls, *lines) if line.overlap(each, 2 * WALL)]
        is_in_the_way = any(line.shape.distance(well) < WALL / 2 - SAME for well in wells)
        is_in_the_way |= any(not line.overlap(each) for each in beside)
        parts = sum(math.ceil(excess * share - 1e-9) for share in shares)
        return is_in_the_way, round(parts - 1.5 * walled + max(shares) / 2, 3)

    inner = sorted(y for y in places if low + SHORTEST_JOIST < y < high - SHORTEST_JOIST)
    return min(map(across, inner), key=cost)


def _supports(line: Line, below: Storey) -> Iterator[Range]:
    """The walls under a line's extension, and the points where it crosses others."""
    for wall in below.walls:
        if wall.axis == X and abs(wall.at - line.at) < SAME:
            yield wall.run
        is_solid = wall in below.outer or not _is_in_a_doorway(below, wall.at, line.at)
        if wall.axis == Y and wall.covers(line.at) and is_solid:
            yield wall.at, wall.at


def _is_in_a_doorway(storey: Storey, x: float, y: float) -> bool:
    return any(d.axis == Y and abs(d.at - x) < SAME and d.covers(y, WALL) for d in storey.doors)


def _to_supports(line: Line, below: Storey | None) -> Line:
    """Carries each end on to the next wall, so that no post need stand in a room."""
    if not below:
        return line
    held, ends = list(_supports(line, below)), []
    for end, way in zip(line.run, (-1, 1), strict=True):
        nearest = (min(max(end, low), high) for low, high in held)
        beyond = [x for x in nearest if (x - end) * way > -SAME]
        is_indoors = shapely.intersects_xy(below.indoors, end + way * SAME, line.at)
        ends.append(min(beyond, key=lambda x: x * way) if beyond and is_indoors else end)
    return Line(X, line.at, (ends[0], ends[1]))


def _sized(
    storeys: list[Storey], level: int, line: Line, lines: list[Line], above: list[Girder]
) -> Girder:
    load, depth = _load(storeys, level, line, lines, above), joist_depths(level)[0]
    if not level:
        return Girder(line, load, WALL, [])
    below = storeys[level - 1]
    held = [run for each in _supports(line, below) if size(run := shared(each, line.run)) > -SAME]
    free = without(line.run, held)
    longest = max(map(size, free), default=0)
    width = next((w for w in WIDTHS if beam_span(w, depth, load, FLOOR) >= longest), WIDTHS[-1])
    posts = [x for span in free for x in divided(span, beam_span(width, depth, load, FLOOR))]
    return Girder(
        line, load, width, [x for x in spaced(posts) if not _is_in_a_doorway(below, x, line.at)]
    )


def piers(girder: Girder, posts: list[float]) -> list[float]:
    """Under a girder of the lowest floor: at its ends, under these posts, and between."""
    bay = min(WIDEST_BAY, beam_span(girder.width, joist_depths(0)[0], girder.load, FLOOR))
    return divided(spaced([*posts, *girder.line.run]), bay)


def spaced(points: Iterable[float], least: float = WALL) -> list[float]:
    """Leaves out each point that is too near an earlier one."""
    kept: list[float] = []
    for point in points:
        if all(abs(point - other) > least - SAME for other in kept):
            kept.append(point)
    return sorted(kept)


def _load(
    storeys: list[Storey], level: int, line: Line, lines: list[Line], above: list[Girder]
) -> float:
    def on_it(region: BaseGeometry, cuts: list[Line]) -> float:
        """The widest strip of a region that bears on the line."""
        xs = [middle(run) for run in _strips(region, [line, *cuts]) if line.covers(middle(run))]
        return max(
            (
                sum(size(span) / 2 for span in spans(region, cuts, x) if _ends_at(span, line.at))
                for x in xs
            ),
            default=0,
        )

    roofs = on_it(roofed(storeys, level), [girder.line for girder in above])
    roofs += on_it(roofed(storeys, level - 1), lines) if level else 0
    carried = max(
        (g.load * (UNEVEN_LOAD if g.posts else 1) for g in above if g.line.overlap(line)), default=0
    )
    floor = pressure(FLOOR) * on_it(storeys[level].floor, lines)
    return floor + (pressure(ROOF) + pressure(CEILING)) * roofs + carried + WALL_WEIGHT


def _ends_at(span: Range, y: float) -> bool:
    return min(abs(end - y) for end in span) < WALL / 2 + SAME


def roofed(storeys: list[Storey], level: int) -> BaseGeometry:
    """What a storey's own roof covers, to the walls' outer faces."""
    region = grown(storeys[level].indoors, WALL / 2)
    for storey in storeys[level + 1 : level + 2]:
        region -= grown(storey.floor, WALL / 2)
    return grown(grown(region, -WALL), WALL)
