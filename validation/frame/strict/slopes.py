"""How the rafters meet: in pairs at a ridge, end to end down a slope, or on a hip."""

import numpy as np

from ..analysis.joints import Kind
from ..analysis.structure import Structure
from ..geometry.arrays import Floats, Indices, Mask, dot, group_best, unit
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..roles import Role
from .limits import StrictLimits

NONE = -1
SAME_JOINT = 0.35  # m between rafter ends, across a ridge beam or a purlin
LEAST_PITCH = 0.02  # a flatter rafter has no head and no foot


class Slopes:
    def __init__(self, structure: Structure, limits: StrictLimits) -> None:
        self._members = members = structure.members
        self.head = members.boxes.at(members.length / 2)
        self.foot = members.boxes.at(-members.length / 2)
        self.uphill = unit(members.grain * (1, 1, 0))
        self.pitch = members.grain[:, 2] / np.maximum(members.run, 1e-3)  # rise over run
        self.pitched = structure.rafters & (self.pitch > LEAST_PITCH)
        self.hips = members.are(Role.HIP, Role.VALLEY)
        joints = structure.supports.joints
        on_hip = structure.rafters[joints.member] & self.hips[joints.carrier]
        self.jacks = structure.mark(joints.member[on_hip])
        # A true hip has jacks from two slopes, whose directions differ in plan.
        rafter, hip = joints.member[on_hip], joints.carrier[on_hip]
        slant = dot(self.uphill[rafter], members.across[hip])
        sides = structure.mark(hip[slant > 0]) & structure.mark(hip[slant < 0])
        self.true_hips = sides & members.are(Role.HIP)
        self.hip_jacks = structure.mark(rafter[self.true_hips[hip]])
        at_foot = on_hip & (joints.stretch.sum(axis=1) < 0)
        self.valley_jacks = structure.mark(joints.member[at_foot])
        self.cripples = _cripples(structure)
        self.jacked = structure.mark(joints.carrier[on_hip])

        rafters = np.flatnonzero(self.pitched)
        heads = Boxes.upright(self.head[rafters], (0, 0, 0))
        i, j = near_pairs(heads, members.boxes[rafters], limits.max_gap)
        a, b = rafters[i], rafters[j]
        keep = (a != b) & members.parallel_in_plan(a, b)
        a, b = a[keep], b[keep]
        opposed = dot(self.uphill[a], self.uphill[b]) < 0
        apart = self.head[b] - self.head[a]
        aside = np.abs(dot(apart, members.across[a]))
        meet = np.hypot(dot(apart, self.uphill[a]), apart[:, 2]) <= SAME_JOINT
        # The rafter across the ridge, or NONE.
        self.mate = self._nearest(a, b, aside, opposed & meet & (aside <= limits.max_gap))

        distance = members.boxes[b].distance(self.head[a])
        carries_on = ~opposed & (members.boxes[b].along(self.head[a]) < 0)
        carries_on &= self.foot[a, 2] < self.foot[b, 2] - limits.hanger_reach
        # The rafter that continues this one down the slope, or NONE.
        self.below = self._nearest(b, a, distance, carries_on & (distance <= SAME_JOINT))

    def _nearest(self, a: Indices, b: Indices, distance: Floats, where: Mask) -> Indices:
        best = np.flatnonzero(where)[group_best(a[where], -distance[where].round(3))]
        found = np.full(len(self._members), NONE)
        found[a[best]] = b[best]
        return found


def _cripples(structure: Structure) -> Mask:
    """Rafters whose foot has no support but a header that hangs between rafters."""
    members, joints, mark = structure.members, structure.supports.joints, structure.mark
    on_rafters = structure.rafters[joints.carrier]
    headers = mark(joints.member[on_rafters]) & ~mark(joints.member[~on_rafters]) & members.level
    feet = joints[structure.rafters[joints.member] & (joints.stretch.sum(axis=1) < 0)]
    on_header = headers[feet.carrier] & (feet.kind != Kind.BRACED)
    return mark(feet.member[on_header]) & ~mark(feet.member[~on_header])
