"""The paper's numbers (arXiv 2603.24866), and ours where it gives none. Lengths are in metres."""

from dataclasses import dataclass, fields

from ..settings import values_of
from ..thresholds import Limits

WIDTHS = (0.038, 0.089, 0.140)  # m, published; the depths are `lumber.DEPTHS`
SPACINGS = (0.406, 0.610)  # m on centre, published


@dataclass(frozen=True)
class PaperLimits(Limits):
    ground: float = 0.1
    contact: float = 0.05
    min_roof_coverage: float = 0.7
    end_share: float = 0.2  # of a stud's or rafter's length
    bare_share: float = 0.2  # of the footprint's cells
    cell: float = 1.0
    rafter_cover: float = 0.3
    width_tolerance: float = 0.01
    depth_tolerance: float = 0.02
    line_load: float = 1900.0  # N/m
    elasticity: float = 12.0  # GPa
    deflection_ratio: float = 360.0
    raised_sill: float = 1.0  # a sill above this height is judged
    support_reach: float = 1.5
    support_spacing: float = 3.0
    table_spacing: float = 0.406  # ours: the column of the IRC's tables


_INHERITED = {each.name for each in fields(Limits)}
# What these tests read. The rest of `Limits` has no effect on them, and is no setting.
_READ = (
    *("ground", "contact", "species", "floor", "roof", "span_tolerance", "deflection_tolerance"),
    *("spacing_tolerance", "rafter_cover", "min_roof_coverage", "min_stability"),
    *(each.name for each in fields(PaperLimits) if each.name not in _INHERITED),
)
SETTINGS = tuple(
    name
    for name in values_of(PaperLimits())
    if name.partition(".")[0] in _READ and name != "species.tension"
)
