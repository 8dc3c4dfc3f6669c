"""Says and shows where a shape in plan lies."""

from collections.abc import Iterator

import numpy as np
import shapely

from ..building.outlines import Shape, patches
from ..model.members import Members
from ..verdict import Mark
from .reporting import mark, place


def largest(members: Members, shape: Shape, height: float) -> str:
    """As in `12.0 m² around (1.00, 2.00, 0.60)`."""
    patch = patches(shape)[0]
    x, y = patch.representative_point().coords[0]
    return f"{patch.area:.1f} m² around {place(members, np.array([x, y, height]))}"


def outlined(members: Members, shape: Shape, height: float, word: str) -> Iterator[Mark]:
    for patch in patches(shape):
        if patch.area > shape.area / 20:
            ring = shapely.get_coordinates(patch.exterior.simplify(0.02))
            points = np.c_[ring, np.full(len(ring), height)]
            yield mark(members, points, f"{patch.area:.1f} m² {word}")
