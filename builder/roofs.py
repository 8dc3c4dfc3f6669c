"""A roof's plates, ridges and purlins, its rafters and ties, and its gable ends.

Roofs that meet have one pitch, so in plan every hip and valley runs at 45°.
"""

import math
from itertools import pairwise

from ..validation.frame.lumber import CEILING, DEPTHS, table_span
from .house import Block, Range
from .joins import Finish
from .layout import Layout
from .measures import (
    PLY,
    WALL,
    WALL_HEIGHT,
    around,
    avoiding,
    inset,
    is_among,
    middle,
    size,
    stations,
    without,
)
from .profile import LONGEST_RAFTER, Slope
from .sizing import beam_depth, next_depth, pressure, roof_loading
from .timbers import Timbers
from .walls import across_ridge, along_ridge, frame_wall, spread


def frame_plates(timbers: Timbers, layout: Layout) -> None:
    """The rafters stand on plates on top of the joists, which so tie their feet together."""
    block, lines = layout.block, layout.lines(layout.block.storeys)
    for line in (lines[0], lines[-1]):
        place = along_ridge(timbers, line)
        if block.roof == "shed" and line == lines[0]:
            up = layout.attic, layout.plate + layout.slopes[0].bearing(line)
            frame_wall(place, block.along, up, layout.stations)
        else:
            place("TopPlate", block.along, (layout.attic, layout.plate))
    if block.roof == "saltbox":
        seat = layout.plate + layout.slopes[1].seat
        along_ridge(timbers, layout.profile.lines[-1])("TopPlate", block.along, (seat - PLY, seat))


def ridge_width(layout: Layout) -> float:
    return WALL if layout.profile.ridge_beam and layout.storeys else PLY


def ridge_height(layout: Layout) -> Range:
    slope, rafter, width = layout.slopes[-1], layout.sections.rafter, ridge_width(layout)
    top = layout.plate + slope.centre(slope.run - width / 2, rafter) + rafter / 2
    as_a_beam = [_beam_depth(layout), *_depths_for_valleys(layout)] if width > PLY else []
    return top - max([next_depth(rafter), *as_a_beam]), top


def frame_ridge(timbers: Timbers, layout: Layout) -> None:
    if (line := layout.profile.ridge) is None:
        return
    run = _ridge_end(layout, 0), _ridge_end(layout, 1)
    if ridge_width(layout) > PLY:
        _beam_on_posts(timbers, layout, "Ridge", line, run, ridge_height(layout))
    else:
        timbers.box("Ridge", run, around(line), ridge_height(layout))


def frame_purlins(timbers: Timbers, layout: Layout) -> None:
    depth = max(_beam_depth(layout), next_depth(layout.sections.rafter))
    for line in (*layout.profile.knees, *layout.profile.purlins):
        top = layout.plate + max(s.bearing(line) for s in layout.slopes if s.covers(line))
        _beam_on_posts(timbers, layout, "Purlin", line, layout.block.along, (top - depth, top))


def attic_post(timbers: Timbers, layout: Layout, along: float, line: float, top: float) -> None:
    """It stands between the joists, over the post of the storey below."""
    foot = layout.floor(layout.storeys[-1]) + WALL_HEIGHT
    timbers.box("Post", around(along, WALL), around(line, WALL), (foot, top))


def _beam_on_posts(
    timbers: Timbers, layout: Layout, kind: str, line: float, run: Range, up: Range
) -> None:
    timbers.box(kind, run, around(line, WALL), up)
    for along in layout.roof_posts(line):
        attic_post(timbers, layout, along, line, up[0])


def _ridge_end(layout: Layout, side: int) -> float:
    end = layout.ends[side]
    if end.finish is Finish.HIP:
        return inset(layout.ridge, -WALL / 2)[side]
    if end.finish is Finish.VALLEY and end.against:  # it runs on to the post under that ridge
        return around(middle(end.against.across), WALL)[1 - side]
    return layout.block.along[side]


def _beam_depth(layout: Layout) -> float:
    loading = roof_loading(layout.block.pitch)
    load = pressure(loading) * min(layout.block.span / 2, LONGEST_RAFTER)
    return beam_depth(WALL, max(map(size, pairwise(layout.bents))), load, loading) or DEPTHS[-1]


