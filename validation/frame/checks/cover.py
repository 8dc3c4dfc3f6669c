"""Can the floors, the roof and the walls be sheathed?"""

from collections.abc import Iterator

import numpy as np
import shapely

from ..building.openings import framed
from ..building.outlines import grown
from ..building.storeys import storeys
from ..geometry.arrays import Floats, Indices, Mask, dot, group_sum
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..geometry.intervals import Intervals
from ..lumber import THICKNESS
from ..model.surfaces import Use
from ..structure import Structure
from ..thresholds import SLACK, Limits
from ..verdict import Finding
from .reporting import NOBODY, finding, largest, mark, named, outlined, place

SHORTEST_GAP = 0.7  # m along its members; sheathing spans a shorter one the other way
HEADER_DROP = 1.3  # m from a plate down to the header of an opening in its wall
OUTER_WALL = 0.3  # m from the outline of the walls


def roof_coverage(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """The roof covers what the walls enclose, or with no walls the floor."""
    members, house = structure.members, storeys(structure)
    plan = house.floored if house.walled.is_empty else house.walled
    bare, height = plan - house.roof, members.top.max(initial=0)
    share = 1 - bare.area / plan.area if plan.area else 0.0
    if share < limits.min_roof_coverage:
        message = "There is no floor for a roof to cover."
        if plan.area:
            message = (
                f"The roof covers {share:.0%} of the house, and must cover "
                f"{limits.min_roof_coverage:.0%}. Bare: {largest(members, bare, height)}."
            )
        fix = f"Roof it with rafters at most {limits.widest_spacing * 1000:.0f} mm apart."
        marks = outlined(members, bare, height, "bare")
        yield finding(
            members, NOBODY, share, limits.min_roof_coverage, "share", message, fix, marks
        )


def gap_detection(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """No bay of a floor, a roof or a wall is too wide to sheathe, openings aside."""
    model = structure.model
    if not (model.decked.any() or model.walls.in_a_row.any()):
        message, fix = "There is no row of joists, rafters or studs.", "Frame the house."
        yield finding(structure.members, NOBODY, 0, 1, "rows", message, fix)
    for use, row in ((Use.FLOOR, "joist"), (Use.ROOF, "rafter")):
        yield from _gaps(structure, row, *_wide_bays(structure, use))
    yield from _gaps(structure, "stud", *_wide_studs(structure))


def _gaps(
    structure: Structure, row: str, sides: Indices, width: Floats, ends: Floats
) -> Iterator[Finding]:
    if not len(width):
        return
    members, limits, worst = structure.members, structure.limits, width.round(3).argmax()
    message = (
        f"{named(members, sides.ravel(), 'member', 'leaves|leave')} "
        f"{f'{len(width)} bays' if len(width) > 1 else 'a bay'} too wide to sheathe: "
        f"{width[worst]:.2f} m on centre at {place(members, ends[worst].mean(axis=0))}, where "
        f"{limits.max_gap:g} m is allowed."
    )
    spacing = limits.widest_spacing * 1000
    fix = f"Add {row}s at most {spacing:.0f} mm apart, or frame an opening with a header."
    blamed = sides.ravel()
    if row != "stud" and len(astray := _out_of_plane(structure, sides, ends)):
        message += f" {named(members, astray, row, 'is|are')} too high or low to take sheathing."
        fix, blamed = f"Bring the {row}s' tops into one plane.", np.r_[astray, blamed]
    marks = (mark(members, pair, f"{each:.2f} m") for pair, each in zip(ends, width, strict=True))
    yield finding(members, blamed, width[worst], limits.max_gap, "m", message, fix, marks)


def _out_of_plane(structure: Structure, sides: Indices, ends: Floats) -> Indices:
    """The members that lie in these bays, and run as their sides do."""
    members = structure.members
    bay, other = near_pairs(Boxes.upright(ends.mean(axis=1), (0.15, 0.15, 0.1)), members.boxes)
    alike = np.abs(dot(members.grain[other], members.grain[sides[bay, 0]])) > 0.999
    return np.setdiff1d(other[alike], sides)


def _wide_bays(structure: Structure, use: Use) -> tuple[Indices, Floats, Floats]:
    """Out of doors, two floors or roofs may lie side by side, and a pergola is open."""
    members, surfaces = structure.members, structure.model.surfaces
    wide = (surfaces.share(surfaces.use == use) > 0.5) & ~surfaces.sheathed & ~framed(structure)
    bays, house = surfaces.bays[wide], storeys(structure)
    indoors = shapely.intersects_xy(house.walled, *bays.bounds().mean(axis=2).T)
    in_a_row = surfaces.loaded[wide] & (bays.sloped if use == Use.ROOF else True)
    bays = bays[
        indoors | in_a_row & (bays.height[:, 0] > structure.limits.headroom * (use == Use.ROOF))
    ]
    pairs, pair = np.unique(bays.members, axis=0, return_inverse=True)
    pair = pair.ravel()
    length, count = (
        group_sum(pair, np.diff(bays.cover)[:, 0], len(pairs)),
        np.bincount(pair, minlength=len(pairs)),
    )
    width, *at = (group_sum(pair, each, len(pairs)) / count for each in (bays.width, *bays.at.T))
    ends = np.stack(
        [members.boxes[side].at(each) for side, each in zip(pairs.T, at, strict=True)], axis=1
    )
    long = length > SHORTEST_GAP
    return pairs[long], width[long], ends[long]


def _wide_studs(structure: Structure) -> tuple[Indices, Floats, Floats]:
    """Along whatever caps a row of tall studs. Indoors, a lone wide bay is a doorway."""
    members, model, limits = structure.members, structure.model, structure.limits
    on = model.contacts[model.contacts.seats & members.level[model.contacts.a]]
    tall = model.walls.studs[on.b] & (members.length[on.b] >= limits.headroom)
    caps = np.bincount(on.a[tall], minlength=len(members)) > 1
    caps &= ~model.common
    on = on[caps[on.a]]
    # A post that rises through a plate, and the wall at a corner, hold it as a stud does.
    touch = model.contacts.both_ways()
    touch = touch[caps[touch.a] & members.plumb[touch.b] & (touch.normal[:, 2] > -0.99)]
    line, other = np.r_[on.a, touch.a], np.r_[on.b, touch.b]
    at, reach = np.r_[on.at[:, 0], touch.at[:, 0]], np.r_[on.reach[:, 0], touch.reach[:, 0]]
    held, which = Intervals(line, at - reach, at + reach).merged()
    spaces, before = held.between()
    holder = np.zeros(len(held), int)
    holder[which] = other
    wide = spaces.length + THICKNESS > limits.max_gap + SLACK
    spaces, before = spaces[wide], before[wide]
    ends = np.stack(
        [members.boxes[spaces.line].at(each) for each in (spaces.start, spaces.end)], axis=1
    )

    bare = ~_has_a_header(structure, spaces.line, ends.mean(axis=1))
    outline = (
        grown(shapely.boundary(storeys(structure).walled), OUTER_WALL)
        if storeys(structure).walled
        else shapely.Polygon()
    )
    outer = (
        shapely.intersects_xy(outline, *ends.mean(axis=1)[:, :2].T)
        & model.walls.plates[spaces.line]
    )
    many = (
        np.bincount(
            spaces.line[bare & (spaces.length < limits.neighbourhood)], minlength=len(members)
        )
        > 2
    )
    rows = bare & (outer | many[spaces.line])
    return (
        np.c_[holder[before], holder[before + 1]][rows],
        spaces.length[rows] + THICKNESS,
        ends[rows],
    )


def _has_a_header(structure: Structure, plates: Indices, middles: Floats) -> Mask:
    members = structure.members
    below = Boxes.upright(middles - (0, 0, HEADER_DROP / 2), (0.02, 0.02, HEADER_DROP / 2))
    space, other = near_pairs(below, members.boxes)
    header = members.level[other] & (members.top[other] < members.bottom[plates[space]] + 0.03)
    header &= np.abs((members.grain[other] * members.grain[plates[space]]).sum(axis=1)) > 0.99
    return np.bincount(space[header], minlength=len(plates)) > 0
