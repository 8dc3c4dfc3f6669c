"""How far each member sags between its supports under live load."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Table, group_max
from ..model.beams import Beams
from ..model.loads import CEILING, EVEN_SPANS, FLOOR, ODD_SPANS, SLOPES, cases
from ..model.model import Model
from .forces import Forces

SUPPORT_SHARE = 0.2  # of a member's greatest reaction; a lesser one does not end a span
SHORTEST_SPAN = 1.0  # m; a shorter one may sag as much as this one
SAMPLES = np.array([0, 0.4, 0.5, 0.6, 1])[:, None, None]  # along an element
LIVE = np.array([cases(*FLOOR), cases(ODD_SPANS), cases(EVEN_SPANS), cases(CEILING), cases(*SLOPES)])


@dataclass(frozen=True, eq=False)
class Spans(Table):
    """The span or overhang that each element is part of."""

    start: Indices  # nodes
    end: Indices
    overhang: Mask


def find_spans(beams: Beams, reactions: Floats, seated: Mask) -> Spans:
    """A support is a node where the member is pushed up, or an end that has a seat."""
    member, nodes = beams.member, np.arange(len(beams.at))
    greatest = group_max(member, reactions, len(beams.first))[member]
    supports = (reactions > np.maximum(SUPPORT_SHARE * greatest, 1e-3)) | seated & ~beams.inner
    stops = supports | ~beams.inner
    start = np.maximum.accumulate(np.where(stops, nodes, 0))[beams.start]
    end = np.minimum.accumulate(np.where(stops, nodes, len(nodes))[::-1])[::-1][beams.start + 1]
    return Spans(start, end, ~(supports[start] & supports[end]))


def sag_ratios(model: Model, rigidity: Floats, forces: Forces, spans: Spans) -> tuple[Floats, Floats]:
    """Each element's greatest sag as a share of what is allowed, and what is allowed, in metres.

    The sag comes from the member's own curvature, so supports that sink do not add to it.
    """
    beams, limits, forces = model.beams, model.limits, forces.combined(LIVE)
    length, stiffness = beams.length[:, None], rigidity[beams.owner, None]
    start, end = forces.start[1] / stiffness, forces.end[1] / stiffness
    middle = -forces.load[1] * length / 8 / stiffness
    turn = length * ((start + end) / 2 + middle * 2 / 3)
    rise = length * (_before(beams, turn) + length * (start / 3 + end / 6 + middle / 3))
    height = np.zeros((len(beams.at), len(LIVE)))
    height[beams.start + 1] = _before(beams, rise) + rise
    t = SAMPLES
    bow = t * (1 - t) * (start * (2 - t) + end * (1 + t) + middle * 2 * (1 + t - t**2)) / 6
    curve = height[beams.start] + rise * t - length**2 * bow

    # An overhang is measured from the line of the span behind it.
    first, last = beams.first[beams.owner], beams.last[beams.owner]
    before, after = spans.overhang & (spans.start == first), spans.overhang & (spans.end == last)
    next_span = np.searchsorted(beams.start, np.clip([spans.start - 1, spans.end], first, last - 1))
    low = np.select([after, before], [spans.start[next_span[0]], spans.end], spans.start)
    high = np.select([after, before], [spans.start, spans.end[next_span[1]]], spans.end)
    measurable = (high > low) & ~(before & after)
    at = beams.at[beams.start, None] + length * t - beams.at[low, None]
    slope = (height[high] - height[low]) / np.maximum(beams.at[high] - beams.at[low], 0.01)[:, None]
    sag = (height[low] + slope * at - curve).max(axis=0) * measurable[:, None]

    span = (beams.at[spans.end] - beams.at[spans.start]) * np.where(spans.overhang, 2, 1)
    ratio = np.array([limits.floor.deflection_ratio] * 3 + [limits.ceiling.deflection_ratio, limits.roof.deflection_ratio])
    # The rafter tables take a slope's sag and span in plan.
    allowed = np.maximum(span, SHORTEST_SPAN)[:, None] / ratio / model.members.run[beams.owner, None].clip(0.1)
    share = sag / allowed * model.spanning[beams.owner, None]
    worst = share.argmax(axis=1)[:, None]
    return np.take_along_axis(share, worst, 1)[:, 0].clip(0), np.take_along_axis(allowed, worst, 1)[:, 0]


def _before(beams: Beams, values: Floats) -> Floats:
    """The sum over each element's forerunners in its member."""
    total = np.cumsum(values, axis=0, dtype=float) - values
    return total - total[np.searchsorted(beams.start, beams.first[beams.owner])]
