"""Where each member passes its load on: the frame's joints, with the roof's made definite."""

from dataclasses import dataclass

import numpy as np

from ...analysis.joints import GROUND, Joints
from ...analysis.structure import Structure
from ...geometry.arrays import Floats, Indices, Mask, Table, dot, group_max, group_min
from ..limits import StrictLimits
from ..slopes import NONE, Slopes
from .roof_joints import RoofJoints
from .ties import Ties
from .trusses import PanelPoints, scissored

TALLEST_STACK = 400  # members on one another; three storeys have about 25


@dataclass(frozen=True, eq=False)
class Links(Table):
    member: Indices
    carrier: Indices
    stretch: Floats  # (start, end) along the member
    weight: Floats  # links in one place share its load by this
    landing: Floats  # along the carrier, for a rafter's thrust; NaN where the load drops plumb

    @classmethod
    def plumb(cls, member: Indices, carrier: Indices, stretch: Floats) -> "Links":
        # A hanger has next to no length, so a bearing beside it takes the load.
        weight = np.clip(stretch[:, 1] - stretch[:, 0], 1e-3, 0.1)
        return cls(member, carrier, stretch, weight, np.full(len(member), np.nan))


class Paths:
    def __init__(
        self,
        structure: Structure,
        slopes: Slopes,
        ties: Ties,
        idle: Mask,
        partitions: Mask,
        limits: StrictLimits,
    ) -> None:
        self._structure, self._members = structure, structure.members
        self._slopes, self._mark = slopes, structure.mark
        # A valley takes its jacks' thrust, and a header its cripples'.
        self.tied = structure.mark(ties.rafter) | slopes.valley_jacks | slopes.cripples
        self.tied |= scissored(structure)
        roof = RoofJoints(structure, slopes, self.tied, idle, limits)
        joints, props, self.leaning = roof.carrying, roof.props, roof.leaning
        joints = joints[~self._spanned_over(joints, partitions)]
        # Where each rafter's thrust turns into weight again: at its tie, or else at its foot.
        landing = group_min(joints.member, joints.stretch.mean(axis=1), len(self._members))
        landing[ties.rafter] = np.maximum(ties.position, landing[ties.rafter])
        plumb = Links.joined([self._plumb(joints, landing), self._boards(props)])
        nails, thrusts = self._nails(plumb), self._thrusts(props, landing)
        heads = group_max(joints.member, joints.stretch.mean(axis=1), len(self._members))
        points = PanelPoints(structure, slopes, roof.webs)
        panels = points.joints
        lands = np.where(points.at_head, heads[panels.carrier], landing[panels.carrier])
        trussed = Links(panels.member, panels.carrier, panels.stretch, points.weight, lands)
        self.tied = self.tied | self._mark(points.single)
        self.nailed = self._mark(nails.member)
        self.links = Links.joined([plumb, nails, thrusts, trussed[np.isfinite(trussed.landing)]])
        self.thrusting = np.arange(len(self.links)) >= len(plumb) + len(nails)

    def _spanned_over(self, joints: Joints, partitions: Mask) -> Mask:
        """Where a joist lies on a partition, between two supports that are none."""
        count, joist, carrier = len(self._members), joints.member, joints.carrier
        spare = self._structure.joists[joist] & partitions[carrier] & (carrier != GROUND)
        firm, middle = joints[~spare], joints.stretch.mean(axis=1)
        first = group_min(firm.member, firm.stretch[:, 1], count)
        last = group_max(firm.member, firm.stretch[:, 0], count)
        return spare & (first[joist] < middle) & (middle < last[joist])

    def _plumb(self, joints: Joints, landing: Floats) -> Links:
        members, a, b = self._members, joints.member, joints.carrier
        links = Links.plumb(a, b, joints.stretch)
        # A wall loads the joists beside it, by the lever rule, only where none is right under it.
        aside = np.abs(dot(members.boxes.centres[b] - members.boxes.centres[a], members.across[a]))
        beside = members.flat_plates[a] & members.parallel(a, b) & (b != GROUND)
        beside &= aside > (members.width[a] + members.width[b]) / 2
        links.weight[beside] = 1e-7 / aside[beside]
        # A loft joist between two tied rafters props them apart, so its load runs down them.
        strut = members.level[a] & members.parallel_in_plan(a, b) & self.tied[b] & (b != GROUND)
        ends = (self._mark(a[strut & (sign * joints.stretch.sum(axis=1) > 0)]) for sign in (-1, 1))
        strut &= np.logical_and(*ends)[a] & np.isfinite(landing[b])
        links.landing[strut] = landing[b[strut]]
        return links

    def _boards(self, props: Joints) -> Links:
        """A ridge board hangs on the rafters that lean on it."""
        members = self._members
        props = props[members.level[props.carrier] & self.leaning[props.member]]
        boxes = members.boxes[props.carrier]
        position = np.clip(boxes.along(props.points(members)), -boxes.half[:, 0], boxes.half[:, 0])
        return Links.plumb(props.carrier, props.member, np.stack([position] * 2, axis=1))

    def _thrusts(self, props: Joints, landing: Floats) -> Links:
        """A leaning head's load runs down both rafters of the pair, to their tie."""
        members, slopes, count = self._members, self._slopes, len(self._members)
        own = np.flatnonzero(self.leaning)
        mate = slopes.mate[own]
        paired = (mate != NONE) & self.leaning[mate]
        member, carrier = np.r_[own, own[paired]], np.r_[own, mate[paired]]
        # Square ends overlap the ridge, so the contact says where the span ends.
        start = group_max(props.member, props.stretch[:, 0], count)[member]
        stretch = np.stack([start, members.length[member] / 2], axis=1)
        # Both have the same thrust, so the steeper takes more of the weight.
        weight = np.maximum(slopes.pitch[carrier], 1e-3)
        return Links(member, carrier, stretch, weight, landing[carrier])

    def _nails(self, links: Links) -> Links:
        """Collars, blocking and the like hang on whatever firm member they touch."""
        contacts = self._structure.contacts
        a, b = contacts.member, contacts.other
        firm = np.r_[np.zeros(len(self._members), bool), True]  # the last is the ground
        loose, taken = ~self._mark(links.member), np.zeros(len(a), bool)
        free = ~np.isin(b * len(firm) + a, links.member * len(firm) + links.carrier)
        for _ in range(TALLEST_STACK):
            grown = links.member[firm[links.carrier] & ~firm[links.member]]
            if not len(grown):
                new = free & loose[a] & ~firm[a] & firm[b]
                taken |= new
                if not len(grown := a[new]):
                    break
            firm[grown] = True
        return Links.plumb(a[taken], b[taken], contacts.touch[taken])
