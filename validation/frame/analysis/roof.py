"""What holds a rafter without a path of its own to the ground: a roof works as triangles."""

import math

import numpy as np

from ..geometry.arrays import Indices, Mask, dot, group_max, group_min, marked, matching
from ..roles import CATEGORIES, Role
from ..thresholds import SLACK, Limits
from .contacts import Contacts, exists, near_ends
from .joints import Joints, Kind
from .members import Members


def braced_joints(members: Members, contacts: Contacts, limits: Limits) -> Joints:
    """Rafters' ends on a ridge, hip, valley or knee purlin, or on an opposing rafter."""
    ends = contacts[members.are(Role.RAFTER)[contacts.member]]
    length = members.length[ends.member]
    reach = np.minimum(np.maximum(length * limits.end_share, limits.widest_spacing), length / 2)
    at_foot, at_head = near_ends(ends.touch, length, reach)
    # A valley board laid flat on a whole roof rests on its rafters, and holds none of them.
    sleepers = members.are(Role.VALLEY) & (members.width > members.depth + SLACK)
    on_top = sleepers[ends.other] & ~exists(ends.middle) & ~exists(ends.under)
    keep = (at_foot | at_head) & ~members.parallel(ends.member, ends.other) & ~on_top
    ends, at_head = ends[keep], (ends.touch.sum(axis=1) > 0)[keep]
    a, b = ends.member, ends.other

    # Seen from the joint, a rafter leaves downward from its head and upward from its foot.
    leaving = members.grain[a] * np.where(at_head, -1, 1)[:, None]
    pitch = np.arcsin(np.clip(leaving[:, 2], -1, 1))
    kink = math.radians(limits.parallel_degrees)

    # Two rafters prop each other only as an arch; meeting in a V, they would fold.
    this, mate = matching(a * len(members) + b, b * len(members) + a)
    opposed = dot(leaving[this, :2], leaving[mate, :2]) < 0
    in_plane = members.parallel_in_plan(a[this], b[this])
    mated = marked(this[opposed & in_plane & (pitch[this] + pitch[mate] < -kink)], len(ends))

    side = dot(leaving, members.across[b])
    left, right = (group_min(b[s], pitch[s], len(members)) for s in (side > 0.1, side < -0.1))
    knees = members.are(Role.PURLIN, Role.PLATE, Role.HEADER, Role.NONE) & members.level
    boards = knees | members.are(Role.RIDGE)
    held = boards & (left + right < -kink) | members.are(Role.HIP, Role.VALLEY)
    # A lean-to's ridge board is nailed to the wall behind it.
    in_roof = members.are(*CATEGORIES["roof"], Role.NONE)
    on_wall = contacts[members.are(Role.RIDGE)[contacts.member] & ~in_roof[contacts.other]]
    end, nailed = matching(np.where(held[b], -1, b), on_wall.member)
    position = members.boxes[b[end]].along(members.boxes[a[end]].at(ends.touch[end].mean(axis=1)))
    away = np.abs(np.clip(position, *on_wall.touch[nailed].T) - position)
    leaning = marked(end[away <= limits.max_gap], len(ends)) & (pitch < -kink / 2)
    return Joints.at(ends, mated | held[b] | leaning, ends.touch, Kind.BRACED)


def lookout_joints(members: Members, contacts: Contacts, bearing: Mask, limits: Limits) -> Joints:
    """Fly rafters on lookouts, or on the ends of boards, that are fixed to members in `bearing`."""
    a, b = contacts.member, contacts.other
    lookouts = members.are(Role.LOOKOUT)
    flying = members.are(Role.RAFTER) & (~bearing | members.say("fly", "barge"))
    anchors: Indices = a[lookouts[a] & (bearing & ~flying & ~lookouts)[b]]
    held = flying[a] & marked(anchors, len(members))[b] & ~members.parallel(a, b)
    on_board = np.flatnonzero(members.roof_boards[b] & members.are(Role.RAFTER)[a])
    on_board = on_board[~members.parallel_in_plan(a[on_board], b[on_board])]
    held[on_board] |= _past_the_last(members, contacts[on_board], flying, limits)
    return Joints.at(contacts, held, contacts.touch, Kind.BRACED)


def _past_the_last(members: Members, crossings: Contacts, flying: Mask, limits: Limits) -> Mask:
    """Whether each rafter lies out on a board's short overhang, beyond the rafters that bear."""
    rafter, board = crossings.member, crossings.other
    position = members.boxes[board].along(members.boxes.centres[rafter])
    firm = ~flying[rafter]
    first = group_min(board[firm], position[firm], len(members))[board]
    last = group_max(board[firm], position[firm], len(members))[board]
    out = np.maximum(first - position, position - last)
    return (out > 0) & (out <= np.minimum(limits.max_overhang + SLACK, last - first))
