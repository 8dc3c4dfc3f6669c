"""How far sawn lumber may span: the NDS formulas behind the IRC's span tables."""

from dataclasses import astuple, dataclass

import numpy as np

from .geometry.arrays import Floats
from .geometry.boxes import Boxes

INCH = 0.0254  # m
PSI = 6894.757  # Pa
PSF = 47.88026  # Pa

REPETITIVE_MEMBER_FACTOR = 1.15  # NDS Cr
LONGEST_TABLE_SPAN = 312  # in; the IRC tables stop at 26 ft
# NDS size factor CF in bending, by the section's larger side in inches (2x4 to 2x14).
SIZE_FACTORS = {3.5: 1.5, 5.5: 1.3, 7.25: 1.2, 9.25: 1.1, 11.25: 1.0, 13.25: 0.9}
DEPTHS = (0.089, 0.140, 0.184, 0.235, 0.286)  # m, 2x4 to 2x12
THICKNESS = 0.038  # m
WIDEST_TIMBER = 0.4  # m; anything wider is a sheet or a slab


@dataclass(frozen=True)
class Species:
    """Reference design values of dimension lumber in psi, from the NDS Supplement, table 4A."""

    name: str
    bending: float
    elasticity: float
    # A species that leaves the rest out gets spruce-pine-fir's.
    shear: float = 135
    crushing: float = 425  # across the grain
    compression: float = 1150
    least_elasticity: float = 510_000  # Emin, for buckling
    tension: float = 450


@dataclass(frozen=True)
class Loading:
    """Design loads in psf, as at the head of an IRC span table."""

    live: float
    dead: float
    deflection_ratio: float  # 360 for L/360
    duration_factor: float = 1.0  # NDS CD


DOUGLAS_FIR_LARCH = Species("Douglas fir-larch No. 2", 900, 1_600_000, 180, 625, 1350, 580_000, 575)
SPRUCE_PINE_FIR = Species("Spruce-pine-fir No. 2", 875, 1_400_000, 135, 425, 1150, 510_000, 450)
# Timbers of 5 in and more, from table 4D: beams and stringers, and then posts.
TIMBERS = {
    DOUGLAS_FIR_LARCH: (
        Species("beams", 875, 1_300_000, 170, 625, 600, 470_000, 425),
        Species("posts", 750, 1_300_000, 170, 625, 700, 470_000, 475),
    ),
    SPRUCE_PINE_FIR: (
        Species("beams", 600, 1_000_000, 125, 425, 425, 370_000, 300),
        Species("posts", 500, 1_000_000, 125, 425, 500, 370_000, 325),
    ),
}

FLOOR = Loading(40, 10, 360)
CEILING = Loading(10, 5, 240)
ROOF = Loading(20, 10, 180, duration_factor=1.25)


def grades(species: Species) -> tuple[Species, ...]:
    """As dimension lumber, beams and posts. A value that was changed changes all three alike."""
    stock = next((each for each in TIMBERS if each.name == species.name), SPRUCE_PINE_FIR)
    change = np.divide(astuple(species)[1:], astuple(stock)[1:])
    return species, *(Species(each.name, *astuple(each)[1:] * change) for each in TIMBERS[stock])


def table_span(
    width: Floats | float,
    depth: Floats | float,
    spacing: Floats | float,
    loading: Loading,
    species: Species = DOUGLAS_FIR_LARCH,
) -> Floats:
    """The span that the IRC would tabulate for a section as it stands. All lengths in metres."""
    b, d, s = _inches(width), _inches(depth), _inches(spacing)
    size_factor = np.interp(np.maximum(b, d), list(SIZE_FACTORS), list(SIZE_FACTORS.values()))
    strength = species.bending * size_factor * REPETITIVE_MEMBER_FACTOR * loading.duration_factor
    live, total = loading.live * s / 144, (loading.live + loading.dead) * s / 144  # lb/in
    by_bending = np.sqrt(8 * strength * (b * d**2 / 6) / total)
    stiffness = species.elasticity * b * d**3 / 12
    by_deflection = np.cbrt(384 * stiffness / (5 * live * loading.deflection_ratio))
    return np.minimum(np.rint(np.minimum(by_bending, by_deflection)), LONGEST_TABLE_SPAN) * INCH


def _inches(metres: Floats | float) -> Floats:
    """Takes 38 mm for 1½ in and 406 mm for 16 in, so that metric lumber gets the table's span."""
    inches = np.asarray(metres) / INCH
    quarters = np.rint(inches * 4) / 4
    return np.where((np.abs(inches - quarters) < 0.02) & (quarters > 0), quarters, inches)


def timber_volume(boxes: Boxes) -> float:
    """In m³. What is wider than any timber both ways is a slab or a footing."""
    sides = np.sort(2 * boxes.half, axis=1)
    return float(sides.prod(axis=1)[sides[:, 1] <= WIDEST_TIMBER].sum())
