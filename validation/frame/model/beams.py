"""Each member as a continuous beam: a node at each end and each joint, and elements between."""

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, group_min, group_sum
from ..geometry.intervals import clusters
from .contacts import Contacts, Kind
from .joints import GROUND, Joints
from .members import Members

END_ZONE = (0.1, 0.25)  # m: a member's depth, within these. Its joints there are one pin
BEARING_POINT = 0.01  # m from a support's face; spans are clear, as in the tables
LONGEST_NODE = 0.303  # m


class Beams:
    """Nodes are numbered along each member in turn. Element `e` runs from node `start[e]`."""

    def __init__(self, members: Members, contacts: Contacts, joints: Joints, which: Mask) -> None:
        self.which = which
        on_beam = np.r_[which, False][joints.members]
        tips = np.flatnonzero(which).repeat(2)
        member = np.r_[joints.members[on_beam], tips]
        half = members.length[member] / 2
        at = np.r_[joints.at[on_beam], np.resize([-np.inf, np.inf], len(tips))].clip(-half, half)

        def of_joints(values: Mask) -> Mask:
            return np.r_[np.broadcast_to(values, on_beam.shape)[on_beam], np.zeros(len(tips), bool)]

        kind = joints.kind[:, None]
        seated = of_joints((kind == Kind.BEARING) & ~joints.parallel[:, None] & (True, False))
        fastened = of_joints((kind == Kind.PLATED) | (kind == Kind.LAP))
        zone = np.minimum(np.clip(members.depth, *END_ZONE), members.length / 4) + 1e-3
        faces = _support_faces(members, contacts, zone)
        side = (at > 0) * 1
        inset = half - np.abs(at)
        at_end = inset <= np.maximum(zone[member], faces[member, side])
        # Two pins close together would make a rigid joint.
        reach = np.where(fastened, np.clip(members.depth[member] / 2, 0.051, 0.101), 0.0265)
        node = clusters(3 * member + np.where(at_end, 2 * side, 1), at * ~at_end, reach, LONGEST_NODE)

        count = node.max(initial=-1) + 1
        weight = np.where(seated, 1e6, np.where(of_joints(np.array(True)), 1, 1e-6))
        at = np.where(at_end & (faces[member, side] > 0), np.sign(at) * (half - faces[member, side]), at)
        self.at: Floats = group_sum(node, at * weight, count) / group_sum(node, weight, count)
        self.member: Indices = np.zeros(count, int)
        self.member[node] = member
        self.joint_nodes: Indices = np.full(joints.members.shape, GROUND)
        self.joint_nodes[on_beam] = node[: on_beam.sum()]

        every = np.arange(len(members))
        self.first = np.searchsorted(self.member, every)
        self.last = np.searchsorted(self.member, every, "right") - 1
        self.start = np.flatnonzero(self.member[:-1] == self.member[1:])
        self.owner = self.member[self.start]
        self.length = np.maximum(self.at[self.start + 1] - self.at[self.start], 0.01)
        self.inner: Mask = np.ones(count, bool)
        self.inner[self.first[which]] = self.inner[self.last[which]] = False
        self._offset = np.cumsum(members.length + 1) - members.length / 2

    def element_at(self, member: Indices, at: Floats) -> tuple[Indices, Floats]:
        """The element that holds each point, and how far along it that is, from 0 to 1."""
        node = np.searchsorted(self._offset[self.member] + self.at, self._offset[member] + at) - 1
        node = np.clip(node, self.first[member], self.last[member] - 1)
        element = np.searchsorted(self.start, node)
        return element, np.clip((at - self.at[node]) / self.length[element], 0, 1)


def _support_faces(members: Members, contacts: Contacts, zone: Floats) -> Floats:
    """For each end of each member, how far in from it the member leaves its seat; else 0."""
    seats = contacts[(contacts.normal[:, 2] > 0.99) & ~contacts.parallel & ~members.plumb[contacts.a]]
    own, at, reach = seats.a, seats.at[:, 0], seats.reach[:, 0]
    inset = members.length[own] / 2 - np.abs(at)
    face = np.minimum(inset + np.maximum(reach - BEARING_POINT, 0), members.length[own] / 4)
    ends = inset - reach <= np.where(members.sloped[own] & (at < 0), zone[own], zone[own] / 2)
    found = -group_min((2 * own + (at > 0))[ends], -face[ends], 2 * len(members), 0)
    return found.reshape(-1, 2)
