"""Finds the stretches of wall plates that lack a stud."""

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, dot, group_best, group_max, matching
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..geometry.intervals import Intervals
from ..lumber import THICKNESS
from ..roles import SLOPED, STUDS, Role
from ..thresholds import SLACK, Limits
from .bays import Gaps
from .contacts import exists
from .structure import Structure

STOREY = 3.0  # m, for a plate with no stud to tell its wall's height
GABLE_FOOT = 1.0  # m; a rafter that comes this close above a plate makes its wall a gable
INTO_A_WALL = 0.3  # m; less is the head of a pier, or the foot of a post above
STUD_WALL = 2  # studs on a plate that does not lie flat


def wall_gaps(structure: Structure, limits: Limits) -> Gaps:
    members, contacts = structure.members, structure.contacts
    stacked = contacts[exists(contacts.under) & ~contacts.in_top | _notched(structure)]
    upper, lower = stacked.member, stacked.other
    studs = members.are(*STUDS)
    studs_below = np.bincount(upper[studs[lower]], minlength=len(members))
    studs_above = np.bincount(lower[studs[upper]], minlength=len(members))

    studded = (
        members.are(Role.PLATE)
        & members.level
        & (np.maximum(studs_below, studs_above) >= STUD_WALL)
    )
    plates = (members.flat_plates | studded) & ~structure.window_sills
    floor = members.are(Role.JOIST, Role.RIM, Role.BEAM, Role.SILL, Role.FOUNDATION, Role.NONE)
    on_floor = structure.mark(upper[floor[lower]]) | members.grounded
    sole = (on_floor | (studs_above > 0) | members.say("sole", "bottom")) & (studs_below == 0)
    sole &= plates & ~members.say("top")
    plates &= ~_under_gables(structure, sole, limits) & ~(sole & _runners(structure, upper, lower))

    # What stands on each sole plate, and what stands under every other plate.
    from_above, from_below = (plates & sole)[lower], (plates & ~sole)[upper]
    seated = structure.supports.joints[(plates & sole)[structure.supports.joints.carrier]]
    pierced = contacts[plates[contacts.member] & _runs_through(structure, sole)]
    plate = np.r_[lower[from_above], seated.carrier, upper[from_below], pierced.member]
    filler = np.r_[upper[from_above], seated.member, lower[from_below], pierced.other]
    height = group_max(plate[studs[filler]], members.length[filler[studs[filler]]], len(members))
    framed, header = _headers_in_wall(
        structure, plates, sole, np.where(height > 0, height, STOREY), limits
    )
    return _uncovered(
        structure, np.flatnonzero(plates), np.r_[plate, framed], np.r_[filler, header], limits
    )


def _notched(structure: Structure) -> Mask:
    """Contacts where an upright runs up through the plate that it carries."""
    members, contacts = structure.members, structure.contacts
    a, b = contacts.member, contacts.other
    reaches_down = members.boxes.centres[b, 2] < members.bottom[a]
    return exists(contacts.under) & members.upright[b] & ~members.upright[a] & reaches_down


def _runs_through(structure: Structure, sole: Mask) -> Mask:
    """Contacts where an upright passes through a plate and on into that plate's wall."""
    members, contacts = structure.members, structure.contacts
    a, b = contacts.member, contacts.other
    beyond = np.where(
        sole[a], members.top[b] - members.top[a], members.bottom[a] - members.bottom[b]
    )
    return members.upright[b] & contacts.in_top & exists(contacts.through) & (beyond > INTO_A_WALL)


def _in_plane(
    structure: Structure, plates: Indices, reach: Floats, among: Mask, aside: float
) -> tuple[Indices, Indices]:
    """Pairs of a plate and a member in its wall's plane, up to `reach` above it (or below)."""
    members, others = structure.members, np.flatnonzero(among)
    boxes = members.boxes[plates]
    lift = reach[:, None] * (0, 0, 0.5)
    walls = Boxes.upright(boxes.centres + lift, boxes.reach + np.abs(lift) + (aside, aside, 0))
    i, j = near_pairs(walls, members.boxes[others])
    plate, other = plates[i], others[j]
    offset = dot(members.boxes.centres[other] - members.boxes.centres[plate], members.across[plate])
    in_plane = np.abs(offset) <= (members.width[plate] + members.width[other]) / 2 + aside
    keep = in_plane & members.parallel_in_plan(plate, other)
    return plate[keep], other[keep]


