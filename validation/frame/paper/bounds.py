"""Each member as the paper sees it: a box along the world's axes."""

from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, components, marked
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..structure import Structure, once
from ..thresholds import SLACK
from .members import named_members

DECIMALS = 6  # of a metre; the noise of moving a house lies below this


class Bounds:
    """In the order of `named_members`, and in plan from the house's own corner."""

    def __init__(self, structure: Structure) -> None:
        boxes, self._limits = structure.frame.boxes[named_members(structure).rows], structure.limits
        low, high = boxes.centres - boxes.reach, boxes.centres + boxes.reach
        self.origin = low.min(axis=0) * (1, 1, 0) if len(low) else np.zeros(3)
        self.low, self.high = ((each - self.origin).round(DECIMALS) for each in (low, high))
        plan = (self.high - self.low)[:, :2]
        self.run, self.along = plan.max(axis=1), plan.round(DECIMALS).argmax(axis=1)
        # From the member's own box: the upright box of a rafter is as deep as the roof is high.
        self.width, self.depth, _ = np.sort(2 * boxes.half, axis=1).round(DECIMALS).T

    def near(self, low: Floats, high: Floats, margin: float) -> tuple[Indices, Indices]:
        """Each of these boxes, with each member that is within `margin` of it on every axis."""
        return near_pairs(_boxes(low, high), _boxes(self.low, self.high), margin + SLACK)

    @cached_property
    def reach_ground(self) -> Mask:
        count = len(self.low)
        clusters = components(count, *self.near(self.low, self.high, self._limits.contact))
        return marked(clusters[self.low[:, 2] < self._limits.ground - SLACK], count)[clusters]


bounds_of = once(Bounds)


def runs(groups: Indices, start: Floats, end: Floats) -> Indices:
    """A label for each chain of overlapping intervals within a group, rising with its start."""
    count = len(groups)
    opens = np.repeat([1, -1], count)
    order = np.lexsort((-opens, np.r_[start, end].round(DECIMALS), np.tile(groups, 2)))
    closed = np.cumsum(opens[order]) == 0
    labels = np.empty(2 * count, int)
    labels[order] = np.cumsum(closed)
    return labels[:count]


def _boxes(low: Floats, high: Floats) -> Boxes:
    return Boxes.upright((low + high) / 2, (high - low) / 2)
