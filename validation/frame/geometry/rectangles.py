"""Rectangles along X and Y, which bound an area far more quickly than polygons measure it."""

import numpy as np

from .arrays import Floats

GRID = 2e-3  # m; sides lie on it, so that rectangles share them
SQUARE = 1e-4  # m from a point to the corner of its bounds
MOST_CELLS, MOST_HALVINGS = 250_000, 8


def most_bare_share(shapes: Floats, covers: Floats) -> float:
    """No more of the shapes' union than this lies outside the covers, in plan.

    Each row of either is the points of one convex shape.
    """
    within, around = _inner_and_outer(shapes)
    least, bare = _areas([within, around, _inner_and_outer(covers)[0]], MOST_HALVINGS)
    return bare / least if bare < least else 1.0


def _areas(layers: list[Floats], halvings: int) -> tuple[float, float]:
    """The least that the shapes take up, and the most of it that is bare."""
    xs, ys = lines = [np.unique(np.concatenate(layers, axis=2)[:, axis]) for axis in (0, 1)]
    if len(xs) * len(ys) > MOST_CELLS:  # as in a town, where each house's lines cross all others
        if not halvings:
            return 0.0, np.inf
        axis = int(len(ys) > len(xs))
        middle, least, bare = lines[axis][len(lines[axis]) // 2], 0.0, 0.0
        for side in ((-np.inf, middle), (middle, np.inf)):
            if bare < np.inf:
                its = _areas([_clipped(layer, axis, *side) for layer in layers], halvings - 1)
                least, bare = least + its[0], bare + its[1]
        return least, bare
    surely, perhaps, covered = (_cells(layer, xs, ys) for layer in layers)
    areas = np.diff(xs)[:, None] * np.diff(ys)
    return float(areas.sum(where=surely)), float(areas.sum(where=perhaps & ~covered))


def _clipped(rectangles: Floats, axis: int, low: float, high: float) -> Floats:
    inside = rectangles.copy()
    inside[:, axis] = inside[:, axis].clip(low, high)
    return inside[:, :, inside[0, axis] < inside[1, axis]]


def _inner_and_outer(shapes: Floats) -> tuple[Floats, Floats]:
    """Rectangles within the square shapes, and around all, as (low or high, x or y, shape)."""
    points = shapes[:, :, :2].T.copy()
    low, high = points.min(axis=1), points.max(axis=1)
    x, y = np.abs(points - np.array([low, high])[:, :, None]).swapaxes(0, 1) < SQUARE
    square = (x[:, None] & y).any(axis=2).all(axis=(0, 1))
    inner = np.array([np.ceil((low + 2 * SQUARE) / GRID), np.floor((high - 2 * SQUARE) / GRID)])
    outer = np.array([np.floor((low - SQUARE) / GRID), np.ceil((high + SQUARE) / GRID)])
    return inner[:, :, square & (inner[0] < inner[1]).all(axis=0)], outer


def _cells(rectangles: Floats, xs: Floats, ys: Floats) -> Floats:
    """Which cells between these lines are in any rectangle."""
    x, y = xs.searchsorted(rectangles[:, 0]), ys.searchsorted(rectangles[:, 1])
    steps = np.zeros((len(xs), len(ys)), np.int32)
    np.add.at(steps, (x, y), 1)
    np.add.at(steps, (x, y[::-1]), -1)
    return steps.cumsum(axis=0, out=steps).cumsum(axis=1, out=steps)[:-1, :-1] > 0
