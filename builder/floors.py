"""Sills and beams on posts, and the joists of floors and ceilings."""

from itertools import pairwise

from ..validation.frame.lumber import FLOOR
from .house import Range
from .layout import Layout
from .measures import GIRDER, PLY, WALL, around, avoiding, divided, inset, without
from .sizing import WALL_WEIGHT, beam_span
from .timbers import Timbers

WIDEST_BAY = 2.44  # m between posts


def frame_foundation(timbers: Timbers, layout: Layout) -> None:
    block, lines = layout.block, layout.profile.lines
    top = block.floor - layout.sections.joist
    girder, post = (top - GIRDER, top), (0, top - GIRDER)

    for line in lines:
        outside = line in (lines[0], lines[-1])
        run = block.along if outside else layout.indoors
        timbers.box("Sill" if outside else "CenterBeam", run, around(line, WALL), girder)
        load = layout.deck_load(line, FLOOR)
        if layout.is_wall(line):
            load += layout.wall_load(line, 0) + WALL_WEIGHT
        fixed = layout.posts(line)
        ends = [end for end in inset(run, WALL / 2) if all(abs(end - s) > 2 * WALL for s in fixed)]
        for along in divided([*fixed, *ends], _bay(load)):
            timbers.box("Post", around(along, WALL), around(line, WALL), post)

    for along, end in zip(inset(block.along, WALL / 2), layout.ends, strict=True):
        if end.walled:
            timbers.box("Sill", around(along, WALL), inset(block.across, WALL), girder)
            load = layout.wall_load(None, 0) + WALL_WEIGHT
            for across in divided((lines[0], lines[-1]), _bay(load))[1:-1]:
                timbers.box("Post", around(along, WALL), around(across, WALL), post)


def _bay(load: float) -> float:
    return min(WIDEST_BAY, beam_span(WALL, GIRDER, load, FLOOR))


def frame_deck(timbers: Timbers, layout: Layout, kind: str, up: Range, storey: int) -> None:
    """The deck that a storey stands on; the one past the last storey is the attic's."""
    along, across = layout.block.along, layout.across(storey - 1)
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
    centres = avoiding(layout.stations, sorted({round(s, 6) for t in inner for s in posts_at(t)}))
    for (_, start), (end, _) in pairwise(bearings):
        for centre in centres[1:-1]:
            timbers.box(kind, around(centre), (start, end), up)
    for centre, its in zip((centres[0], centres[-1]), layout.ends, strict=True):
        if its.walled:
            timbers.box("Rim", around(centre), inset(across, PLY), up)
        else:
            for bay in pairwise([across[0] + PLY, *inner, across[1] - PLY]):
                timbers.box(kind, around(centre), bay, up)
