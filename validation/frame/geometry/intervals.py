"""Intervals along many lines at once."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Indices, Table, group_max, group_min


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
        order = np.lexsort((self.start, self.line))
        line, start, end = self.line[order], self.start[order], self.end[order]
        # Each line lies clear of the last, so that one running maximum serves them all.
        reach = np.ptp(np.r_[start, end, 0]) + within + 1
        shift = np.cumsum(np.diff(line, prepend=line[:1]) != 0) * reach
        opens = np.r_[True, (start + shift)[1:] > np.maximum.accumulate(end + shift + within)[:-1]]
        opens, union = opens[: len(self)], np.empty(len(self), int)
        union[order] = np.cumsum(opens) - 1
        return Intervals(line[opens], start[opens], group_max(union, self.end, opens.sum())), union

    def between(self) -> tuple["Intervals", Indices]:
        """The spaces between merged intervals, and the interval before each space."""
        before = np.flatnonzero(self.line[:-1] == self.line[1:])
        return Intervals(self.line[before], self.end[before], self.start[before + 1]), before


def clusters(line: Indices, at: Floats, reach: Floats | float, longest: float) -> Indices:
    """A number for each group of points that reach each other, in order along each line.

    A longer chain than `longest` is cut into equal parts.
    """
    order = np.lexsort((at, line))
    line, at, reach = line[order], at[order], np.broadcast_to(reach, at.shape)[order]
    # End to end on one axis, so that a running maximum serves all the lines.
    place = np.cumsum(np.where(np.diff(line, prepend=-1), 1, np.diff(at, prepend=0).clip(0, 1)))
    before = np.maximum.accumulate(place + reach)[:-1]
    after = np.minimum.accumulate((place - reach)[::-1])[::-1][1:]
    starts = np.r_[True, after > before][: len(at)]
    chain = np.cumsum(starts) - 1
    low, high = group_min(chain, at, len(at))[chain], group_max(chain, at, len(at))[chain]
    parts = np.ceil((high - low) / longest)
    part = np.minimum(np.floor((at - low) / np.maximum(high - low, 1e-9) * parts), parts - 1)
    labels = np.empty(len(at), int)
    labels[order] = np.cumsum(starts | (np.diff(part, prepend=0) != 0)) - 1
    return labels
