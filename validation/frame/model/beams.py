"""Each member as a continuous beam: a node at each end and each joint, and elements between."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Table, counting, group_max, group_sum, marked
from ..geometry.intervals import clusters
from .contacts import Contacts, Kind
from .joints import GROUND, ONE_POINT, Joints
from .members import Members, Notches

END_ZONE = (0.1, 0.25)  # m: a member's depth, within these. Its joints there are one pin
BEARING_POINT = 0.01  # m from a support's face; spans are clear, as in the tables
PIN_REACH = (0.051, 0.101)  # m: half a member's depth, within these
LONGEST_NODE = 0.303  # m


@dataclass(frozen=True, eq=False)
class Cuts(Table):
    """The notches, element by element."""

    element: Indices
    part: Floats  # (n, 2), from and to, as shares of its length
    left: Floats  # (n, 2), the shares of its width and depth


class Beams:
    """Nodes are numbered along each member in turn. Element `e` runs from node `start[e]`."""

    def __init__(self, members: Members, contacts: Contacts, joints: Joints, which: Mask) -> None:
        self.which = which
        on_beam, tips = np.r_[which, False][joints.members], np.flatnonzero(which).repeat(2)
        member = np.r_[joints.members[on_beam], tips]
        at = np.r_[joints.at[on_beam], np.resize([-np.inf, np.inf], len(tips))]

        def of_joints(values: Mask) -> Mask:
            found = np.broadcast_to(values, on_beam.shape)[on_beam]
            return np.r_[found, np.zeros(len(at) - len(found), bool)]

        kind = joints.kind[:, None]
        pinned = of_joints((kind == Kind.PLATED) | (kind == Kind.LAP))
        node, at = _merged(members, contacts, member, at, pinned)
        # A node lies at its seat if it has one, or else amid its joints.
        seated = of_joints((kind == Kind.BEARING) & ~joints.parallel[:, None] & (True, False))
        weight = np.select([seated, of_joints(np.array(True))], [1e6, 1], 1e-6)
        count = node.max(initial=-1) + 1
        self.at: Floats = group_sum(node, at * weight, count) / group_sum(node, weight, count)
        self.member: Indices = np.zeros(count, int)
        self.member[node] = member
        self.joint_nodes: Indices = np.full(joints.members.shape, GROUND)
        self.joint_nodes[on_beam] = node[: on_beam.sum()]

        every = np.arange(len(members))
        self.first = np.searchsorted(self.member, every)
        self.last = np.searchsorted(self.member, every, "right") - 1
        self.inner: Mask = ~marked(np.r_[self.first[which], self.last[which]], count)
        self.start = np.flatnonzero(self.member[:-1] == self.member[1:])
        self.owner = self.member[self.start]
        self.length = np.maximum(self.at[self.start + 1] - self.at[self.start], 0.01)
        self._offset = np.cumsum(members.length + 1) - members.length / 2

        # (nodes, 2): how far each node's seat reaches back along the member, and forward.
        seats = contacts[contacts.seats & ~contacts.parallel & which[contacts.a]]
        element, part = self.element_at(seats.a, seats.at[:, 0])
        node = self.start[element] + (part > 0.5)
        past = seats.at[:, 0] - self.at[node]
        self.seat = np.stack(
            [group_max(node, seats.reach[:, 0] + way * past, count, 0) for way in (-1, 1)], axis=1
        )

        self.sides = np.stack([members.width, members.depth])[:, self.owner]
        self.cuts = self._cuts(members.notches[which[members.notches.member]])

    def _cuts(self, notches: Notches) -> Cuts:
        first, last = (self.element_at(notches.member, each)[0] for each in notches.at.T)
        row, step = counting(last - first + 1)
        element = first[row] + step
        part = (notches.at[row] - self.at[self.start[element], None]) / self.length[element, None]
        return Cuts(element, part.clip(0, 1), notches.sides[row] / self.sides.T[element])

    def element_at(self, member: Indices, at: Floats) -> tuple[Indices, Floats]:
        """The element that holds each point, and how far along it that is, from 0 to 1."""
        node = np.searchsorted(self._offset[self.member] + self.at, self._offset[member] + at) - 1
        node = np.clip(node, self.first[member], self.last[member] - 1)
        element = np.searchsorted(self.start, node)
        return element, np.clip((at - self.at[node]) / self.length[element], 0, 1)


def _merged(
    members: Members, contacts: Contacts, member: Indices, at: Floats, pinned: Mask
) -> tuple[Indices, Floats]:
    """Each point's node and place. Two pins close together would make a rigid joint."""
    half = members.length[member] / 2
    at = at.clip(-half, half)
    zone = np.minimum(np.clip(members.depth, *END_ZONE), members.length / 4) + 1e-3
    side = (at > 0) * 1
    face = _support_faces(members, contacts, zone)[member, side]
    at_end = half - np.abs(at) <= np.maximum(zone[member], face)
    reach = np.where(pinned, np.clip(members.depth[member] / 2, *PIN_REACH), ONE_POINT / 2)
    part = 3 * member + np.where(at_end, 2 * side, 1)
    node = clusters(part, at * ~at_end, reach, LONGEST_NODE)
    return node, np.where(at_end & (face > 0), np.sign(at) * (half - face), at)


def _support_faces(members: Members, contacts: Contacts, zone: Floats) -> Floats:
    """For each end of each member, how far in from it the member leaves its seat; else 0."""
    seats = contacts[contacts.seats & ~contacts.parallel & ~members.plumb[contacts.a]]
    own, at, reach = seats.a, seats.at[:, 0], seats.reach[:, 0]
    inset = members.length[own] / 2 - np.abs(at)
    face = np.minimum(inset + np.maximum(reach - BEARING_POINT, 0), members.length[own] / 4)
    # A birdsmouth may lie further from the end than a joist's seat does.
    ends = inset - reach <= np.where(members.sloped[own] & (at < 0), zone[own], zone[own] / 2)
    return group_max((2 * own + (at > 0))[ends], face[ends], 2 * len(members), 0).reshape(-1, 2)