def _under_gables(structure: Structure, sole: Mask, limits: Limits) -> Mask:
    plates = np.flatnonzero(sole)
    reach = np.full(len(plates), GABLE_FOOT)
    plate, rafter = _in_plane(structure, plates, reach, structure.rafters, limits.rafter_cover)
    members = structure.members
    # A lower roof beside the wall, such as a wing's, is not its gable.
    over = (
        np.abs(members.boxes[plate].along(members.boxes.centres[rafter]))
        < members.length[plate] / 2
    )
    joints = structure.supports.joints
    plated = structure.mark(joints.carrier[members.flat_plates[joints.member]])
    walled = structure.mark(joints.carrier[(plated & members.are(*STUDS))[joints.member]])
    return structure.mark(plate[over]) & ~walled


def _runners(structure: Structure, upper: Indices, lower: Indices) -> Mask:
    """Members on which only the roof's props stand, as under a ridge beam's posts."""
    members, contacts = structure.members, structure.contacts
    roof = members.are(Role.RIDGE, Role.PURLIN, *SLOPED)
    props = structure.mark(contacts.member[roof[contacts.other]]) & ~members.are(*STUDS, *SLOPED)
    standing = ~members.level[upper]
    return structure.mark(lower[standing & props[upper]]) & ~structure.mark(
        lower[standing & ~props[upper] & ~roof[upper]]
    )


def _headers_in_wall(
    structure: Structure, plates: Mask, sole: Mask, height: Floats, limits: Limits
) -> tuple[Indices, Indices]:
    members, rows = structure.members, np.flatnonzero(plates)
    on_uprights = structure.mark(
        structure.contacts.member[members.upright[structure.contacts.other]]
    )
    headers = (members.are(Role.HEADER) | members.girders) & members.level & on_uprights
    return _in_plane(structure, rows, np.where(sole, height, -height)[rows], headers, SLACK)


def _uncovered(
    structure: Structure, plates: Indices, plate: Indices, filler: Indices, limits: Limits
) -> Gaps:
    members = structure.members
    half = members.length[plate] / 2
    start, end = _extent(structure, plate, filler)
    # On centre: a stud counts as its centre line, and a wider member as a row of studs.
    inset = np.minimum(THICKNESS, end - start) / 2
    covers = Intervals(
        plate, np.clip(start + inset, -half, half), np.clip(end - inset, -half, half)
    )
    ends = np.r_[-members.length[plates], members.length[plates]] / 2
    merged, union = Intervals.joined([covers, Intervals(np.tile(plates, 2), ends, ends)]).merged()
    spaces, before = merged.between()
    wide = spaces.length > limits.max_gap + SLACK
    spaces, before = spaces[wide], before[wide]

    borders = np.full((len(spaces), 2), -1)
    for side, nearness in enumerate((covers.end, -covers.start)):
        gap, cover = matching(before + side, union[: len(covers)])
        best = group_best(gap, nearness[cover].round(4))
        borders[gap[best], side] = filler[cover[best]]
    return Gaps(spaces.line, borders, spaces.length, members.boxes[spaces.line].at(spaces.middle))


def _extent(structure: Structure, plate: Indices, filler: Indices) -> tuple[Floats, Floats]:
    """Where along its plate each filler lies: where they touch, or else its whole length."""
    members, contacts = structure.members, structure.contacts
    middle = members.boxes[plate].along(members.boxes.centres[filler])
    start, end = middle - members.length[filler] / 2, middle + members.length[filler] / 2
    count = len(members)
    pair, contact = matching(plate * count + filler, contacts.member * count + contacts.other)
    start[pair], end[pair] = contacts.touch[contact].T
    return start, end
