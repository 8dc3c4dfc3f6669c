"""A depth-buffered rasteriser for flat convex quadrilaterals."""

import numpy as np

from ..validation.frame.geometry.arrays import Floats, Indices, counting

DEPTH_STEPS = 2**30


def nearest_quads(quads: Floats, size: int) -> Indices:
    """For each pixel the nearest of the (n, 4, 3) quads, given as x, y and depth; -1 for none."""
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    top = np.clip(np.ceil(quads[:, :, 1].min(axis=1) - 0.5), 0, size).astype(int)
    bottom = np.clip(np.ceil(quads[:, :, 1].max(axis=1) - 0.5), 0, size).astype(int)
    quad, step = counting(np.where(np.abs(normals[:, 2]) > 1e-6, bottom - top, 0))
    row = top[quad] + step
    left, right = _crossings(quads[quad], row + 0.5, size)

    # Depth is linear over a quad. Packed above the quad's number, the least value wins the pixel.
    low, scale = quads[:, :, 2].min(), DEPTH_STEPS / (np.ptp(quads[:, :, 2]) + 1e-12)
    slope = -normals[quad, :2] / normals[quad, 2:] * scale
    corner = quads[quad, 0]
    start = (corner[:, 2] - low) * scale + slope[:, 0] * (left + 0.5 - corner[:, 0])
    start += slope[:, 1] * (row + 0.5 - corner[:, 1])
    run, step = counting(right - left)
    packed = (start[run] + slope[run, 0] * step).astype(np.int64) * len(quads) + quad[run]
    empty = np.iinfo(np.int64).max
    buffer = np.full(size * size, empty)
    np.minimum.at(buffer, (row * size + left)[run] + step, packed)
    return np.where(buffer == empty, -1, buffer % len(quads)).reshape(size, size)


def _crossings(quads: Floats, y: Floats, size: int) -> tuple[Indices, Indices]:
    """The first pixel of each row inside its quad, and the first after it."""
    (x0, y0), (x1, y1) = quads[:, :, :2].T, np.roll(quads, 1, axis=1)[:, :, :2].T
    crosses = (y0 <= y) != (y1 <= y)
    x = x0 + (y - y0) * (x1 - x0) / np.where(crosses, y1 - y0, 1)
    ends = np.where(crosses, x, np.inf).min(axis=0), np.where(crosses, x, -np.inf).max(axis=0)
    left, right = (np.clip(np.ceil(end - 0.5), 0, size).astype(int) for end in ends)
    return left, np.maximum(left, right)
