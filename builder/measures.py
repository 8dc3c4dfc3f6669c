"""The carpenter's standing dimensions, and ways to divide a length. All in metres."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..validation.frame.lumber import THICKNESS
from .house import Range

PLY = THICKNESS
WALL = 0.14  # 2x6 walls; posts and beams are as thick
WALL_HEIGHT = 2.47  # from the floor to the top of the double plate
GIRDER = 0.235  # the depth of sills and of the beams under the lowest floor
CEILING_JOIST = 0.184
CHORD = 0.14  # the depth of a truss's chords
TOUCHING = 1e-6


def around(centre: float, size: float = PLY) -> Range:
    return centre - size / 2, centre + size / 2


def middle(run: Range) -> float:
    return (run[0] + run[1]) / 2


def size(run: Range) -> float:
    return run[1] - run[0]


def inset(run: Range, by: float) -> Range:
    return run[0] + by, run[1] - by


def shared(a: Range, b: Range) -> Range:
    """Of negative size when they lie apart."""
    return max(a[0], b[0]), min(a[1], b[1])


def is_among(point: float, others: Iterable[float | None]) -> bool:
    return any(other is not None and abs(point - other) < 1e-4 for other in others)


def divided(fixed: Iterable[float], most: float) -> list[float]:
    """The fixed points, and evenly between them enough to be at most `most` apart."""
    ordered = sorted({round(point, 6) for point in fixed})
    points = ordered[:1]
    for first, last in pairwise(ordered):
        count = max(math.ceil((last - first) / most - TOUCHING), 1)
        points += [first + (last - first) * (n + 1) / count for n in range(count)]
    return points


def stations(run: Range, spacing: float) -> list[float]:
    """Centres of a row of plies: one flush with each end, and the odd length shared by the ends."""
    first, last = inset(run, PLY / 2)
    inner = math.ceil((last - first) / spacing - TOUCHING) - 1
    return [first, *(middle(run) + (n - (inner - 1) / 2) * spacing for n in range(inner)), last]


def avoiding(centres: Sequence[float], posts: Sequence[float]) -> list[float]:
    """A ply that would hit a post becomes two, one on each side of it."""
    clear = (WALL + PLY) / 2
    hit = [post for post in posts if any(abs(centre - post) < clear for centre in centres)]
    beside = [post + side * clear for post in hit for side in (-1, 1)]
    return sorted([*beside, *(c for c in centres if all(abs(c - post) >= clear for post in hit))])


def without(run: Range, cuts: Iterable[Range], least: float = WALL) -> list[Range]:
    """What is left of a run, less slivers."""
    pieces, start = [], run[0]
    for low, high in sorted(cuts):
        pieces.append((start, min(low, run[1])))
        start = max(start, high)
    return [piece for piece in (*pieces, (start, run[1])) if size(piece) > least]
