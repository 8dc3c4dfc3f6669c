"""What each member may bear: the NDS design values for its species and size, in kPa."""

from dataclasses import dataclass

import numpy as np

from .. import lumber
from ..geometry.arrays import Floats, Mask, Table

KPA = lumber.PSI / 1000
THINNEST_TIMBER = 0.125  # m; thinner wood is graded as dimension lumber
BEAM_SHAPE = 0.052  # m; a timber that is deeper than wide by more is graded as a beam
# NDS Supplement, table 4A, by the wide face of a 2x4 to a 2x14.
FACES = np.array(list(lumber.SIZE_FACTORS)) * lumber.INCH
SIZE_FACTORS = list(lumber.SIZE_FACTORS.values())
SIZE_FACTORS_4X = (1.5, 1.3, 1.3, 1.2, 1.1, 1.0)
SIZE_FACTORS_IN_COMPRESSION = (1.15, 1.1, 1.05, 1.0, 1.0, 0.9)
FLAT_USE_FACTORS = (1.1, 1.15, 1.15, 1.2, 1.2, 1.2)


@dataclass(frozen=True, eq=False)
class DesignValues(Table):
    """Before the factor for a load's duration."""

    bending: Floats  # (n, 2): as it bends sideways, and in its depth
    tension: Floats
    compression: Floats
    shear: Floats
    elasticity: Floats
    least_elasticity: Floats


def design_values(sides: Floats, repetitive: Mask, species: lumber.Species) -> DesignValues:
    """`repetitive` members share their load through sheathing or nails (NDS 4.3.9)."""
    width, depth = sides
    thin, wide = np.minimum(width, depth), np.maximum(width, depth)
    plies = np.rint(thin / lumber.THICKNESS)
    built_up = (
        (np.abs(thin - plies * lumber.THICKNESS) < 0.002) & (plies <= 4) & (wide > thin + 0.02)
    )
    timber = (thin >= THINNEST_TIMBER) & ~built_up
    grade = np.where(timber, np.where(wide > thin + BEAM_SHAPE, 1, 2), 0)

    def value(name: str) -> Floats:
        return np.array([getattr(each, name) for each in lumber.grades(species)])[grade] * KPA

    def factor(table: tuple[float, ...] | list[float]) -> Floats:
        return np.where(timber, 1, np.interp(wide, FACES, table))

    size = np.where((thin > 0.085) & ~built_up, factor(SIZE_FACTORS_4X), factor(SIZE_FACTORS))
    size = size * np.where(timber, np.minimum(0.305 / wide, 1) ** (1 / 9), 1)
    shared = ~timber & (repetitive | built_up & (plies >= 3))
    on_edge = value("bending") * size * np.where(shared, lumber.REPETITIVE_MEMBER_FACTOR, 1)
    flat = on_edge * np.where(wide > thin + 0.005, factor(FLAT_USE_FACTORS), 1)
    return DesignValues(
        np.where((depth >= width)[:, None], np.c_[flat, on_edge], np.c_[on_edge, flat]),
        value("tension") * factor(SIZE_FACTORS),
        value("compression") * factor(SIZE_FACTORS_IN_COMPRESSION),
        value("shear"),
        value("elasticity"),
        value("least_elasticity"),
    )
