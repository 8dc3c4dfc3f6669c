"""Fink trusses from wall to wall. Those at the ends have studs in place of webs."""

from ..validation.frame.lumber import DEPTHS
from .layout import Layout
from .measures import CHORD, PLY, around, inset, middle, stations
from .profile import Slope
from .roofs import SHORTEST_STUD
from .timbers import Timbers

WEB = DEPTHS[0]


def frame_trusses(timbers: Timbers, layout: Layout) -> None:
    for along in layout.stations:
        up = layout.plate - CHORD, layout.plate
        timbers.box("BottomChord", around(along), layout.block.across, up)
        is_end = along in (layout.stations[0], layout.stations[-1])
        for slope in layout.slopes:
            _half(timbers, layout, slope, along, has_webs=not is_end)
        if is_end:
            _studs(timbers, layout, along)


def _half(timbers: Timbers, layout: Layout, slope: Slope, along: float, has_webs: bool) -> None:
    def on_top_chord(distance: float) -> tuple[float, float, float]:
        height = layout.plate + slope.centre(distance, CHORD)
        return along, slope.foot + slope.inward * distance, height

    heel, apex = on_top_chord(-slope.tail), on_top_chord(slope.run)
    timbers.sloped("TopChord", heel, apex, PLY, CHORD)
    if has_webs:
        third = along, slope.foot + slope.inward * slope.run * 2 / 3, layout.plate - CHORD / 2
        for top in (on_top_chord(slope.run / 2), apex):
            timbers.sloped("Web", third, top, PLY, WEB)


def _studs(timbers: Timbers, layout: Layout, along: float) -> None:
    across, slope = layout.block.across, layout.slopes[0]
    for centre in stations(inset(across, PLY), layout.house.spacing):
        height = slope.underside(slope.run - abs(centre - middle(across)))
        if height >= SHORTEST_STUD:
            timbers.box(
                "GableStud",
                around(along),
                around(centre, WEB),
                (layout.plate, layout.plate + height),
            )