def _depths_for_valleys(layout: Layout) -> list[float]:
    """Over the main block, a wing's ridge carries its own jacks and the heads of both valleys."""
    loading, run, depths = roof_loading(layout.block.pitch), layout.block.span / 2, []
    for end in layout.ends:
        if end.finish is Finish.VALLEY and end.against:
            main = end.against.span / 2
            span = main + 1.5 * WALL
            from_valleys = run * main / 2 * (run + 1.5 * WALL) * (main - run) / span
            moment = pressure(loading) * (from_valleys + run**2 / 2 * span / 7.8)
            depths.append(beam_depth(WALL, span, 8 * moment / span**2, loading) or DEPTHS[-1])
    return depths


SHORTEST_JACK = 0.15  # m in plan
VALLEY_TAIL = 0.1  # m in from the wall
HOUSING = 0.03  # m that a hip or valley is let into the ridge


def frame_rafters(timbers: Timbers, layout: Layout) -> None:
    depth, cheek = layout.sections.rafter, _cheek(layout)
    for slope in layout.slopes:
        wings = [wing for wing in layout.wings if _joins(wing, slope)]
        dormers = [inset(each.run, -PLY) for each in layout.dormers_on(slope)]
        for along in avoiding(_stations(layout), [middle(wing.across) for wing in wings]):
            if any(low < along < high for low, high in dormers):
                continue
            foot, head = full = -slope.tail, rafter_head(layout, slope)
            for end, inside in zip(layout.ends, _from_ends(layout.block.along, along), strict=True):
                if end.finish is Finish.HIP:
                    head = min(head, inside - cheek)
                elif end.finish is Finish.VALLEY:
                    foot = max(foot, cheek - inside)
            for wing in wings:
                foot = max(foot, min(_from_ends(wing.across, along)) + cheek)
            if head - foot >= SHORTEST_JACK:
                start, stop = (
                    (along, slope.foot + slope.inward * d, layout.plate + slope.centre(d, depth))
                    for d in (foot, head)
                )
                is_jack = head < full[1] or foot > 0
                timbers.sloped("JackRafter" if is_jack else "Rafter", start, stop, PLY, depth)


def frame_hips_and_valleys(timbers: Timbers, layout: Layout) -> None:
    run, slope = layout.block.span / 2, layout.slopes[0]
    for wall, inward, end in zip(layout.block.along, (1, -1), layout.ends, strict=True):
        if end.finish is Finish.HIP:
            _diagonals(timbers, layout, "Hip", wall, inward, -slope.tail)
            _hip_end(timbers, layout, wall, inward)
            for line in layout.profile.hip_props:
                top = layout.plate + slope.underside(run / 2 - WALL / 2) + slope.notch
                attic_post(timbers, layout, wall + inward * run / 2, line, top)
        elif end.finish is Finish.VALLEY:
            _diagonals(timbers, layout, "Valley", wall, -inward, -VALLEY_TAIL)


def _diagonals(
    timbers: Timbers, layout: Layout, kind: str, wall: float, heading: int, foot: float
) -> None:
    """From the two corners of one end up to the ridge, their undersides in the rafters' plane."""
    depth = layout.sections.hip
    for slope in layout.slopes:
        lift = layout.plate + depth / 2 * math.hypot(1, slope.pitch / math.sqrt(2))
        start, stop = (
            (wall + heading * d, slope.foot + slope.inward * d, lift + slope.underside(d))
            for d in (foot, slope.run - WALL / 2 + HOUSING)
        )
        timbers.sloped(kind, start, stop, layout.sections.hip_width, depth)


def _hip_end(timbers: Timbers, layout: Layout, wall: float, inward: int) -> None:
    slope, depth = layout.slopes[0], layout.sections.rafter
    for across in stations(layout.block.across, layout.house.spacing):
        to_hip = min(_from_ends(layout.block.across, across)) - _cheek(layout)
        head = min(to_hip, rafter_head(layout, slope))
        if head + slope.tail >= SHORTEST_JACK:
            start, stop = (
                (wall + inward * d, across, layout.plate + slope.centre(d, depth))
                for d in (-slope.tail, head)
            )
            timbers.sloped("JackRafter", start, stop, PLY, depth)


