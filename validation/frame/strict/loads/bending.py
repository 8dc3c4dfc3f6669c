"""Moment, shear and sag of every span and overhang, by beam theory on its length in plan."""

from dataclasses import dataclass

import numpy as np

from ...analysis.members import Members
from ...geometry.arrays import Floats, Indices, Mask, Table, times
from ...geometry.intervals import Intervals
from ...thresholds import SLACK
from .bearings import Bearings
from .takedown import merged, totals
from .tributary import Forces

# Effects are found under each load and here: a simple span sags most within 0.08 L of its middle.
DEEPEST = (0.44, 0.5, 0.56)
SPANS_AT_ONCE = 512  # few enough to stay in the cache


@dataclass(frozen=True, eq=False)
class Bent(Table):
    """The greatest effects in each span or overhang, with a column for each case of loading."""

    member: Indices
    start: Floats
    end: Floats
    overhung: Mask
    moment: Floats
    shear: Floats
    sag: Floats  # downward, times EI


def bend(members: Members, bearings: Bearings, loads: Forces, cases: Floats) -> Bent:
    """`cases` has a column of factors on the four loads for each case."""
    spans, count = bearings.spans, len(members)
    stations = (spans.start[:, None] + spans.length[:, None] * DEEPEST).ravel()
    middles = Forces(spans.line.repeat(len(DEEPEST)), stations, np.zeros((len(stations), 4)))
    lying = ~members.upright & (bearings.count > 0)
    loads = merged(Forces.joined([loads[lying[loads.member]], middles]))
    loads = Forces(loads.member, loads.position, times(loads.force, cases))
    tips = _overhangs(members, bearings, loads)

    # An overhang's moment is taken up by the span next to it.
    rows = [spans.line, spans.line + count]
    next_to = [bearings.counterweight[spans.line, 0] == spans.end]
    next_to.append(bearings.counterweight[spans.line, 1] == spans.start)
    hogging = [tips.moment[row] * its[:, None] for row, its in zip(rows, next_to, strict=True)]
    inner, turns = _all_spans(members, bearings, loads, *hogging)
    for row, its, turn in zip(rows, next_to, turns, strict=True):
        reach = bearings.overhangs.length[row] * members.run[spans.line]
        tips.sag[row[its]] -= (turn * reach[:, None])[its]
    tips = tips[(bearings.overhangs.length > SLACK) & lying[tips.member]]
    return Bent.joined([inner, tips])


def _overhangs(members: Members, bearings: Bearings, loads: Forces) -> Bent:
    parts, member, x = bearings.overhangs, loads.member, loads.position
    beyond = np.maximum(bearings.first[member] - x, x - bearings.last[member])
    loads, beyond = loads[beyond > 0], beyond[beyond > 0]
    member = loads.member
    part = member + len(members) * (loads.position > bearings.last[member])
    arm, reach = beyond * members.run[member], parts.length[part] * members.run[member]
    effects = (arm, _shearing(members, member, arm), arm**2 * (3 * reach - arm) / 6)
    sums = (totals(part, loads.force * each[:, None], len(parts)) for each in effects)
    return Bent(parts.line, parts.start, parts.end, np.ones(len(parts), bool), *sums)


def _all_spans(
    members: Members, bearings: Bearings, loads: Forces, before: Floats, after: Floats
) -> tuple[Bent, Floats]:
    """Also EI times how far each end turns. `before` and `after` hog the two ends."""
    spans, bent, turns = bearings.spans, [], []
    span, loads = _within(spans, bearings, loads)
    for first in range(0, max(len(spans), 1), SPANS_AT_ONCE):
        part = slice(first, first + SPANS_AT_ONCE)
        on = slice(*np.searchsorted(span, (part.start, part.stop)))
        its = _spans(members, spans[part], span[on] - first, loads[on], before[part], after[part])
        bent.append(its[0])
        turns.append(its[1])
    return Bent.joined(bent), np.concatenate(turns, axis=1)


def _spans(
    members: Members, spans: Intervals, span: Indices, loads: Forces, before: Floats, after: Floats
) -> tuple[Bent, list[Floats]]:
    run = members.run[spans.line]
    length = np.maximum(spans.length * run, 1e-6)[:, None]
    force, whole = loads.force, length[span]
    a = ((loads.position - spans.start[span]) * run[span])[:, None]
    b = whole - a
    first = np.searchsorted(span, span)  # the first load on the same span

    def total(values: Floats) -> Floats:
        return totals(span, values, len(spans))

    def so_far(values: Floats) -> Floats:
        running = np.cumsum(values, axis=0)
        return running - (running - values).take(first, axis=0)

    def to_come(values: Floats) -> Floats:
        return total(values).take(span, axis=0) - so_far(values)

    def greatest(values: Floats) -> Floats:
        result = np.zeros((len(spans), values.shape[1]))
        rows, starts = np.unique(span, return_index=True)
        if len(rows):
            result[rows] = np.maximum.reduceat(values, starts)
        return result

    left, right = so_far(force * a), to_come(force * b)
    hog_a, hog_b = before.take(span, axis=0), after.take(span, axis=0)
    moment = (b * (left - hog_a) + a * (right - hog_b)) / whole
    sag = b * ((whole**2 - b**2) * (left - hog_a) - so_far(force * a**3))
    sag += a * ((whole**2 - a**2) * (right - hog_b) - to_come(force * b**3))
    couple = (before - after) / length
    shears = [
        np.abs(total(force * far * _shearing(members, loads.member[:, None], near)) / length + turn)
        for near, far, turn in ((a, b, couple), (b, a, -couple))
    ]
    turns = [
        (total(force * a * b * (whole + far)) / length - (2 * own + other) * length) / 6
        for far, own, other in ((b, before, after), (a, after, before))
    ]
    effects = greatest(np.abs(moment)), np.maximum(*shears), greatest(sag / (6 * whole))
    return Bent(spans.line, spans.start, spans.end, np.zeros(len(spans), bool), *effects), turns


def _within(spans: Intervals, bearings: Bearings, loads: Forces) -> tuple[Indices, Forces]:
    """The loads inside spans, with the span of each. Those over a support bend nothing."""
    at = bearings.key(loads.member, loads.position)
    span = np.searchsorted(bearings.key(spans.line, spans.start), at) - 1
    inside = at < np.r_[bearings.key(spans.line, spans.end), -np.inf][span]
    return span[inside], loads[inside]


def _shearing(members: Members, member: Indices, from_support: Floats) -> Floats:
    """A load within one depth of a support goes partly straight into it: NDS 3.4.3.1."""
    return np.minimum(from_support / members.depth[member], 1)
