"""How far apart oriented boxes are, by the separating axis theorem."""

import numpy as np

from .arrays import Floats, Indices
from .boxes import Boxes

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
