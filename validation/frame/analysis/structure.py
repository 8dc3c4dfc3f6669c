"""The analysed frame that every check reads. Each part is worked out once, on first use."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ..frame import Frame
from ..geometry.arrays import Indices, Mask, components, marked, matching
from ..lumber import Loading
from ..roles import CATEGORIES, STUDS, Role
from ..thresholds import SLACK, Limits
from .causes import Causes
from .contacts import find_contacts, near_ends
from .decks import Decks
from .joints import Kind
from .members import Members
from .rows import Rows
from .supports import Supports

PASSES_BY = 0.15  # m above and below: a stud that flanks a window sill


class Structure:
    def __init__(
        self,
        frame: Frame,
        limits: Limits,
        constraints: Mapping[str, Any] | None = None,
        underlay: Mapping[str, float] | None = None,
    ) -> None:
        self.frame, self._limits = frame, limits
        self.constraints = constraints or {}  # the task's
        self.members = Members(frame, limits)
        if underlay:
            self.members.underlay[:] = [underlay.get(name, 0) for name in self.members.names]
        self.contacts = find_contacts(self.members, limits)

    def mark(self, indices: Indices) -> Mask:
        return marked(indices, len(self.members))

    @cached_property
    def supports(self) -> Supports:
        return Supports(self.members, self.contacts, self._limits)

    @cached_property
    def rows(self) -> Rows:
        which = self.members.are(Role.JOIST, Role.RIM, Role.RAFTER) | self.beams
        return Rows(which | self.roof_beams, self.members, self.supports, self._limits)

    @cached_property
    def causes(self) -> Causes:
        return Causes(self.members, self.supports)

    @cached_property
    def clusters(self) -> Indices:
        """A label per member, shared by all that are connected through contacts."""
        return components(len(self.members), self.contacts.member, self.contacts.other)

    def connected_to(self, which: Mask) -> Mask:
        return self.mark(self.clusters[which])[self.clusters]

    def category(self, name: str) -> Mask:
        in_wall = self.window_sills
        return self.members.are(*CATEGORIES[name]) & ~in_wall | in_wall & (name == "walls")

    @cached_property
    def window_sills(self) -> Mask:
        """Sills and plates in the middle of a wall: between studs that run on past them."""
        members, contacts = self.members, self.contacts
        a, b = contacts.member, contacts.other
        flanks = members.are(*STUDS)[b] & (members.top[b] > members.top[a] + PASSES_BY)
        flanks &= members.bottom[b] < members.bottom[a] - PASSES_BY
        start, end = near_ends(contacts.touch, members.length[a], self._limits.hanger_reach)
        carries_floor = self.mark(a[members.are(Role.JOIST, Role.RAFTER)[b]])
        flanked = self.mark(a[flanks & start]) & self.mark(a[flanks & end]) & ~carries_floor
        return (
            members.are(Role.SILL, Role.PLATE)
            & ~members.grounded
            & (flanked | members.say("window"))
        )

    @cached_property
    def blocking(self) -> Mask:
        """Pieces named as joists that only fill one bay between two joists."""
        members, joints = self.members, self.supports.joints
        named = members.are(Role.JOIST)
        hung = joints.member[(joints.kind == Kind.HANGS) & named[joints.carrier]]
        twice = np.bincount(hung, minlength=len(members)) >= 2
        crossed = ~members.level  # cross bridging
        return named & (twice | crossed) & (members.length <= self._limits.max_gap)

    @cached_property
    def beams(self) -> Mask:
        """Beams by name, and whatever else lies level and carries joists, flat plates aside."""
        members, joints = self.members, self.supports.joints
        joists = members.are(Role.JOIST) & ~self.blocking
        carriers = self.mark(joints.carrier[joists[joints.member] & (joints.kind != Kind.BRACED)])
        return members.are(Role.BEAM) | carriers & members.level & ~members.flat_plates

    @cached_property
    def roof_beams(self) -> Mask:
        """Purlins, ridge beams and all else that lies level across rafters and carries them."""
        members, joints = self.members, self.supports.joints
        joints = joints[self.rafters[joints.member] & (joints.kind != Kind.BRACED)]
        crossing = ~members.parallel_in_plan(joints.member, joints.carrier)
        return self.mark(joints.carrier[crossing]) & members.level & ~members.flat_plates

    @cached_property
    def joists(self) -> Mask:
        """Joists by name, and rims that have floor on both sides."""
        members, rows = self.members, self.rows
        flanked = self.mark(rows.member[np.isfinite(rows.next_distance).all(axis=1)])
        return (members.are(Role.JOIST) & ~self.blocking) | (
            members.are(Role.RIM) & flanked & ~self.beams
        )

    @cached_property
    def rafters(self) -> Mask:
        return self.members.are(Role.RAFTER)

    @cached_property
    def tie_beams(self) -> Mask:
        """Collars and ties with no role, under a post that props a rafter in their plane."""
        members, joints = self.members, self.supports.joints
        ties = members.are(Role.COLLAR, Role.NONE) & members.level
        ties &= members.width <= members.depth + SLACK
        feet = joints[members.upright[joints.member] & ties[joints.carrier]]
        heads = joints[self.rafters[joints.member]]
        foot, head = matching(feet.member, heads.carrier)
        tie = feet.carrier[foot]
        return self.mark(tie[members.parallel_in_plan(tie, heads.member[head])])

    @cached_property
    def outriggers(self) -> Mask:
        """Lookouts that bear on something between their ends, as on a gable wall."""
        members, joints = self.members, self.supports.joints
        joints = joints[members.are(Role.LOOKOUT)[joints.member]]
        ends = near_ends(joints.stretch, members.length[joints.member], self._limits.hanger_reach)
        return self.mark(joints.member[~np.logical_or(*ends)])

    @cached_property
    def _decks(self) -> Decks:
        return Decks(self.members, self.contacts, self.supports, self.clusters, self._limits)

    @property
    def ceilings(self) -> Mask:
        return self._decks.ceilings

    @property
    def open_ended(self) -> Mask:
        """Ceilings and lofts, which need not reach from wall to wall."""
        return self._decks.open_ended

    def loadings(self) -> list[tuple[str, Mask, Loading]]:
        """The repetitive members by duty: what to call them, which they are, and their loads."""
        return [
            ("floor joist", self.joists & ~self.ceilings, self._limits.floor),
            ("ceiling joist", self.joists & self.ceilings, self._limits.ceiling),
            ("rafter", self.rafters, self._limits.roof),
        ]
