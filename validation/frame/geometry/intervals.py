"""Intervals along many lines at once."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Indices, Table, group_max


@dataclass(frozen=True, eq=False)
class Intervals(Table):
    line: Indices
    start: Floats
    end: Floats

    @property
    def length(self) -> Floats:
        return self.end - self.start

    @property
    def middle(self) -> Floats:
        return (self.start + self.end) / 2

    def merged(self, within: float = 0.0) -> tuple["Intervals", Indices]:
        """The unions, ordered along each line, and the union that each interval went into."""
        count = len(self)
        steps = np.repeat([1, -1], count)
        order = np.lexsort((-steps, np.r_[self.start, self.end + within], np.tile(self.line, 2)))
        opens = (steps[order] == 1) & (np.cumsum(steps[order]) == 1)
        union = np.empty(2 * count, int)
        union[order] = np.cumsum(opens) - 1
        first = order[opens]
        ends = group_max(union[:count], self.end, len(first))
        return Intervals(self.line[first], self.start[first], ends), union[:count]

    def between(self) -> tuple["Intervals", Indices]:
        """The spaces between merged intervals, and the interval before each space."""
        before = np.flatnonzero(self.line[:-1] == self.line[1:])
        return Intervals(self.line[before], self.end[before], self.start[before + 1]), before
