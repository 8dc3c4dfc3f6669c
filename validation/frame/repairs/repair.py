"""A change to a frame, and the test of whether it cures a finding."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from ....base.errors import FrameError
from ..frame import Frame
from ..geometry.arrays import Indices
from ..geometry.boxes import Boxes
from ..structure import Structure
from ..verdict import Finding, Verdict

MOST_TRIED = 8  # each takes a solve


@dataclass(frozen=True)
class Repair:
    title: str
    names: tuple[str, ...]  # of the members that change, and then of the new ones
    before: Boxes  # those that change, in the world, with their axes in the order of `after`'s
    after: Boxes

    @classmethod
    def changing(cls, title: str, structure: Structure, rows: Indices, boxes: Boxes) -> "Repair":
        """`boxes` are in the house's coordinates, as the structure's members are."""
        members = structure.members
        each = np.arange(len(rows)).repeat([len(members.copies[row]) for row in rows])
        names = tuple(name for row in rows for name in members.copies[row])
        before, after = (members.boxes_in_world(b[each]) for b in (members.boxes[rows], boxes))
        return cls(title, names, before, after)

    @classmethod
    def adding(cls, title: str, structure: Structure, kind: str, boxes: Boxes) -> "Repair":
        taken = set(structure.frame.names)
        free = (name for n in count(1) if (name := f"Added{kind}_{n:02d}") not in taken)
        after = structure.members.boxes_in_world(boxes)
        return cls(title, tuple(islice(free, len(boxes))), after[:0], after)

    def applied(self, frame: Frame) -> Frame:
        changed = set(self.names)
        kept = np.flatnonzero([name not in changed for name in frame.names])
        notches = {name: its for name, its in frame.notches.items() if name not in changed}
        names = (*(frame.names[n] for n in kept), *self.names)
        return Frame(names, Boxes.joined([frame.boxes[kept], self.after]), notches=notches)


def first_cure(
    proposals: Iterable[Repair],
    frame: Frame,
    verdict: Verdict,
    finding: Finding,
    judge: Callable[[Frame], Verdict],
) -> Repair | None:
    """The first after which the finding is gone, and the house as a whole is better."""
    for repair in islice(proposals, MOST_TRIED):
        with suppress(FrameError):
            after = judge(repair.applied(frame))
            lingers = any(
                set(found.members) & set(finding.members) or not finding.members
                for found in after.findings_of(finding.test)
            )
            is_less_alike = (
                verdict.likeness
                and after.likeness
                and (verdict.likeness.alike > after.likeness.alike)
            )
            if not (lingers or is_less_alike) and after.merit > verdict.merit:
                return repair
    return None
