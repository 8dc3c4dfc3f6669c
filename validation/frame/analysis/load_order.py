"""Works up from the ground to choose, among the possible joints, those that do carry load."""

from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import Mask, group_max, group_min, marked
from ..roles import Role
from ..thresholds import SLACK, Limits
from .joints import Joints, Kind
from .members import Members
from .stack import Stack


def carrying(possible: Joints, given: Joints, members: Members, limits: Limits) -> Mask:
    """Which `possible` joints carry load, starting from the `given` ones."""
    # Where two members could each hang on the other, the deeper one carries.
    deepest_first = np.argsort(-members.depth[possible.carrier].round(3), kind="stable")
    taken = _Climb(possible[deepest_first], given, members, limits).run()
    return marked(deepest_first[taken], len(possible))


class _Climb:
    """Takes the surest joints first, since what is carried cannot then carry its carrier.

    First bearings between the carrier's own supports, then hangers, and last joints on an
    overhang. Each joint taken can make others ready, so the three queues refill as they drain.
    """

    def __init__(self, joints: Joints, given: Joints, members: Members, limits: Limits) -> None:
        self.member, self.carrier = joints.member.tolist(), joints.carrier.tolist()
        self.start, self.end = joints.stretch.T.tolist()
        self.bears, self.hangs = ((joints.kind == k).tolist() for k in (Kind.BEARS, Kind.HANGS))
        carriers = members.boxes[joints.carrier]
        position = carriers.along(joints.points(members))
        self.position = np.clip(position, -carriers.half[:, 0], carriers.half[:, 0]).tolist()
        self.upright = members.upright.tolist()
        # An overhang under joists is the cantilever test's to judge; under rafters it is no one's.
        rafters = members.are(Role.RAFTER)[joints.member]
        on_beam = members.are(Role.JOIST)[joints.member] & members.bearers[joints.carrier]
        on_joist = rafters & members.are(Role.JOIST)[joints.carrier]
        on_joist &= members.parallel_in_plan(joints.member, joints.carrier)
        on_joist |= (
            members.are(Role.RIM)[joints.member] & members.are(Role.JOIST, Role.RIM)[joints.carrier]
        )
        self.longest_overhang = np.select(
            [joints.kind == Kind.BEARS, on_beam | on_joist],
            [np.where(rafters, limits.eave, np.inf), limits.max_overhang],
        )
        self.reach = limits.hanger_reach + SLACK

        # The outermost supports of each member so far.
        self.first = group_min(given.member, given.stretch[:, 0], len(members)).tolist()
        self.last = group_max(given.member, given.stretch[:, 1], len(members)).tolist()
        self.grown = set(given.member.tolist())
        self.waiting: list[list[int]] = [[] for _ in self.upright]
        for joint, carrier in enumerate(self.carrier):
            self.waiting[carrier].append(joint)
        self.settled = [False] * len(joints)
        self.stack = Stack(members, self.reach, len(joints))

    def run(self) -> list[int]:
        taken: list[int] = []
        queues: tuple[list[int], ...] = ([], [], [])
        while True:
            self._queue_ready(*queues)
            queue = next((queue for queue in queues if queue), None)
            if queue is None:
                return taken
            taken += self._take(queue)
            queue.clear()

    def _queue_ready(self, bearings: list[int], hangers: list[int], overhung: list[int]) -> None:
        for carrier in filter(self.waiting.__getitem__, self.grown):
            first, last = self.first[carrier] - self.reach, self.last[carrier] + self.reach
            outside = []
            for joint in self.waiting[carrier]:
                if first <= self.position[joint] <= last or self.upright[carrier]:
                    (bearings if self.bears[joint] else hangers).append(joint)
                elif not self.settled[joint]:
                    outside.append(joint)
                    overhang = max(first - self.position[joint], self.position[joint] - last)
                    if overhang <= self.longest_overhang[joint]:
                        overhung.append(joint)
            self.waiting[carrier] = outside
        self.grown.clear()

    def _take(self, queue: list[int]) -> Iterator[int]:
        first, last, settled, lay = self.first, self.last, self.settled, self.stack.lay
        for joint in sorted(queue):
            if settled[joint]:
                continue
            settled[joint] = True
            member, start, end = self.member[joint], self.start[joint], self.end[joint]
            if self.hangs[joint] and first[member] - SLACK <= end and start <= last[member] + SLACK:
                continue  # that end is held already
            if not lay(member, self.carrier[joint]):
                continue
            if start < first[member]:
                first[member] = start
                self.grown.add(member)
            if end > last[member]:
                last[member] = end
                self.grown.add(member)
            yield joint
