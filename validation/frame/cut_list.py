"""The timber in a frame, by section and length."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from .frame import Frame
from .lumber import WIDEST_TIMBER

INCH = 0.0254  # m
# The nominal inches of each dressed size in mm. A timber of 8 in or more is dressed less.
NOMINAL = {
    19: 1,
    38: 2,
    64: 3,
    89: 4,
    140: 6,
    184: 8,
    191: 8,
    235: 10,
    241: 10,
    286: 12,
    292: 12,
    337: 14,
}


@dataclass(frozen=True)
class Cut:
    section: str
    length: str
    count: int
    volume: float  # m³, of them all


def cut_list(frame: Frame, imperial: bool = False) -> list[Cut]:
    """Lengths are to the millimetre, or to an eighth of an inch. A slab is no timber."""
    sides = np.sort(2 * frame.boxes.half, axis=1)
    counts: Counter[tuple[str, str]] = Counter()
    volumes: dict[tuple[str, str], float] = {}
    for thin, wide, long in sorted(sides[sides[:, 1] <= WIDEST_TIMBER].round(4).tolist()):
        key = section_text(thin, wide, imperial), length_text(long, imperial)
        counts[key] += 1
        volumes[key] = volumes.get(key, 0) + thin * wide * long
    return [Cut(*key, count, volumes[key]) for key, count in counts.items()]


def section_text(thin: float, wide: float, imperial: bool) -> str:
    if not imperial:
        return f"{thin * 1000:.0f} × {wide * 1000:.0f} mm"
    nominal = [
        next((inches for mm, inches in NOMINAL.items() if abs(side * 1000 - mm) <= 1), None)
        for side in (thin, wide)
    ]
    return "{}×{}".format(*nominal) if all(nominal) else f"{_inches(thin)} × {_inches(wide)} in"


def length_text(metres: float, imperial: bool) -> str:
    if not imperial:
        return f"{metres:.3f} m"
    feet, eighths = divmod(round(metres / INCH * 8), 96)
    return f"{feet} ft {_inches(eighths * INCH / 8)} in"


def volume_text(volume: float, imperial: bool) -> str:
    return f"{volume / (12 * INCH) ** 3:,.1f} ft³" if imperial else f"{volume:,.2f} m³"


def _inches(metres: float) -> str:
    whole, eighths = divmod(round(metres / INCH * 8), 8)
    return " ".join(
        [str(whole)] * bool(whole or not eighths) + [str(Fraction(eighths, 8))] * bool(eighths)
    )
