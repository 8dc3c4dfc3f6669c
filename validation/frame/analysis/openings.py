"""Tells the framed openings of floors and roofs from bays that only have a block across them."""

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, dot, group_sum, marked, matching
from ..geometry.intervals import Intervals
from ..roles import Role
from ..thresholds import SLACK, Limits
from .contacts import exists, near_ends
from .rows import SHORTEST_SPAN
from .structure import Structure

HEADER_PLAY = 0.2  # m between a header's length and the width of its opening
OVER_A_SUPPORT = 0.2  # m past a span's end, where a named header lies on the wall or beam
MOST_OPEN = 0.5  # of one floor, or of the roof; our own, wide enough for a cabin's stairwell
ONE_LEVEL = 0.1  # m between the tops of one floor's joists


def named_headers(structure: Structure) -> Mask:
    return structure.members.say("header") & structure.members.level


def framed(
    structure: Structure, row: Indices, outward: Floats, width: Floats, limits: Limits
) -> Mask:
    """Which empty bays a header crosses, with tails behind it or no room for any."""
    members, rows, contacts = structure.members, structure.rows, structure.contacts
    headers, tailed = _headers(structure, limits)
    hung = contacts[headers[contacts.member] & exists(contacts.middle) & _at_end(structure, limits)]
    bay, contact = matching(rows.member[row], hung.other)
    header, span = hung.member[contact], rows.spans[row[bay]]
    offset = members.boxes.centres[header] - rows.point[row[bay]]
    crosses = np.abs(dot(offset, outward[bay]) - width[bay] / 2) <= HEADER_PLAY / 2
    crosses &= np.abs(members.length[header] - width[bay]) <= HEADER_PLAY
    length = np.where(span.length > 0, span.length, members.length[span.line] - 2 * SHORTEST_SPAN)
    behind = length / 2 - np.abs(dot(offset, members.grain[span.line]))
    play = OVER_A_SUPPORT * ((span.length > 0) & named_headers(structure)[header])
    real = (behind >= -play) & (tailed[header] | (behind <= limits.max_gap + SLACK))
    opening = marked(bay[crosses & real], len(row))
    return opening & ~_mostly_open(structure, row, width * opening)


def closing(structure: Structure, member: Indices, beyond: Indices, limits: Limits) -> Mask:
    """Which members close an opening's far side, and so look across it at its header."""
    members, contacts = structure.members, structure.contacts
    tailed = _headers(structure, limits)[1]
    a, b = contacts.member, contacts.other
    tailed |= structure.mark(a[tailed[b] & members.parallel(a, b)])  # the tails meet one ply
    return (
        (beyond >= 0)
        & tailed[beyond]
        & (named_headers(structure)[beyond] | members.are(Role.RIM)[member])
        & members.parallel(member, beyond)
        & (np.abs(members.length[member] - members.length[beyond]) <= HEADER_PLAY)
    )


def _headers(structure: Structure, limits: Limits) -> tuple[Mask, Mask]:
    """The members that may be headers, and those of them that have tails."""
    members, contacts, joints = structure.members, structure.contacts, structure.supports.joints
    carries_tails = structure.mark(
        joints.carrier[(structure.joists | structure.rafters)[joints.member]]
    )
    headers = named_headers(structure) | carries_tails
    # A tail may have any name, or be as short as blocking.
    a, b = contacts.member, contacts.other
    butts = exists(contacts.middle) & ~_at_end(structure, limits)
    butts &= ~members.upright[b] & ~members.parallel(a, b)
    return headers, carries_tails | headers & structure.mark(a[butts])


def _at_end(structure: Structure, limits: Limits) -> Mask:
    contacts = structure.contacts
    length = structure.members.length[contacts.member]
    return np.logical_or(*near_ends(contacts.middle, length, limits.hanger_reach))


def _mostly_open(structure: Structure, row: Indices, opening: Floats) -> Mask:
    """Whether each row's floor or roof is more opening than not, given the openings' widths."""
    members, rows = structure.members, structure.rows
    sloped = structure.rafters[rows.member]
    top = np.where(sloped, 0, members.top[rows.member])
    levels, level = Intervals(sloped.astype(int), top, top).merged(ONE_LEVEL)
    length = np.where(rows.span > 0, rows.span, members.length[rows.member])
    beside = np.where(np.isfinite(rows.next_distance), rows.next_distance, 0).sum(axis=1)
    # An opening with a neighbour close by is in `beside` already.
    near = np.isclose(rows.next_distance[row], opening[:, None]).any(axis=1)
    beside += group_sum(row, opening * ~near, len(level))
    open_area = group_sum(level[row], length[row] * opening, len(levels))
    return (open_area > MOST_OPEN * group_sum(level, length * beside, len(levels)))[level[row]]
