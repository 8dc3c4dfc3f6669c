"""Exact questions about pairs of oriented boxes, by the separating axis theorem."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .arrays import Floats, Indices, Mask
from .boxes import Boxes

AXES_AT_ONCE = 15 * 1024  # few enough to stay in the cache
PARALLEL = 1e-6  # sine
OWN_AXES = np.eye(3)[:, :, None]


def sweeps(a: Boxes, i: Indices, b: Boxes, j: Indices) -> Iterator[tuple[Indices, "Sweep"]]:
    """Small sweeps of the pairs a[i], b[j], each with its rows. There is one even of no pairs."""
    if not len(i):
        yield i, Sweep(a[i], b[j])
    square = _along_the_axes(a)[i] & _along_the_axes(b)[j]
    for is_square, axes in ((True, 3), (False, 15)):
        rows = np.flatnonzero(square == is_square)
        for first in range(0, len(rows), AXES_AT_ONCE // axes):
            part = rows[first : first + AXES_AT_ONCE // axes]
            yield part, Sweep(a[i[part]], b[j[part]], is_square)


def _along_the_axes(boxes: Boxes) -> Mask:
    return np.einsum("nkj->n", np.abs(boxes.axes)) < 3 + PARALLEL


class Sweep:
    """Box b as seen from box a, for each row of both, along their 15 separating axes.

    Most of a house's boxes are `square` to each other, and then three of those are enough.
    """

    def __init__(self, a: Boxes, b: Boxes, square: bool = False) -> None:
        # Everything is in a's frame, with the pair as the last dimension.
        edges = np.ascontiguousarray((b.axes @ a.axes.transpose(0, 2, 1)).transpose(2, 1, 0))
        offset = np.einsum("pkj,pj->kp", a.axes, b.centres - a.centres, order="C")
        normals = OWN_AXES if square else _separating_axes(edges)

        def seen(vectors: Floats) -> Floats:
            return vectors if square else np.einsum("kap,kp->ap", normals, vectors)

        self.a, self._normals, self._offset = a, normals, seen(offset)
        self._radius = sum(np.abs(seen(edges[:, j])) * b.half[:, j] for j in range(3))

    def gap(self) -> Floats:
        """The widest separation on any axis; negative where the boxes overlap."""
        own = np.einsum("kap,kp->ap", np.abs(self._normals), self.a.half.T.copy())
        return (np.abs(self._offset) - self._radius - own).max(axis=0)

    def stretch(self, half_width: Floats, bottom: Floats, top: Floats) -> tuple[Floats, Floats]:
        """Slides a rectangle along a's first axis, without end: from where to where it meets b.

        The rectangle spans ±`half_width` on a's second axis and `bottom` to `top` on its third.
        Where it never meets b, the start is after the end.
        """
        middle, lean, half, per_width, per_height = self._slabs
        middle = middle - lean * ((bottom + top) / 2)
        half = half + per_width * half_width
        half += per_height * ((top - bottom) / 2)
        return (middle - half).max(axis=0), (middle + half).min(axis=0)

    @cached_property
    def _slabs(self) -> tuple[Floats, ...]:
        """On each axis, where along a's first axis b lies, and how a rectangle changes that."""
        along, across, up = self._normals
        rate = 1 / np.where(np.abs(along) < 1e-12, 1e-12, along)
        lean = up * rate
        half = self._radius * np.abs(rate)
        return self._offset * rate, lean, half, np.abs(across * rate), np.abs(lean)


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


def gaps(boxes: Boxes, i: Indices, j: Indices) -> Floats:
    """How far apart each pair is; negative where they overlap."""
    found = np.empty(len(i))
    for rows, sweep in sweeps(boxes, i, boxes, j):
        found[rows] = sweep.gap()
    return found
