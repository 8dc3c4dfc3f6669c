"""A growing list of named timbers, and the frame that they make."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.boxes import Boxes
from ..validation.frame.lumber import THICKNESS

Range = tuple[float, float]
Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Timber:
    name: str
    centre: Triple
    size: Triple
    rotation: Triple  # radians about X, Y and Z; at most one is not zero


class Timbers:
    """Takes coordinates across the ridge, along it and up, and stores the world's."""

    def __init__(self, ridge_along_x: bool) -> None:
        self.all: list[Timber] = []
        self._swapped = ridge_along_x
        self._counts: Counter[str] = Counter()

    def add(self, kind: str, across: Range, along: Range, up: Range, slope: float = 0.0) -> None:
        """A timber that fills three ranges, then is tilted about its middle to rise across."""
        self._counts[kind] += 1
        x, y = (along, across) if self._swapped else (across, along)
        self.all.append(
            Timber(
                f"{kind}_{self._counts[kind]:02d}",
                (sum(x) / 2, sum(y) / 2, sum(up) / 2),
                (x[1] - x[0], y[1] - y[0], up[1] - up[0]),
                (slope, 0.0, 0.0) if self._swapped else (0.0, -slope, 0.0),
            )
        )


def around(centre: float, size: float = THICKNESS) -> Range:
    return centre - size / 2, centre + size / 2


def spaced(first: float, last: float, most: float) -> list[float]:
    """Evenly from first to last, at most `most` apart."""
    return list(np.linspace(first, last, max(math.ceil((last - first) / most - 1e-9), 1) + 1))


def as_frame(timbers: list[Timber]) -> Frame:
    rotation = np.array([timber.rotation for timber in timbers])
    # Rodrigues' formula: with one angle, the Euler triple is also the rotation vector.
    angle = np.linalg.norm(rotation, axis=1)[:, None, None]
    turn = np.cross(rotation[:, None], np.eye(3)) / np.maximum(angle, 1e-12)
    axes = np.eye(3) + np.sin(angle) * turn + (1 - np.cos(angle)) * turn @ turn
    centres, sizes = (
        np.array([getattr(timber, field) for timber in timbers]) for field in ("centre", "size")
    )
    return Frame(tuple(timber.name for timber in timbers), Boxes(centres, axes, sizes / 2))
