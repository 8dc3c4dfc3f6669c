"""Which boxes lie close together, by a spatial index, and exactly how far apart they are."""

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


AXES_AT_ONCE = 15 * 1024  # few enough to stay in the cache
PARALLEL = 1e-6  # sine
OWN_AXES = np.eye(3)[:, :, None]


def gaps(boxes: Boxes, i: Indices, j: Indices) -> Floats:
    """Each pair's widest separation on any axis; negative where they overlap."""
    found = np.empty(len(i))
    # Most of a house's boxes are square to each other, and then three of the 15 axes are enough.
    aligned = np.einsum("nkj->n", np.abs(boxes.axes)) < 3 + PARALLEL
    for square, axes in ((True, 3), (False, 15)):
        rows = np.flatnonzero((aligned[i] & aligned[j]) == square)
        for first in range(0, len(rows), AXES_AT_ONCE // axes):
            part = rows[first : first + AXES_AT_ONCE // axes]
            found[part] = _gap(boxes[i[part]], boxes[j[part]], square)
    return found


def _gap(a: Boxes, b: Boxes, square: bool) -> Floats:
    """Everything is in a's frame, with the pair as the last dimension."""
    edges = np.ascontiguousarray((b.axes @ a.axes.transpose(0, 2, 1)).transpose(2, 1, 0))
    offset = np.einsum("pkj,pj->kp", a.axes, b.centres - a.centres, order="C")
    normals = OWN_AXES if square else _separating_axes(edges)

    def seen(vectors: Floats) -> Floats:
        return vectors if square else np.einsum("kap,kp->ap", normals, vectors)

    radius = sum(np.abs(seen(edges[:, j])) * b.half[:, j] for j in range(3))
    own = np.einsum("kap,kp->ap", np.abs(normals), a.half.T.copy())
    return (np.abs(seen(offset)) - radius - own).max(axis=0)


def _separating_axes(edges: Floats) -> Floats:
    """The normals of each box's faces, and of each pair of their edges."""
    x, y, z = edges
    one, zero = np.broadcast_to(OWN_AXES, edges.shape), np.zeros_like(x)
    normals = np.concatenate([one, edges, [zero, -z, y], [z, zero, -x], [-y, x, zero]], axis=1)
    lengths = np.sqrt(np.einsum("kap,kap->ap", normals, normals))
    parallel = lengths < PARALLEL  # such edges give no axis; any other will do
    normals[0][parallel] = lengths[parallel] = 1.0
    normals /= lengths
    return normals
