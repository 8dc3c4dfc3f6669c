"""Decides which of a roof's joints carry weight, and at which a rafter or hip only leans."""

import numpy as np

from ...analysis.contacts import exists
from ...analysis.joints import GROUND, Joints, Kind
from ...analysis.structure import Structure
from ...geometry.arrays import Mask, group_max, group_min
from ...roles import CATEGORIES, Role
from ..limits import StrictLimits
from ..slopes import NONE, SAME_JOINT, Slopes
from .trusses import through_webs, truss_webs


class RoofJoints:
    """`idle` marks the ridges that carry nothing for a rafter that is `tied`."""

    def __init__(
        self, structure: Structure, slopes: Slopes, tied: Mask, idle: Mask, limits: StrictLimits
    ) -> None:
        self._structure, self._members, self._mark = structure, structure.members, structure.mark
        self._slopes, self._tied, self._limits = slopes, tied, limits
        self.webs = truss_webs(structure)
        joints = self._all_joints()
        joints = joints[~through_webs(structure, joints, self.webs)]
        joints = self._at_knees(self._without_mutual(joints))
        self.carrying, self.props = self._at_heads(joints, idle)
        # Leaning rafters and hips are held up at the head only by the roof opposite.
        held = self._mark(self.carrying.member[self._near_end(self.carrying, 1)])
        self.leaning = self._mark(self.props.member) & self._mark(self.carrying.member) & ~held

    def _near_end(self, joints: Joints, sign: int) -> Mask:
        members, member = self._members, joints.member
        reach = self._limits.max_gap / np.maximum(members.run[member], 0.5)
        far = members.length[member] / 2 - (sign * joints.stretch).max(axis=1)
        return far <= np.minimum(reach, members.length[member] / 2)

    def _all_joints(self) -> Joints:
        """The frame's own, with hips on what their heads touch and ridges nailed to walls."""
        members, contacts = self._members, self._structure.contacts
        a, b, joints = contacts.member, contacts.other, self._structure.supports.all
        in_roof = members.are(Role.RIDGE, Role.RAFTER, Role.HIP, Role.VALLEY)
        heads = Joints.at(contacts, self._slopes.hips[a] & in_roof[b], contacts.touch, Kind.BRACED)
        on_wall = members.are(Role.RIDGE)[a] & members.upright[b] & exists(contacts.middle)
        ledgers = Joints.at(contacts, on_wall, contacts.middle, Kind.THREADED)
        joints = Joints.joined([joints, heads[self._near_end(heads, 1)], ledgers])
        pair = joints.member * (len(members) + 1) + joints.carrier + 1
        return joints[np.unique(pair, return_index=True)[1]]

    def _without_mutual(self, joints: Joints) -> Joints:
        """Lookouts, roof boards and ridges do not rest on the members that rest on them."""
        members, a, b = self._members, joints.member, joints.carrier
        count = len(members) + 1
        mutual = np.isin(a * count + b, b * count + a)
        on_roof = members.are(*CATEGORIES["roof"])[b] & (b != GROUND)
        ridge = members.are(Role.RIDGE)[a] & ~members.level[b]
        rake = (members.are(Role.LOOKOUT) | members.roof_boards)[a]
        return joints[~(mutual & on_roof & (rake | ridge))]

    def _bears(self, joints: Joints) -> tuple[Mask, Mask]:
        """Whether each joint is between its carrier's supports, and whether it is next to one."""
        members, reach = self._members, self._limits.max_gap
        position = members.boxes[joints.carrier].along(joints.points(members))
        first = group_min(joints.member, joints.stretch[:, 0], len(members))[joints.carrier]
        last = group_max(joints.member, joints.stretch[:, 1], len(members))[joints.carrier]
        between = (first - reach <= position) & (position <= last + reach)
        near = np.minimum(np.abs(position - first), np.abs(position - last)) <= reach
        return between, near

    def _at_knees(self, joints: Joints) -> Joints:
        """A rafter's foot rests on the rafter below only if nothing firmer is there."""
        members, slopes = self._members, self._slopes
        a, b = joints.member, joints.carrier
        at_foot = slopes.pitched[a] & self._near_end(joints, -1) & (b != GROUND)
        loose = (joints.kind == Kind.BRACED) & members.level[b] & ~self._bears(joints)[0]
        loose &= ~members.are(Role.LOOKOUT)[b]
        knee = at_foot & (slopes.below[a] != NONE) & (loose | (b == slopes.below[a]))
        firm = self._mark(a[at_foot & ~knee])
        carrier = np.where(knee, slopes.below[a], b)
        return Joints(a, carrier, joints.stretch, joints.kind)[~(knee & firm[a])]

    def _at_heads(self, joints: Joints, idle: Mask) -> tuple[Joints, Joints]:
        """Splits off the joints at which a rafter or hip only leans."""
        members, slopes = self._members, self._slopes
        a, b = joints.member, joints.carrier
        between, near = self._bears(joints)
        ridge = members.are(Role.RIDGE)[b]
        board = ridge | (joints.kind == Kind.BRACED) & members.level[b]
        board &= ~members.are(Role.LOOKOUT)[b]
        spared = idle[b] & (self._tied[a] | slopes.hips[a] & ~near)
        heads_meet = np.linalg.norm(slopes.head[a] - slopes.head[b], axis=1) < self._limits.max_gap
        # The last jack may be about as short as it is deep, and so show no slope.
        rafter = (slopes.pitched | self._structure.rafters & (members.length < SAME_JOINT))[b]
        opposed = np.where(
            slopes.hips[a],
            rafter | slopes.hips[b] & heads_meet,
            rafter & members.parallel_in_plan(a, b),
        )
        at_head = (slopes.pitched | slopes.hips)[a] & self._near_end(joints, 1) & (b != GROUND)
        leans = at_head & (opposed | board & (~between | spared))
        adrift = members.are(Role.RIDGE)[a] & ridge & ~between & (b != GROUND)
        return joints[~leans & ~adrift], joints[leans]
