"""How far each member sags under live load, and how far the eaves spread."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Table, dot, group_max, unit
from ..geometry.intervals import clusters
from ..model.beams import Beams
from ..model.capacities import END_NAILS
from ..model.joints import GROUND
from ..model.loads import CEILING, EVEN_SPANS, FLOOR, ODD_SPANS, SLOPES, cases
from ..model.model import Model
from .stresses import Forces

# Of a member's greatest reaction. A lesser one, within it or at its end, does not end a span.
SUPPORT_SHARE, END_SHARE = 0.2, 0.05
SHORTEST_SPAN = 1.0  # m; a shorter one may sag as much as this one
SAMPLES = np.array([0, 0.4, 0.5, 0.6, 1])[:, None, None]  # along an element
LIVE = np.array(
    [cases(*FLOOR), cases(ODD_SPANS), cases(EVEN_SPANS), cases(CEILING), cases(*SLOPES)]
)


@dataclass(frozen=True, eq=False)
class Spans(Table):
    """The span or overhang that each element is part of."""

    start: Indices  # nodes
    end: Indices
    overhang: Mask


def find_spans(beams: Beams, reactions: Floats, seated: Mask) -> Spans:
    """A support is a node where the member is pushed up, or its first or last seat."""
    member, nodes = beams.member, np.arange(len(beams.at))
    greatest = group_max(member, reactions, len(beams.first))[member]
    share = np.where(beams.inner, SUPPORT_SHARE, END_SHARE)
    supports = reactions > np.maximum(share * greatest, 1e-3)
    seats = nodes[seated]
    supports[seats[np.diff(member[seats], prepend=-1) != 0]] = True
    supports[seats[np.diff(member[seats], append=-1) != 0]] = True
    stops = supports | ~beams.inner
    start = np.maximum.accumulate(np.where(stops, nodes, 0))[beams.start]
    end = np.minimum.accumulate(np.where(stops, nodes, len(nodes))[::-1])[::-1][beams.start + 1]
    return Spans(start, end, ~(supports[start] & supports[end]))


def sag_ratios(
    model: Model, rigidity: Floats, forces: Forces, spans: Spans
) -> tuple[Floats, Floats]:
    """Each element's greatest sag as a share of what is allowed, and what is allowed, in metres.

    The sag comes from the member's own curvature, so supports that sink do not add to it.
    """
    beams, forces = model.beams, forces.combined(LIVE)
    length, stiffness = beams.length[:, None], rigidity[:, None]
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
    return _against_limits(model, sag * model.spanning[beams.owner, None], span)


def mid_span_sag(forces: Forces, length: Floats, rigidity: Floats) -> Floats:
    """Of each element, below the line between its ends, under all loads."""
    ends, load = (forces.start[1] + forces.end[1]).sum(axis=1), forces.load[1].sum(axis=1)
    return length**2 * (ends / 16 - 5 * load * length / 384) / rigidity


def truss_sag(model: Model, rise: Floats, ratio: Floats, allowed: Floats) -> tuple[Floats, Floats]:
    """The same, or where it is worse, the sag of a truss's chord from its one end to the other.

    `rise` is each node's movement across its member, by load case.
    """
    beams, members = model.beams, model.members
    first, last = beams.first[beams.owner], beams.last[beams.owner]
    rise, span = np.einsum("nc,lc->nl", rise, LIVE), beams.at[last] - beams.at[first]
    part = ((beams.at[beams.start] - beams.at[first]) / np.maximum(span, 0.01))[:, None]
    sag = rise[first] * (1 - part) + rise[last] * part - rise[beams.start]
    chords = model.trussed & model.decked & members.level
    whole, limit = _against_limits(model, sag * chords[beams.owner, None], span)
    return np.maximum(ratio, whole), np.where(whole > ratio, limit, allowed)


def spread(model: Model, displacement: Floats) -> Floats:
    """How far each rafter's foot moves outward, with that of the rafters across from it."""
    members, joints, count = model.members, model.joints, len(model.members)
    rafters = np.r_[model.rafters & model.common | model.principals, False][joints.members]
    # A fascia, which has only end nails, is no foot.
    firm = ~joints.parallel & (joints.push[:, 2] > END_NAILS)
    nodes = model.beams.joint_nodes[rafters & firm[:, None]]
    nodes = nodes[nodes != GROUND]
    rafter = model.beams.member[nodes]
    rafter, first = np.unique(rafter[np.argsort(nodes, kind="stable")], return_index=True)
    downhill = -unit(members.grain[rafter, :2])
    outward = dot(displacement[np.sort(nodes)[first], :2], downhill)
    # Rafters are across from each other if they lie in one upright plane, and face apart.
    heading = np.rint(np.arctan2(downhill[:, 1], downhill[:, 0]) / np.pi * 12).astype(int) % 24
    aside = dot(members.boxes.centres[rafter], members.across[rafter]) * np.where(
        heading < 12, 1, -1
    )
    plane = clusters(model.building[rafter] * 12 + heading % 12, aside, 0.1, 0.9)
    sides = group_max(2 * plane + heading // 12, outward, 2 * len(rafter), 0).reshape(-1, 2)
    found = np.zeros(count)
    found[rafter] = (outward + sides[plane, 1 - heading // 12]) * (
        outward > sides[plane].max(axis=1) / 4
    )
    return found


def _against_limits(model: Model, sag: Floats, span: Floats) -> tuple[Floats, Floats]:
    limits = model.limits
    ratio = [each.deflection_ratio for each in (*[limits.floor] * 3, limits.ceiling, limits.roof)]
    # The rafter tables take a slope's sag and span in plan.
    length = np.maximum(span, SHORTEST_SPAN) / model.members.run[model.beams.owner].clip(0.1)
    allowed = length[:, None] / ratio
    worst = (np.arange(len(sag)), (sag / allowed).argmax(axis=1))
    return (sag / allowed)[worst].clip(0), allowed[worst]


def _before(beams: Beams, values: Floats) -> Floats:
    """The sum over each element's forerunners in its member."""
    total = np.cumsum(values, axis=0, dtype=float) - values
    return total - total[np.searchsorted(beams.start, beams.first[beams.owner])]
