"""Oriented boxes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from .arrays import Floats, Table, dot

# Blender's `bound_box` order.
CORNER_SIGNS = np.array(list(product((-1.0, 1.0), repeat=3)))[[0, 1, 3, 2, 4, 5, 7, 6]]
# The corners of the faces -X, +X, -Y, +Y, -Z and +Z, wound outward on a right-handed box.
FACES = np.array(
    [(0, 1, 2, 3), (4, 7, 6, 5), (0, 4, 5, 1), (3, 2, 6, 7), (0, 3, 7, 4), (1, 5, 6, 2)]
)


@dataclass(frozen=True, eq=False)
class Boxes(Table):
    centres: Floats  # (n, 3)
    axes: Floats  # (n, 3, 3), one unit axis a row
    half: Floats  # (n, 3), the half size along each axis

    @classmethod
    def around(cls, points: Floats, axes: Floats) -> "Boxes":
        """The tightest box with the given axes around each row of points."""
        origin = points[:, :1]
        local = (points - origin) @ axes.transpose(0, 2, 1)
        local = local.swapaxes(0, 1).copy()  # NumPy reduces the outermost axis far more quickly
        low, high = local.min(axis=0), local.max(axis=0)
        centres = origin[:, 0] + np.einsum("nk,nkj->nj", (low + high) / 2, axes)
        return cls(centres, axes, (high - low) / 2)

    @classmethod
    def upright(cls, centres: Floats, half: Floats | tuple[float, float, float]) -> "Boxes":
        """Boxes along the world's axes."""
        axes = np.tile(np.eye(3), (len(centres), 1, 1))
        return cls(centres, axes, np.broadcast_to(half, centres.shape))

    @cached_property
    def reach(self) -> Floats:
        """Half sizes along the world's axes."""
        return np.einsum("nk,nkj->nj", self.half, np.abs(self.axes))

    def right_handed(self) -> "Boxes":
        axes = self.axes.copy()
        axes[np.linalg.det(axes) < 0, 2] *= -1
        return Boxes(self.centres, axes, self.half)

    def corners(self) -> Floats:
        return self.centres[:, None] + (CORNER_SIGNS * self.half[:, None]) @ self.axes

    def at(self, along: Floats) -> Floats:
        """The points on each box's first axis, `along` it from the centre."""
        return self.centres + self.axes[:, 0] * along[:, None]

    def along(self, points: Floats) -> Floats:
        """How far along each box's first axis its point lies."""
        return dot(points - self.centres, self.axes[:, 0])

    def distance(self, points: Floats) -> Floats:
        local = np.einsum("nkj,nj->nk", self.axes, points - self.centres)
        return np.linalg.norm(np.maximum(np.abs(local) - self.half, 0), axis=1)
