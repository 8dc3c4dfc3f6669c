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


class Openings:
    def __init__(self, structure: Structure, limits: Limits) -> None:
        self._structure, self._limits = structure, limits
        members, contacts, joints = structure.members, structure.contacts, structure.supports.joints
        a, b = contacts.member, contacts.other
        carries_tails = structure.mark(
            joints.carrier[(structure.joists | structure.rafters)[joints.member]]
        )
        self._named = named_headers(structure)
        headers = self._named | carries_tails
        at_end = np.logical_or(*near_ends(contacts.middle, members.length[a], limits.hanger_reach))
        self._hung = contacts[headers[a] & exists(contacts.middle) & at_end]
        # A tail may have any name, or be as short as blocking.
        butts = exists(contacts.middle) & ~at_end & ~members.upright[b] & ~members.parallel(a, b)
        self._tailed = carries_tails | headers & structure.mark(a[butts])

    def framed(self, row: Indices, outward: Floats, width: Floats) -> Mask:
        """Which empty bays a header crosses, with tails behind it or no room for any."""
        members, rows = self._structure.members, self._structure.rows
        bay, contact = matching(rows.member[row], self._hung.other)
        header, span = self._hung.member[contact], rows.spans[row[bay]]
        offset = members.boxes.centres[header] - rows.point[row[bay]]
        crosses = np.abs(dot(offset, outward[bay]) - width[bay] / 2) <= HEADER_PLAY / 2
        crosses &= np.abs(members.length[header] - width[bay]) <= HEADER_PLAY
        spanned = span.length > 0
        length = np.where(spanned, span.length, members.length[span.line] - 2 * SHORTEST_SPAN)
        behind = length / 2 - np.abs(dot(offset, members.grain[span.line]))
        play = OVER_A_SUPPORT * (spanned & self._named[header])
        real = (behind >= -play) & (self._tailed[header] | (behind <= self._limits.max_gap + SLACK))
        opening = marked(bay[crosses & real], len(row))
        return opening & ~_mostly_open(self._structure, row, width * opening)

    def closing(self, member: Indices, beyond: Indices) -> Mask:
        """Which members close an opening's far side, and so look across it at its header."""
        members, contacts = self._structure.members, self._structure.contacts
        a, b = contacts.member, contacts.other
        plies = self._structure.mark(a[self._tailed[b] & members.parallel(a, b)])
        return (
            (beyond >= 0)
            & (self._tailed | plies)[beyond]  # the tails meet one ply
            & (self._named[beyond] | members.are(Role.RIM)[member])
            & members.parallel(member, beyond)
            & (np.abs(members.length[member] - members.length[beyond]) <= HEADER_PLAY)
        )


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