def _stations(layout: Layout) -> list[float]:
    """A wing's go on over the main block, to where its valleys meet."""
    spacing, own = layout.house.spacing, layout.stations
    beyond = [spacing * (n + 1) for n in range(int(layout.block.span / 2 / spacing))]
    before, after = (beyond * (end.finish is Finish.VALLEY) for end in layout.ends)
    return [*(own[0] - d for d in reversed(before)), *own, *(own[-1] + d for d in after)]


def rafter_head(layout: Layout, slope: Slope) -> float:
    """How far in a common rafter ends: at a ridge's or knee's face, or a shed's upper eave."""
    if layout.profile.ridge is None:
        return slope.run + slope.tail
    return slope.run - (ridge_width(layout) if slope.head == layout.profile.ridge else WALL) / 2


def _cheek(layout: Layout) -> float:
    """Along a jack, from the face of a hip or valley to its centre line."""
    return layout.sections.hip_width / math.sqrt(2)


def _from_ends(run: tuple[float, float], point: float) -> tuple[float, float]:
    return point - run[0], run[1] - point


def _joins(wing: Block, slope: Slope) -> bool:
    return is_among(slope.foot, wing.along)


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


SHORTEST_STUD = 0.2  # m


def frame_gables(timbers: Timbers, layout: Layout) -> None:
    studs = stations(layout.block.across, layout.house.spacing)
    # Under a beam the post just inside the wall stands in for a stud.
    beams = [around(line, WALL) for line in layout.profile.lines if layout.roof_posts(line)]
    for side, along in enumerate(inset(layout.block.along, WALL / 2)):
        if not layout.ends[side].walled:
            continue
        place = across_ridge(timbers, along)
        footings = (
            _plates(layout) if layout.storeys else _a_frame_wall(timbers, layout, side, studs)
        )
        for run, foot, needs_plate in footings:
            if needs_plate:
                place("TopPlate" if layout.storeys else "SolePlate", run, (foot - PLY, foot))
            if layout.ends[side].finish is Finish.HIP:
                continue
            for piece in without(run, beams):
                for centre in (t for t in studs if piece[0] + PLY / 2 <= t <= piece[1] - PLY / 2):
                    if (head := _underside(layout, centre)) - foot >= SHORTEST_STUD:
                        place("GableStud", around(centre), (foot, head))


def _plates(layout: Layout) -> list[tuple[Range, float, bool]]:
    """Each run that studs stand on, its height, and whether it still needs its plate."""
    top, back = layout.profile.top_storey, layout.block.across[1]
    plates = [(inset(top, WALL), layout.plate, True)]
    if top[1] < back:
        plates.append(((top[1], back - WALL), layout.plate + layout.slopes[-1].seat, True))
    return plates


def _a_frame_wall(
    timbers: Timbers, layout: Layout, side: int, studs: list[float]
) -> list[tuple[Range, float, bool]]:
    """A whole wall where there is the height for one, with the door in it."""
    block, run, style = layout.block, layout.a_frame_wall, layout.house.openings
    up, along = (block.floor, block.floor + WALL_HEIGHT), inset(block.along, WALL / 2)[side]
    openings = layout.listed_openings(block.ends[side], 0)
    if style:
        openings = spread([inset(run, PLY)], style, is_front=side == 0, storey=0)
    place, load = across_ridge(timbers, along), layout.wall_load(None, 0)
    built = frame_wall(place, run, up, studs, openings, load=load)
    timbers.note_openings(block.ends[side], along, block.floor, built)
    sides = without(inset(block.across, WALL), [run])
    return [(run, up[1], False), *((piece, layout.plate, True) for piece in sides)]


def _underside(layout: Layout, across: float) -> float:
    if layout.profile.ridge is not None and abs(across - layout.profile.ridge) < PLY:
        return ridge_height(layout)[0]
    slopes = (slope for slope in layout.slopes if slope.covers(across))
    return layout.plate + min(slope.underside(slope.distance(across)) for slope in slopes)
