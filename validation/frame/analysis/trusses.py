"""The panel points of trusses, where webs hold a rafter or the joist that ties it."""

import numpy as np

from ..geometry.arrays import Indices, dot, marked, matching
from ..roles import UPRIGHTS, Role
from ..thresholds import Limits
from .contacts import Contacts, near_ends
from .joints import Joints, Kind
from .members import Members

ONE_NODE = 0.35  # m; ends this close meet at one panel point
MOST_PANELS = 12  # from the apex to a heel


def truss_joints(members: Members, contacts: Contacts, limits: Limits) -> Joints:
    """A web that starts at a fixed point makes a triangle, and so fixes the chord at its other end.

    The first fixed point is the apex of two rafters whose feet are tied.
    """
    a, b = contacts.member, contacts.other
    tied, ties = _tied_rafters(members, contacts, limits)
    chords = members.are(Role.RAFTER, Role.JOIST) | marked(ties, len(members))
    webs = members.are(Role.NONE, *UPRIGHTS)
    # Each row is a web's end on a chord, in that chord's vertical plane.
    on = contacts[chords[a] & (webs & ~members.level)[b]]
    on = on[np.abs(dot(members.grain[on.other], members.across[on.member])) < 0.05]
    points = members.boxes[on.member].at(on.touch.mean(axis=1))
    upper = members.boxes[on.other].along(points) > 0
    node = members.boxes[on.other].at(np.where(upper, 0.5, -0.5) * members.length[on.other])

    heads = members.boxes[on.member].at(members.length[on.member] / 2)
    apex = marked(tied, len(members))[on.member] & upper
    apex &= np.linalg.norm(node - heads, axis=1) <= ONE_NODE
    if not apex.any():
        return Joints.at(on, apex, on.touch, Kind.BRACED)
    this, that = matching(on.member, on.member)
    close = np.linalg.norm(node[this] - node[that], axis=1) <= ONE_NODE
    here, there = matching(on.other, on.other)
    sources, targets = np.r_[this[close], here], np.r_[that[close], there]
    fixed = apex
    for _ in range(2 * MOST_PANELS):
        fixed = marked(targets[fixed[sources]], len(on))
    return Joints.at(on, fixed & ~apex, on.touch, Kind.BRACED)


def _tied_rafters(members: Members, contacts: Contacts, limits: Limits) -> tuple[Indices, Indices]:
    """Rafters that stand at the two ends of one tie and meet over it, and those ties."""
    a, b = contacts.member, contacts.other
    at_foot = members.bottom[a] < members.bottom[b] + (members.top - members.bottom)[b] / 3
    chords = members.are(Role.COLLAR, Role.NONE) & members.level
    ties = members.are(Role.JOIST)[a] | chords[a] & at_foot
    heels = contacts[ties & members.are(Role.RAFTER)[b]]
    heels = heels[members.parallel_in_plan(heels.member, heels.other)]
    start, end = near_ends(heels.touch, members.length[heels.member], limits.eave)
    left, right = heels[start], heels[end]
    i, j = matching(left.member, right.member)
    one, other = left.other[i], right.other[j]
    heads = members.boxes.at(members.length / 2)
    meet = ~members.parallel(one, other)
    meet &= np.linalg.norm(heads[one] - heads[other], axis=1) <= ONE_NODE
    return np.r_[one[meet], other[meet]], left.member[i[meet]]
