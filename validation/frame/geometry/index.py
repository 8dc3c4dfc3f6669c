"""The spatial index: which boxes are close enough to be worth an exact test."""

from collections.abc import Iterator

import numpy as np

from ....base.errors import FrameError
from .arrays import PILED, Floats, Indices
from .boxes import Boxes

PAIRS_AT_ONCE = 2**16  # comparing so many costs less than splitting them again
# A house has about ten near pairs a member. Far more means members piled in one place.
MOST_PAIRS, MOST_PAIRS_A_BOX = 2_000_000, 40


def near_pairs(a: Boxes, b: Boxes, margin: float = 0.0) -> tuple[Indices, Indices]:
    """Every (i, j), in order, whose world-aligned bounds come within `margin` of each other."""
    if not (len(a) and len(b)):
        return np.empty(0, int), np.empty(0, int)
    # Two boxes meet if each of the one's six sides is at most the other's opposite side.
    reach = a.reach + margin
    lows = np.vstack([(a.centres - reach).T, -(a.centres + reach).T]).copy()
    highs = np.vstack([(b.centres + b.reach).T, -(b.centres - b.reach).T]).copy()
    found, budget = [np.empty(0, int)], MOST_PAIRS + MOST_PAIRS_A_BOX * len(a)
    for i, j in _at_most(lows, np.arange(len(a)), highs, np.arange(len(b))):
        found.append(i * len(b) + j)
        if (budget := budget - len(i)) < 0:
            raise FrameError(PILED)
    return np.divmod(np.sort(np.concatenate(found)), len(b))


def _at_most(
    lows: Floats, i: Indices, highs: Floats, j: Indices
) -> Iterator[tuple[Indices, Indices]]:
    """The labels of the pairs of columns where no low is above its high, as by a k-d tree."""
    least = lows.min(axis=1)
    reached = np.flatnonzero((least[:, None] <= highs).all(axis=0))
    highs, j = highs.take(reached, axis=1), j[reached]
    if len(i) == 1 or len(i) * len(j) <= PAIRS_AT_ONCE:
        meet = (lows[:, :, None] <= highs[:, None]).all(axis=0)
        row, column = np.divmod(np.flatnonzero(meet), max(len(j), 1))
        yield i[row], j[column]
        return
    middle = len(i) // 2
    order = lows[(lows.max(axis=1) - least).argmax()].argpartition(middle)
    for half in (order[:middle], order[middle:]):
        yield from _at_most(lows.take(half, axis=1), i[half], highs, j)
