"""Finds the rafters whose feet cannot spread, because timber runs across to the other slope."""

from dataclasses import dataclass

import numpy as np

from ...analysis.joints import Kind
from ...analysis.structure import Structure
from ...geometry.arrays import (
    Floats,
    Indices,
    Mask,
    Table,
    components,
    dot,
    group_best,
    group_max,
    matching,
)
from ...geometry.boxes import Boxes
from ...geometry.index import near_pairs
from ...roles import Role
from ...thresholds import SLACK
from ..limits import StrictLimits
from ..slopes import Slopes
from .piles import matching_members
from .trusses import within_truss

SHORT_OF = 0.2  # m; a tie may stop this far from the rafter's centre line, at a wall's inner face


@dataclass(frozen=True, eq=False)
class Ties(Table):
    rafter: Indices
    tie: Indices
    position: Floats  # along the rafter


def find_ties(structure: Structure, slopes: Slopes, limits: StrictLimits) -> Ties:
    """The best tie of each rafter that has one."""
    members = structure.members
    able = members.level & ~members.upright & ~structure.rafters
    line = _lines(structure, able, limits)
    ends, raised, aside, on_valley = _tie_ends(structure, slopes, able, limits)
    fixed = on_valley | _fastened(structure, slopes, ends, line)
    ends, raised, aside, on_valley = ends[fixed], raised[fixed], aside[fixed], on_valley[fixed]

    # The same line must hold a rafter that faces the other way, beyond this one's head.
    rafter, own = ends.rafter, line[ends.tie]
    axis = members.grain[own]
    forward = dot(slopes.uphill[rafter], axis) > 0
    axis = axis * np.where(forward, 1, -1)[:, None]
    behind = -dot(members.boxes[rafter].at(ends.position), axis)
    farthest = group_max(own * 2 + forward, behind, 2 * len(members))
    closed = farthest[own * 2 + ~forward] > dot(slopes.head[rafter], axis)
    good = closed & ~on_valley & (slopes.pitch[rafter] >= limits.least_tied_pitch - SLACK)
    # A tie at a seat bends no rafter; of those, the one at the highest seat takes the thrust.
    score = ends.position.round(1) - 100 * raised.round(2) - aside.round(3) / 100
    return ends[good][group_best(rafter[good], score[good])]


def _lines(structure: Structure, able: Mask, limits: StrictLimits) -> Indices:
    """A label per member, shared by level pieces that are spliced or stacked in line."""
    members, a, b = structure.members, structure.contacts.member, structure.contacts.other
    joined = able[a] & able[b] & members.parallel(a, b)
    joined[joined] = _spliced(structure, a[joined], b[joined], limits)
    # Joists that hang on both sides of a flush beam are strapped across it.
    joints = structure.supports.joints
    hung = joints[(joints.kind == Kind.HANGS) & structure.joists[joints.member]]
    hung = hung[structure.beams[hung.carrier]]
    points = Boxes.upright(hung.points(members), (0, 0, 0))
    i, j = near_pairs(points, points, SHORT_OF)
    aside = dot(points.centres[i] - points.centres[j], members.across[hung.member[i]])
    c, d = hung.member[i], hung.member[j]
    across = (hung.carrier[i] == hung.carrier[j]) & (np.abs(aside) < SHORT_OF / 2)
    across &= members.parallel(c, d)
    return components(len(members), np.r_[a[joined], c[across]], np.r_[b[joined], d[across]])


def _spliced(structure: Structure, a: Indices, b: Indices, limits: StrictLimits) -> Mask:
    """Whether parallel pieces that touch are lapped, or else butted over a support."""
    members = structure.members
    along, half = members.boxes[a].along(members.boxes.centres[b]), members.length / 2
    start, end = np.maximum(along - half[b], -half[a]), np.minimum(along + half[b], half[a])
    spliced = end - start >= limits.tie_lap - SLACK
    butts = np.flatnonzero(~spliced)
    away = structure.supports.distance(a[butts], (start + end)[butts] / 2)
    # A wall is under the whole of its plate, between the studs too.
    reach = np.where(members.flat_plates[a[butts]], limits.max_gap / 2, limits.hanger_reach)
    spliced[butts] = away <= reach + SLACK
    return spliced


