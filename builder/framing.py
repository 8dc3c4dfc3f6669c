"""Frames a house from the ground up, a phase at a time."""

from collections.abc import Iterator

from .dormers import check_dormer, frame_dormers
from .floors import frame_deck, frame_foundation
from .house import Block, House, ImpossibleHouse, require
from .joins import POST_CLEARANCE, Finish, find_ends, wings_of
from .layout import Layout, choose_sections
from .measures import WALL_HEIGHT, size
from .porches import frame_porch
from .profile import EAVE_DROP, profile_of
from .roofs import (
    frame_gables,
    frame_hips_and_valleys,
    frame_plates,
    frame_purlins,
    frame_rafters,
    frame_ridge,
    frame_ties,
)
from .sizing import STUD_CAPACITY
from .timbers import Timber, Timbers
from .trusses import frame_trusses
from .walls import frame_storey

ROOF_PARTS = (
    frame_plates,
    frame_ridge,
    frame_purlins,
    frame_hips_and_valleys,
    frame_rafters,
    frame_ties,
    frame_gables,
    frame_dormers,
)


def frame_house(house: House) -> list[Timber]:
    return frame_layouts(lay_out(house)).all


def frame_layouts(layouts: list[Layout]) -> Timbers:
    timbers = Timbers()

    def blocks(phase: str) -> Iterator[Layout]:
        timbers.phase = phase
        for layout in layouts:
            timbers.ridge = layout.block.ridge
            yield layout

    for layout in blocks("foundation"):
        frame_foundation(timbers, layout)
    for storey in range(max(block.storeys for block in layouts[0].house.blocks)):
        for layout in blocks(f"floor {storey + 1}"):
            if storey in (0, *layout.storeys) and not layout.block.slab:
                up = layout.floor(storey) - layout.sections.joist, layout.floor(storey)
                frame_deck(timbers, layout, "FloorJoist", up, storey)
        for layout in blocks(f"walls of storey {storey + 1}"):
            if storey in layout.storeys:
                frame_storey(
                    timbers, layout, [each for each in layouts if each is not layout], storey
                )
    for layout in blocks("ceilings"):
        if layout.storeys and not layout.block.trusses:
            up = layout.floor(layout.storeys[-1]) + WALL_HEIGHT, layout.attic
            kind = "LoftJoist" if layout.has_loft else "CeilingJoist"
            frame_deck(timbers, layout, kind, up, len(layout.storeys))
    for layout in blocks("roof"):
        for frame_part in [frame_trusses] if layout.block.trusses else ROOF_PARTS:
            frame_part(timbers, layout)
    for layout in blocks("porches"):
        for porch in layout.block.porches:
            frame_porch(timbers, layout, porch)
    return timbers


TALLEST_POST = 6.8  # m; the NDS allows 50 times its thickness


def lay_out(house: House) -> list[Layout]:
    """Raises `ImpossibleHouse`, with the reason, for a house that cannot be framed."""
    ends = find_ends(house.blocks)
    wings = {block: wings_of(block, ends) for block in house.blocks}
    profiles = {
        block: profile_of(
            block,
            house.spacing,
            has_valleys=bool(wings[block]) or Finish.VALLEY in (end.finish for end in ends[block]),
        )
        for block in house.blocks
    }
    sections = choose_sections(profiles, ends, house.spacing)
    layouts = {
        block: Layout(house, block, profiles[block], ends[block], wings[block], sections)
        for block in house.blocks
    }
    for layout in layouts.values():
        _check_roof(layout, layouts)
        _check_walls(layout)
    return list(layouts.values())


def _check_roof(layout: Layout, layouts: dict[Block, Layout]) -> None:
    block = layout.block
    if block.roof == "a-frame":
        require("The number of an A-frame's storeys", block.storeys, (1, 2), "")
        lowest = WALL_HEIGHT * block.storeys + 0.9 * block.pitch / block.storeys  # a door's width
        require("The height of this A-frame's roof", layout.rise, (lowest, TALLEST_POST + 2.4))
    else:
        require("The rise of a roof", layout.rise, (0.4, TALLEST_POST))
    for slope in layout.slopes:
        for dormer in layout.dormers_on(slope):
            check_dormer(layout, slope, dormer)
    if size(layout.ridge) < POST_CLEARANCE:
        raise ImpossibleHouse("The hips leave no ridge. Make the block longer than it is wide.")
    for end in layout.ends:
        if end.finish is not Finish.VALLEY and end.against and end.against.ridge != block.ridge:
            eave = layouts[end.against].plate - EAVE_DROP - 0.1
            if layout.plate + layout.rise + 2 * layout.sections.rafter > eave:
                raise ImpossibleHouse(
                    "A low wing's ridge hits the eave above it. Make it narrower or less steep."
                )


def _check_walls(layout: Layout) -> None:
    load = max(layout.wall_load(line, 0) for line in layout.profile.lines if layout.is_wall(line))
    if load * layout.house.spacing > STUD_CAPACITY:
        raise ImpossibleHouse(
            "The lowest studs would crush their plates. Space them at 0.406 m, or make the block "
            "narrower or lower."
        )
