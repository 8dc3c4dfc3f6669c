"""How freely each member in compression can buckle, and what its ends press on."""

import numpy as np

from ...analysis.contacts import extent
from ...analysis.joints import GROUND, Kind
from ...analysis.seats import shared_area
from ...analysis.structure import Structure
from ...geometry.arrays import Floats, Mask, components, dot, group_max, group_min, group_sum
from ...geometry.index import near_pairs
from ...geometry.intervals import Intervals
from ...lumber import INCH, PSI, Species
from ...roles import STUDS, Role
from ...thresholds import SLACK
from ..limits import StrictLimits
from .bearings import Bearings
from .paths import Links
from .takedown import totals


def slenderness_of(
    structure: Structure, struts: Mask, bearings: Bearings, limits: StrictLimits
) -> Floats:
    """Free length over thickness. Sheathing keeps a rafter, or a stud in a wall, in its plane."""
    members, spans = structure.members, bearings.spans
    studs = np.flatnonzero(members.are(*STUDS))
    i, j = near_pairs(members.boxes[studs], members.boxes[studs], limits.max_gap)
    in_wall = structure.mark(studs[i[i != j]])
    thin, wide = np.sort([members.width, members.depth], axis=0)
    free = np.where(members.upright, _free_height(structure, bearings.links), members.length)
    as_beam = group_max(spans.line, spans.length, len(members), empty=0) / members.depth
    return np.where(struts, free / np.where(in_wall, wide, thin), as_beam)


def upright_slenderness(structure: Structure, links: Links, limits: StrictLimits) -> Floats:
    """The least that each upright's can be: a wall or a ply beside it braces it the thin way."""
    members, contacts = structure.members, structure.contacts
    uprights, studs = np.flatnonzero(members.upright), np.flatnonzero(members.are(*STUDS))
    i, j = near_pairs(members.boxes[uprights], members.boxes[studs], limits.max_gap)
    a, b = contacts.member, contacts.other
    plies = members.upright[b] & (extent(contacts.touch) > members.length[a] / 2)
    braced = structure.mark(np.r_[uprights[i[uprights[i] != studs[j]]], a[plies]])
    thin, wide = np.sort([members.width, members.depth], axis=0)
    return members.upright * _free_height(structure, links) / np.where(braced, wide, thin)


def _free_height(structure: Structure, links: Links) -> Floats:
    """Uprights that stand on each other are one column, braced where a floor touches it."""
    members, contacts = structure.members, structure.contacts
    count = len(members)
    stacked = members.upright[links.member] & members.upright[links.carrier]
    stacked &= links.carrier != GROUND
    column = components(count, links.member[stacked], links.carrier[stacked])
    floors = members.are(Role.JOIST, Role.RIM) | structure.beams
    braces = contacts[members.upright[contacts.member] & floors[contacts.other]]
    foot, head = group_min(column, members.bottom, count), group_max(column, members.top, count)
    line = np.r_[column[braces.member], column, column]
    held = np.r_[members.boxes.centres[braces.other, 2], foot[column], head[column]]
    held = np.clip(held, foot[line], head[line])
    free = Intervals(line, held, held).merged()[0].between()[0]
    height = group_max(free.line, free.length, count, empty=0)[column]
    # A squash block lies within the floor that braces it, and cannot bow with the post on it.
    a, b = braces.member, braces.other
    within = (members.bottom[b] <= members.bottom[a] + SLACK) & (
        members.top[a] <= members.top[b] + SLACK
    )
    return np.where(structure.mark(a[within]), members.length, height)


def end_crushing(structure: Structure, links: Links, forces: Floats, species: Species) -> Floats:
    """For each upright, the worse of its ends: the stress on the area that bears, over the NDS's.

    `forces` has a row for each link and a column for each combination of loads.
    """
    members, count = structure.members, len(structure.members)
    ends = members.upright[links.member] | members.upright[links.carrier]
    rows = np.flatnonzero(ends & (links.carrier != GROUND))
    a, b = links.member[rows], links.carrier[rows]
    at_head = ~members.upright[a]
    upright, other = np.where(at_head, (b, a), (a, b))
    section = members.width[upright] * members.depth[upright]
    # What is hung or nailed on the side shares no area in plan, and is given the whole section.
    bears = structure.supports.all[structure.supports.all.kind == Kind.BEARS]
    seated = np.isin(a * (count + 1) + b, bears.member * (count + 1) + bears.carrier)
    seated &= (members.level | members.upright)[other]
    area = np.where(seated, np.minimum(shared_area(members, a, b), section), section)

    boxes, grain = members.boxes[upright], members.grain[other]
    length = 2 * (np.abs(dot(boxes.axes[:, 1:], grain[:, None])) * boxes.half[:, 1:]).sum(axis=1)
    from_end = (members.length[other] - length) / 2
    from_end -= np.abs(members.boxes[other].along(boxes.centres))
    spreads = (length < 6 * INCH - SLACK) & (from_end >= 3 * INCH)
    factor = np.where(spreads, 1 + 0.375 * INCH / np.maximum(length, INCH / 2), 1)  # NDS 3.10.4
    stone = members.are(Role.FOUNDATION)
    end_grain = members.upright[other] | stone[other]
    stress = PSI * np.where(end_grain, species.compression, species.crushing * factor)

    end, timber = upright * 2 + at_head, ~stone[upright]
    pressed = totals(end, forces[rows] * (timber / stress)[:, None], 2 * count).max(axis=1)
    whole = (members.width * members.depth).repeat(2)
    bearing = np.minimum(group_sum(end, area, 2 * count), whole)
    return (pressed / np.maximum(bearing, SLACK**2)).reshape(-1, 2).max(axis=1)