def _tie_ends(
    structure: Structure, slopes: Slopes, able: Mask, limits: StrictLimits
) -> tuple[Ties, Floats, Floats, Mask]:
    """Level members that pass a rafter near a seat; how far above it and aside they are."""
    members, joints = structure.members, structure.supports.joints
    seats = joints[slopes.pitched[joints.member]]
    seats = seats[~members.are(Role.RIDGE)[seats.carrier] & ~within_truss(structure, seats)]
    # A barge rafter's lowest lookout is its seat.
    lowest = seats.stretch[:, 0] <= structure.supports.first[seats.member] + SLACK
    seats = seats[lowest | ~members.are(Role.LOOKOUT)[seats.carrier]]
    seats = seats[seats.stretch.mean(axis=1) < members.length[seats.member] / 4]
    points, among = seats.points(members), np.flatnonzero(able)
    rise = (slopes.head[seats.member, 2] - points[:, 2]) * limits.tie_height
    on_valley = members.are(Role.VALLEY)[seats.carrier]
    underside = members.depth[seats.member] / 2 / np.maximum(members.run[seats.member], 0.3)
    drop = np.where(on_valley, 3 * limits.headroom, underside + limits.tie_drop)
    reach = limits.max_gap + rise / slopes.pitch[seats.member]
    half = np.stack([reach, reach, (rise + drop) / 2], axis=1)
    zones = Boxes.upright(points + ((rise - drop) / 2)[:, None] * (0, 0, 1), half)
    seat, found = near_pairs(zones, members.boxes[among])
    keep = members.parallel_in_plan(seats.member[seat], among[found])
    seat, tie = seat[keep], among[found[keep]]

    rafter = seats.member[seat]
    raised = np.maximum(members.bottom[tie] - points[seat, 2], 0)
    position = seats.stretch[seat].mean(axis=1) + raised / members.grain[rafter, 2]
    offset = members.boxes[rafter].at(position) - members.boxes.centres[tie]
    aside = np.abs(dot(offset, members.across[tie]))
    passes = np.abs(dot(offset, members.grain[tie])) <= members.length[tie] / 2 + SHORT_OF
    keep = passes & (aside <= limits.max_gap + SLACK)
    return Ties(rafter, tie, position)[keep], raised[keep], aside[keep], on_valley[seat[keep]]


def _fastened(structure: Structure, slopes: Slopes, ends: Ties, line: Indices) -> Mask:
    """Whether each tie's line touches a rafter that faces this way, or the plate of one."""
    members, joints, count = structure.members, structure.supports.joints, len(line)
    a, b = structure.contacts.member, structure.contacts.other
    rafters = np.flatnonzero(slopes.pitched)
    seated = joints[slopes.pitched[joints.member] & members.level[joints.carrier]]
    seated = seated[~members.are(Role.RIDGE)[seated.carrier]]
    # An end wall's plates butt the side wall's, or the plies under them.
    plies = joints[members.flat_plates[joints.carrier]]
    upper, lower = matching_members(seated.carrier, plies.member, count)
    rafter = np.r_[rafters, seated.member, seated.member[upper]]
    holder = np.r_[rafters, seated.carrier, plies.carrier[lower]]
    heading = np.rint(np.arctan2(*slopes.uphill[rafter, :2].T) / np.pi * 8).astype(int) % 16
    once = np.unique(holder * 16 + heading, return_index=True)[1]
    held, contact = matching(holder[once], a)

    def key(rafter: Indices, tie: Indices) -> Indices:
        return line[tie] + count * (dot(slopes.uphill[rafter], members.grain[line[tie]]) > 0)

    return np.isin(key(ends.rafter, ends.tie), key(rafter[once][held], b[contact]))
