"""Level members nailed to the sides of a pair of rafters: collars, and an A-frame's loft."""

from itertools import pairwise

from ...validation.frame.lumber import CEILING, DEPTHS, table_span
from ..layout import Layout
from ..measures import PLY, WALL_HEIGHT, around, middle
from ..profile import Slope
from ..timbers import Timbers
from .roof_beams import ridge_width

COLLAR_HEIGHT = 0.72  # of the slope's rise: in its upper third, against uplift
TIE_HEIGHT = 0.2  # over a gambrel's knees no joists tie the rafters, so the collars do
LOFT_HEADROOM = 1.82  # m under the collars


def frame_ties(timbers: Timbers, layout: Layout) -> None:
    if layout.profile.ridge is None or ridge_width(layout) > PLY:
        return
    slope, rafter = layout.slopes[-1], layout.sections.rafter
    share = TIE_HEIGHT if layout.profile.knees else COLLAR_HEIGHT
    depth = (
        _ceiling_depth(layout, 2 * (1 - share) * slope.run) if layout.profile.knees else DEPTHS[0]
    )
    height, joist = slope.centre(share * slope.run, rafter), layout.sections.joist
    if lofted := not layout.storeys and layout.block.storeys > 1:
        height = max(height, WALL_HEIGHT + joist + LOFT_HEADROOM + depth / 2)
    _between(timbers, layout, slope, "Collar", height, depth)
    if lofted:
        _between(timbers, layout, slope, "LoftJoist", WALL_HEIGHT - PLY + joist / 2, joist)


def _ceiling_depth(layout: Layout, span: float) -> float:
    """A gambrel's ties carry its ceiling."""
    spacing = max(b - a for a, b in pairwise(layout.stations))
    return next((d for d in DEPTHS if span <= table_span(PLY, d, spacing, CEILING)), DEPTHS[-1])


def _between(
    timbers: Timbers, layout: Layout, slope: Slope, kind: str, height: float, depth: float
) -> None:
    distance = (height - slope.centre(0, layout.sections.rafter)) / slope.pitch
    across = around(slope.head, 2 * (slope.run - distance))
    # The end pairs stand on the gable's studs.
    for along in layout.stations[1:-1]:
        beside = along + PLY if along <= middle(layout.block.along) + 1e-6 else along - PLY
        timbers.box(kind, around(beside), across, around(layout.plate + height, depth))
