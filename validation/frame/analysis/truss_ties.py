"""The bottom chords of trusses: their pieces, and the heels at which they hold a rafter."""

import numpy as np

from ..geometry.arrays import Indices, Mask, components, dot, group_max, group_min, marked, matching
from ..roles import Role
from ..thresholds import Limits
from .contacts import Contacts, exists, near_ends
from .joints import Joints, Kind
from .members import Members

ONE_NODE = 0.35  # m; ends this close meet at one panel point
SCISSOR = 0.7  # of its rafter's rise, at most; a steeper chord leaves the truss no depth


class TrussTies:
    """`held` are the joints that hold each member without the help of webs."""

    def __init__(self, members: Members, contacts: Contacts, held: Joints, limits: Limits) -> None:
        self._members, self._contacts = members, contacts
        able = members.are(Role.JOIST, Role.COLLAR, Role.NONE)
        # A piece that meets no rafter or web only dangles between its neighbours.
        framed = marked(contacts.member[~members.level[contacts.other]], len(members))
        self._splices = _splices(members, contacts, able & members.level & framed)
        # A label per member, shared by the pieces of one tie.
        self.line = components(len(members), self._splices.member, self._splices.other)

        heels = contacts[able[contacts.member] & members.are(Role.RAFTER)[contacts.other]]
        tie, rafter = heels.member, heels.other
        low = members.bottom[tie] < (2 * members.bottom + members.top)[rafter] / 3
        heels = heels[(low | members.are(Role.JOIST)[tie]) & members.parallel_in_plan(tie, rafter)]
        # Webs cannot stand in for the wall under a heel.
        lowest = group_min(held.member, held.stretch[:, 0], len(members))[heels.other]
        points = members.boxes[heels.member].at(heels.touch.mean(axis=1))
        self._all = heels[lowest <= members.boxes[heels.other].along(points) + limits.eave]
        tie = self._all.member
        at_end = np.logical_or(*near_ends(self._all.touch, members.length[tie], limits.eave))
        # Rows of a straight tie and a rafter at its end.
        self.heels = self._all[at_end & (members.level | members.are(Role.JOIST))[tie]]

    def gables(self) -> tuple[Contacts, Contacts]:
        """Pairs of heels on one tie, straight or scissor, whose rafters meet over it."""
        members, heels = self._members, self.heels
        i, j = matching(self.line[heels.member], self.line[heels.member])
        first, second = self._halves()
        one = Contacts.joined([heels[i], self._all[first]])
        other = Contacts.joined([heels[j], self._all[second]])
        a, b, heads = one.other, other.other, members.boxes.at(members.length / 2)
        meet = ~members.parallel(a, b) & (dot(members.grain[a, :2], members.grain[b, :2]) < 0)
        meet &= np.linalg.norm(heads[a] - heads[b], axis=1) <= ONE_NODE
        return one[meet], other[meet]

    def across_splices(self, panels: Joints, held: Joints) -> Joints:
        """A piece spliced between panel points spans on, past its end, to the next one's support.

        So it is sized for the whole panel. One of the two pieces must stand by itself.
        """
        members, count = self._members, len(self._members)
        web = group_max(self.line[panels.member], panels.carrier, count, empty=-1).astype(int)
        splices = self._splices[web[self.line[self._splices.member]] >= 0]
        joints = Joints.joined([held, panels])
        first = group_min(joints.member, joints.stretch[:, 0], count)
        last = group_max(joints.member, joints.stretch[:, 1], count)
        a, b, steady = splices.member, splices.other, last - first > 2 * ONE_NODE
        keep = np.isfinite(first[a] + first[b]) & (steady[a] | steady[b])
        a, b = a[keep], b[keep]
        one, other = (members.boxes[a].along(members.boxes[b].at(x[b])) for x in (first, last))
        onward = members.boxes[a].along(members.boxes.centres[b]) > 0
        position = np.where(onward, np.minimum(one, other), np.maximum(one, other))
        beyond = np.where(onward, position - last[a], first[a] - position) > ONE_NODE
        stretch = np.stack([position, position], axis=1)
        return Joints(a, web[self.line[a]], stretch, np.full(len(a), Kind.BRACED))[beyond]

    def _halves(self) -> tuple[Indices, Indices]:
        """Pairs of heels whose ties touch, with their far ends at one point."""
        members, contacts, heels = self._members, self._contacts, self._all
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


def _splices(members: Members, contacts: Contacts, pieces: Mask) -> Contacts:
    """Pieces in line that are butted or lapped, each running on past the other's end."""
    pairs = contacts[pieces[contacts.member] & pieces[contacts.other] & exists(contacts.middle)]
    a, b = pairs.member, pairs.other
    apart = np.abs(dot(members.boxes.centres[b] - members.boxes.centres[a], members.grain[a]))
    runs_on = apart - np.abs(members.length[a] - members.length[b]) / 2 > ONE_NODE
    return pairs[runs_on & members.parallel(a, b)]
