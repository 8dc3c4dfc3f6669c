"""The panel points of trusses, where webs hold a rafter or the joist that ties it."""

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, dot, marked, matching
from ..roles import UPRIGHTS, Role
from ..thresholds import Limits
from .contacts import Contacts, near_ends
from .joints import GROUND, Joints, Kind
from .members import Members
from .truss_ties import ONE_NODE, TrussTies

MOST_PANELS = 12  # from the apex to a heel
SAME_PITCH = 0.03  # between sines; about 2°


def truss_joints(
    members: Members, contacts: Contacts, held: Joints, bearing: Mask, limits: Limits
) -> Joints:
    """A web that starts at a fixed point makes a triangle, and so fixes the chord at its other end.

    The first fixed points are the apex of two rafters whose feet are tied, the heads of their
    queen posts, and the two corners at the high end of a single slope.
    """
    ties = TrussTies(members, contacts, held, limits)
    left, right = ties.gables()
    lone = ties.heels[~marked(left.other, len(members))[ties.heels.other]]
    lone, top, bottom = _high_ends(members, lone, ties.line, held, limits)
    tying = marked(ties.line[np.r_[left.member, lone.member]], len(members))[ties.line]
    webs = _Webs(members, contacts, tying, ties.line)

    corners = webs.at(left.other, members.boxes[left.other].at(members.length[left.other] / 2))
    corners &= webs.upper
    corners |= (webs.at(lone.other, top) | webs.at(lone.member, bottom)) & ~webs.in_wall
    queens = webs.queen_posts(left, right)
    if not (corners | queens).any():
        return held[:0]
    fixed = webs.fixed_from(corners | queens) & ~corners
    fixed &= marked(ties.line[bearing], len(members))[ties.line[webs.on.member]]
    panels = Joints.at(webs.on, fixed, webs.on.touch, Kind.BRACED)
    return Joints.joined([panels, ties.across_splices(panels, held)])


def possible_webs(members: Members) -> Mask:
    return members.are(Role.NONE, *UPRIGHTS) | members.are(Role.COLLAR) & ~members.level


def _high_ends(
    members: Members, heels: Contacts, line: Indices, held: Joints, limits: Limits
) -> tuple[Contacts, Floats, Floats]:
    """The heels of single slopes, and where rafter and tie are held, one plumb over the other."""
    held = held[(held.kind != Kind.BRACED) & (held.carrier != GROUND)]
    reach = limits.eave / np.maximum(members.run[held.member], 0.1)
    at_foot, at_head = near_ends(held.stretch, members.length[held.member], reach)
    square = (members.upright | members.level)[held.carrier]
    tops = held[members.are(Role.RAFTER)[held.member] & at_head & ~at_foot & square]
    heel, top = matching(heels.other, tops.member)
    pair, seat = matching(line[heels.member[heel]], line[held.member])
    above, below = tops[top[pair]].points(members), held[seat].points(members)
    plumb = _near(above[:, :2], below[:, :2]) & (above[:, 2] - below[:, 2] > ONE_NODE)
    return heels[heel[pair[plumb]]], above[plumb], below[plumb]


class _Webs:
    """Each row of `on` is a web's end on a chord, in that chord's vertical plane."""

    def __init__(self, members: Members, contacts: Contacts, tying: Mask, line: Indices) -> None:
        self._members, self._contacts, self._line = members, contacts, line
        chords = members.are(Role.RAFTER, Role.JOIST) | tying
        self._webs = possible_webs(members) & ~chords
        on = contacts[chords[contacts.member] & self._webs[contacts.other]]
        self.on = on = on[np.abs(dot(members.grain[on.other], members.across[on.member])) < 0.05]
        points = members.boxes[on.member].at(on.touch.mean(axis=1))
        self.upper = members.boxes[on.other].along(points) > 0
        end = np.where(self.upper, 0.5, -0.5) * members.length[on.other]
        self._node = members.boxes[on.other].at(end)
        # A wall's stud is nailed to its plates, and hangs nothing.
        plated = marked(contacts.member[members.flat_plates[contacts.other]], len(members))
        self.in_wall = (plated & members.upright)[on.other]

    def at(self, chords: Indices, points: Floats) -> Mask:
        """The ends that lie at these points of these chords."""
        point, end = matching(self._line[chords], self._line[self.on.member])
        return marked(end[_near(points[point], self._node[end])], len(self.on))

    def queen_posts(self, left: Contacts, right: Contacts) -> Mask:
        """The heads of two posts that hang a tie, with a level beam that props them apart.

        They make no triangle, and balance each other only under slopes of one pitch.
        """
        members, contacts, on = self._members, self._contacts, self.on
        feet = on[members.upright[on.other] & ~self.upper & ~self.in_wall]
        tie, foot = matching(self._line[left.member], self._line[feet.member])
        standing = left.other[tie] * len(members) + feet.other[foot]
        heads = np.flatnonzero(np.isin(on.member * len(members) + on.other, standing))
        # The beam may meet the post or the rafter.
        beams = contacts[members.level[contacts.other]]
        head, contact = matching(np.r_[on.member[heads], on.other[heads]], beams.member)
        head, beam = np.tile(heads, 2)[head], beams.other[contact]
        half = np.copysign(members.length[beam] / 2, members.boxes[beam].along(self._node[head]))
        props = _near(members.boxes[beam].at(half), self._node[head])
        head, beam, half = head[props], beam[props], half[props]
        i, j = matching(beam, beam)
        a, b = on.member[head[i]], on.member[head[j]]
        paired = np.isin(a * len(members) + b, left.other * len(members) + right.other)
        paired &= np.abs(members.grain[a, 2] - members.grain[b, 2]) <= SAME_PITCH
        return marked(head[i[paired & (half[i] * half[j] < 0)]], len(on))

    def fixed_from(self, fixed: Mask) -> Mask:
        members, contacts, on, webs = self._members, self._contacts, self.on, self._webs
        this, that = matching(self._line[on.member], self._line[on.member])
        close = _near(self._node[this], self._node[that])
        here, there = matching(on.other, on.other)
        # A strut may start anywhere on a king post.
        posts, sloping = webs & members.upright, webs & ~members.upright & ~members.level
        struts = contacts[posts[contacts.member] & sloping[contacts.other]]
        post, strut = matching(on.other, struts.member)
        pair, end = matching(struts.other[strut], on.other)
        sources, targets = np.r_[this[close], here, post[pair]], np.r_[that[close], there, end]
        for _ in range(2 * MOST_PANELS):
            fixed = marked(targets[fixed[sources]], len(on))
        return fixed


def _near(a: Floats, b: Floats) -> Mask:
    return np.linalg.norm(a - b, axis=1) <= ONE_NODE
