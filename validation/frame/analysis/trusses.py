"""The panel points of trusses, where webs hold a rafter or the joist that ties it."""

import numpy as np

from ..geometry.arrays import Indices, dot, marked, matching
from ..roles import UPRIGHTS, Role
from ..thresholds import Limits
from .contacts import Contacts, near_ends
from .joints import Joints, Kind
from .members import Members

ONE_NODE = 0.35  # m; ends this close meet at one panel point
SCISSOR = 0.7  # of its rafter's rise, at most; a steeper chord leaves the truss no depth
MOST_PANELS = 12  # from the apex to a heel


def truss_joints(members: Members, contacts: Contacts, limits: Limits) -> Joints:
    """A web that starts at a fixed point makes a triangle, and so fixes the chord at its other end.

    The first fixed point is the apex of two rafters whose feet are tied.
    """
    a, b = contacts.member, contacts.other
    tied, ties = _tied_rafters(members, contacts, limits)
    chords = members.are(Role.RAFTER, Role.JOIST) | marked(ties, len(members))
    webs = members.are(Role.NONE, *UPRIGHTS) & ~chords
    # Each row is a web's end on a chord, in that chord's vertical plane.
    on = contacts[chords[a] & webs[b]]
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
    # A strut may start anywhere on a king post.
    struts = contacts[(webs & members.upright)[a] & (webs & ~members.upright & ~members.level)[b]]
    post, strut = matching(on.other, struts.member)
    pair, end = matching(struts.other[strut], on.other)
    sources, targets = np.r_[this[close], here, post[pair]], np.r_[that[close], there, end]
    fixed = apex
    for _ in range(2 * MOST_PANELS):
        fixed = marked(targets[fixed[sources]], len(on))
    return Joints.at(on, fixed & ~apex, on.touch, Kind.BRACED)


def _tied_rafters(members: Members, contacts: Contacts, limits: Limits) -> tuple[Indices, Indices]:
    """Rafters that stand at the two ends of one tie and meet over it, and those ties.

    A tie may be two pieces that meet end to end, level or rising as in a scissor truss.
    """
    a, b = contacts.member, contacts.other
    at_foot = members.bottom[a] < members.bottom[b] + (members.top - members.bottom)[b] / 3
    chords = members.are(Role.COLLAR, Role.NONE)[a] & at_foot
    ties = members.are(Role.JOIST)[a] | chords
    heels = contacts[ties & members.are(Role.RAFTER)[b]]
    heels = heels[members.parallel_in_plan(heels.member, heels.other)]
    start, end = near_ends(heels.touch, members.length[heels.member], limits.eave)
    whole = (members.level | members.are(Role.JOIST))[heels.member]
    left, right = np.flatnonzero(start & whole), np.flatnonzero(end & whole)
    i, j = matching(heels.member[left], heels.member[right])
    first, second = _halves(members, contacts, heels)
    one, other = heels[np.r_[left[i], first]], heels[np.r_[right[j], second]]
    heads = members.boxes.at(members.length / 2)
    meet = ~members.parallel(one.other, other.other)
    meet &= np.linalg.norm(heads[one.other] - heads[other.other], axis=1) <= ONE_NODE
    both = Contacts.joined([one[meet], other[meet]])
    return both.other, both.member


def _halves(members: Members, contacts: Contacts, heels: Contacts) -> tuple[Indices, Indices]:
    """Pairs of `heels` whose ties touch, with their far ends at one point."""
    half = members.length[heels.member] / 2
    away = np.where(heels.touch.sum(axis=1) > 0, -half, half)
    far = members.boxes[heels.member].at(away)
    low = members.grain[heels.member, 2] <= SCISSOR * members.grain[heels.other, 2]
    rising = np.flatnonzero(members.level[heels.member] | (away > 0) & low)
    piece = marked(heels.member[rising], len(members))
    splices = contacts[piece[contacts.member] & piece[contacts.other]]
    i, splice = matching(heels.member[rising], splices.member)
    k, j = matching(splices.other[splice], heels.member[rising])
    first, second = rising[i[k]], rising[j]
    joined = np.linalg.norm(far[first] - far[second], axis=1) <= ONE_NODE
    return first[joined], second[joined]
