"""Dormers. Each has its front on the wall's plate, and a trimmer under each cheek."""

import math

from ..validation.frame.lumber import DEPTHS
from .house import Dormer, Opening, Range, require
from .layout import Layout
from .measures import PLY, WALL, around, divided, inset, middle, size, stations
from .profile import Slope
from .roofs import SHORTEST_JACK, SHORTEST_STUD, rafter_head
from .timbers import Timbers
from .walls import along_ridge, frame_wall

HEIGHT = 1.5  # m, of its front wall
TAIL = 0.2  # m
RAFTER = DEPTHS[0]  # of a gable dormer
CHEEK = DEPTHS[0]  # the width of its plate
TRIMMER = 3 * PLY
WINDOW, SILL, WINDOW_BAY = 1.0, 0.5, 2.0  # m
LEAST_PITCH = 0.2


def shed_slope(slope: Slope) -> Slope:
    """From the dormer's front up to the ridge."""
    return Slope(slope.foot, slope.head, HEIGHT, slope.pitch - HEIGHT / slope.run, TAIL)


def gable_slopes(slope: Slope, dormer: Dormer) -> list[Slope]:
    """These run along the house's ridge, at the house's pitch."""
    return [Slope(cheek, middle(dormer.run), HEIGHT, slope.pitch, TAIL) for cheek in dormer.run]


def cheek_length(layout: Layout, slope: Slope) -> float:
    """In from the wall, to where the tops of a gable dormer's eave and of the roof meet."""
    deeper = (layout.rafter - RAFTER) * math.hypot(1, slope.pitch)
    return (HEIGHT - deeper) / slope.pitch


def check_dormer(layout: Layout, slope: Slope, dormer: Dormer) -> None:
    require("The run of a roof with dormers", slope.run, (2.7, 4.3))
    if dormer.roof == "shed":
        require("A shed dormer's pitch", shed_slope(slope).pitch, (LEAST_PITCH, 1), "")
    else:
        depth = cheek_length(layout, slope) + size(dormer.run) / 2
        require("A gable dormer's depth", depth, (2, slope.run - 0.5))


def frame_dormers(timbers: Timbers, layout: Layout) -> None:
    for slope in layout.slopes:
        for dormer in layout.dormers_on(slope):
            _front(timbers, layout, slope, dormer)
            (_shed if dormer.roof == "shed" else _gable)(timbers, layout, slope, dormer)


def _front(timbers: Timbers, layout: Layout, slope: Slope, dormer: Dormer) -> None:
    line, run = slope.foot + slope.inward * WALL / 2, dormer.run
    bays = divided(run, size(run) / max(size(run) // WINDOW_BAY, 1))
    windows = [Opening(at + (bays[1] - bays[0]) / 2, WINDOW, SILL) for at in bays[:-1]]
    up, studs = (layout.plate, layout.plate + HEIGHT), stations(run, layout.house.spacing)
    load = layout.wall_load(None, layout.block.storeys)
    built = frame_wall(along_ridge(timbers, line), run, up, studs, windows, load=load)
    timbers.note_openings(dormer.face, line, layout.plate, built)


def _rafter(
    timbers: Timbers,
    layout: Layout,
    slope: Slope,
    kind: str,
    along: float,
    reach: Range,
    width: float = PLY,
) -> None:
    if size(reach) >= SHORTEST_JACK:
        foot, head = (
            (along, slope.foot + slope.inward * d, layout.plate + slope.centre(d, layout.rafter))
            for d in reach
        )
        timbers.sloped(kind, foot, head, width, layout.rafter)


def _cheek_studs(
    timbers: Timbers, layout: Layout, slope: Slope, along: float, length: float, top: Slope | None
) -> None:
    """They stand on the trimmer, up to the dormer's outer rafter or else to a level plate."""
    for d in divided((WALL, length), layout.house.spacing)[1:]:
        foot = slope.top(d, layout.rafter)
        head = top.underside(d) if top else HEIGHT - PLY
        if head - foot >= SHORTEST_STUD:
            up = layout.plate + foot, layout.plate + head
            timbers.box("CheekStud", around(along), around(slope.foot + slope.inward * d), up)


def _shed(timbers: Timbers, layout: Layout, slope: Slope, dormer: Dormer) -> None:
    own, head = shed_slope(slope), rafter_head(layout, slope)
    for along in stations(dormer.run, layout.house.spacing):
        _rafter(timbers, layout, own, "DormerRafter", along, (-own.tail, head))
    for along in inset(dormer.run, -PLY / 2):
        _rafter(timbers, layout, slope, "Rafter", along, (-slope.tail, head))
    for along in inset(dormer.run, PLY / 2):
        _rafter(timbers, layout, slope, "TrimmerRafter", along, (WALL, head))
        _cheek_studs(timbers, layout, slope, along, head, own)


def _gable(timbers: Timbers, layout: Layout, slope: Slope, dormer: Dormer) -> None:
    """A header between the trimmers carries its ridge and valleys, and the rafters above."""
    plate, run, half = layout.plate, dormer.run, size(dormer.run) / 2
    cheek, head = cheek_length(layout, slope), rafter_head(layout, slope)
    back, centre = cheek + half, middle(run)

    def across(near: float, far: float) -> Range:
        low, high = sorted(slope.foot + slope.inward * d for d in (near, far))
        return low, high

    def point(along: float, distance: float, height: float) -> tuple[float, float, float]:
        return along, slope.foot + slope.inward * distance, plate + height

    peak = slope.top(back, layout.rafter)
    depth = layout.sections.hip
    header = plate + peak - depth, plate + peak
    timbers.box("DormerHeader", inset(run, TRIMMER / 2), across(back, back + 2 * PLY), header)
    ridge = plate + peak - PLY - DEPTHS[2], plate + peak - PLY
    timbers.box("DormerRidge", around(centre, 2 * PLY), across(0, back), ridge)
    timbers.box("Post", around(centre, 2 * PLY), across(0, WALL), (plate + HEIGHT, ridge[0]))
    for own, edge in zip(gable_slopes(slope, dormer), run, strict=True):
        _rafter(timbers, layout, slope, "TrimmerRafter", edge, (-slope.tail, head), TRIMMER)
        _cheek_studs(timbers, layout, slope, edge + own.inward * PLY / 2, cheek, None)
        wall = around(edge + own.inward * CHEEK / 2, CHEEK)
        timbers.box("TopPlate", wall, across(WALL, cheek), (plate + HEIGHT - PLY, plate + HEIGHT))
        sunk = layout.rafter / 2 * math.hypot(1, slope.pitch / math.sqrt(2))
        foot, top = (
            point(edge + own.inward * t, cheek + t, slope.top(cheek + t, layout.rafter) - sunk)
            for t in (0, half - PLY)
        )
        timbers.sloped("Valley", foot, top, PLY, layout.rafter)
        for d in divided((PLY / 2, back), layout.house.spacing):
            start = d - cheek + PLY if d > cheek - WALL else -own.tail
            if half - PLY - start >= SHORTEST_JACK:
                foot, top = (
                    point(edge + own.inward * t, d, own.centre(t, RAFTER))
                    for t in (start, half - PLY)
                )
                timbers.sloped("DormerRafter", foot, top, PLY, RAFTER)
    for along in divided(run, layout.house.spacing)[1:-1]:
        valley = back - abs(along - centre)
        _rafter(timbers, layout, slope, "JackRafter", along, (valley + PLY, back))
        _rafter(timbers, layout, slope, "JackRafter", along, (back + 2 * PLY, head))
