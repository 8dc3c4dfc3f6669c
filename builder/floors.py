"""Sills and beams on posts, and the joists of floors and ceilings."""

from itertools import pairwise

from ..validation.frame.lumber import FLOOR
from .house import Range
from .layout import Layout
from .measures import GIRDER, PLY, WALL, around, avoiding, divided, inset, without
from .sizing import WALL_WEIGHT, beam_span
from .timbers import Timbers

WIDEST_BAY = 2.44  # m between posts
STAIR_WIDTH, STAIR_LENGTH = 0.9, 2.7  # m, of the opening
SHORTEST_TAIL = 0.6  # m


def frame_foundation(timbers: Timbers, layout: Layout) -> None:
    block, lines = layout.block, layout.profile.lines
    if block.slab:
        timbers.box("Foundation", block.along, block.across, (0, block.floor))
        return
    top = block.floor - layout.sections.joist
    girder, post = (top - GIRDER, top), (0, top - GIRDER)

    for line in lines:
        outside = line in (lines[0], lines[-1])
        run = block.along if outside else layout.indoors
        width = around(layout.position(line, 0), WALL)
        timbers.box("Sill" if outside else "CenterBeam", run, width, girder)
        load = layout.deck_load(line, FLOOR)
        if layout.is_wall(line):
            load += layout.wall_load(line, 0) + WALL_WEIGHT
        fixed = layout.posts(line)
        ends = [end for end in inset(run, WALL / 2) if all(abs(end - s) > 2 * WALL for s in fixed)]
        for along in divided([*fixed, *ends], _bay(load)):
            timbers.box("Post", around(along, WALL), width, post)

    for along, end in zip(inset(block.along, WALL / 2), layout.ends, strict=True):
        if end.walled:
            timbers.box("Sill", around(along, WALL), inset(layout.across(0), WALL), girder)
            load = layout.wall_load(None, 0) + WALL_WEIGHT
            for across in divided((layout.position(lines[0], 0), lines[-1]), _bay(load))[1:-1]:
                timbers.box("Post", around(along, WALL), around(across, WALL), post)


def _bay(load: float) -> float:
    return min(WIDEST_BAY, beam_span(WALL, GIRDER, load, FLOOR))


def frame_deck(timbers: Timbers, layout: Layout, kind: str, up: Range, storey: int) -> None:
    """The deck that a storey stands on; the one past the last storey is the attic's."""
    along, across = layout.block.along, (layout.across(storey)[0], layout.across(storey - 1)[1])
    inner = [line for line in layout.profile.lines if across[0] + WALL < line < across[1] - WALL]
    for side in inset(across, PLY / 2):
        timbers.box("Rim", along, around(side), up)

    # Under a bearing wall the joists butt against a rim, which takes its load straight down.
    bearings = [(across[0], across[0] + PLY)]
    for line in inner:
        if storey in layout.storeys and layout.is_wall(line):
            posts = [around(post, WALL) for post in layout.posts(line)]
            for piece in without(inset(along, PLY), posts):
                timbers.box("Rim", piece, around(line), up)
            bearings.append(around(line))
        else:
            bearings.append((line, line))
    bearings.append((across[1] - PLY, across[1]))

    posts_at = layout.posts if storey in layout.storeys else layout.roof_posts
    posts_along = sorted({round(s, 6) for t in inner for s in posts_at(t)})
    centres = avoiding(layout.stations, posts_along)
    bays = [(start, end) for (_, start), (end, _) in pairwise(bearings)]
    has_stair = layout.block.stair is not None and storey in layout.storeys[1:]
    for bay in bays:
        is_cut = has_stair and bay == bays[-1]
        cut = _stairwell(timbers, layout, centres, posts_along, bay, up) if is_cut else []
        # An overhang's joists carry the wall and the roof on their tips.
        width = 2 * PLY if layout.block.overhang and storey == 1 and bay == bays[0] else PLY
        for centre in centres[1:-1]:
            if centre not in cut:
                timbers.box(kind, around(centre, width), bay, up)
    for centre, its in zip((centres[0], centres[-1]), layout.ends, strict=True):
        if its.walled:
            timbers.box("Rim", around(centre), inset(across, PLY), up)
        else:
            for bay in pairwise([across[0] + PLY, *inner, across[1] - PLY]):
                timbers.box(kind, around(centre), bay, up)


def _stairwell(
    timbers: Timbers,
    layout: Layout,
    centres: list[float],
    posts: list[float],
    bay: Range,
    up: Range,
) -> list[float]:
    """Frames the opening, with doubled trimmers and header. Returns the joists that it cuts."""
    assert layout.block.stair is not None
    low, high = around(layout.block.stair, STAIR_WIDTH + PLY)
    first = max(centre for centre in centres if centre <= low)
    last = min(centre for centre in centres if centre >= high)
    cut = [centre for centre in centres if first < centre < last]
    header = min(bay[0] + STAIR_LENGTH, bay[1] - SHORTEST_TAIL)
    # The second ply goes inside the opening, unless a post is there.
    plies = [
        joist - step
        if any(abs(joist + step - p) < (WALL + PLY) / 2 for p in posts)
        else joist + step
        for joist, step in ((first, PLY), (last, -PLY))
    ]
    for centre in plies:
        timbers.box("StairTrimmer", around(centre), bay, up)
    between = inset((max(first, plies[0]), min(last, plies[1])), PLY / 2)
    timbers.box("StairHeader", between, (header, header + 2 * PLY), up)
    for centre in cut:
        if between[0] + PLY / 2 < centre < between[1] - PLY / 2:
            timbers.box("FloorJoist", around(centre), (header + 2 * PLY, bay[1]), up)
    return cut
