"""What would let an overloaded member carry its load."""

import math
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from .. import lumber
from ..geometry.arrays import Floats, Indices, group_max
from ..model.design_values import design_values
from ..structure import Structure
from .causes import causes

if TYPE_CHECKING:
    from ..solver.response import Response

MARGIN = 0.9  # of its capacity, that a cured member carries
DEPTHS = (*lumber.DEPTHS, 0.337)
BEAMS = [
    (width, depth)
    for width, depth in product((0.038, 0.076, 0.089, 0.114, 0.152), DEPTHS)
    if depth > width and (depth < 0.3 or width > 0.08)
]
POSTS = [(0.038, 0.14), (0.038, 0.184), *((side, side) for side in lumber.DEPTHS)]
SIMPLE_SPAN = 0.85  # of a continuous span, that is as strong if the member is cut at its supports


def larger_section(structure: Structure, group: Indices) -> tuple[float, float] | None:
    """The least lumber that serves, as thin as may be: a member's width is the harder to change."""
    model, members, first = structure.model, structure.members, group[0]
    choices = np.array(POSTS if members.plumb[first] else BEAMS)
    own = np.sort([members.width[first], members.depth[first]])
    same = np.abs(choices - (members.width[first], members.depth[first])).max(axis=1) < 0.002
    choices = choices[(choices >= own - 0.002).all(axis=1) & ~same]
    serves = np.ones(len(choices), bool)
    for response in _states(structure):
        elements = np.flatnonzero(np.isin(model.beams.owner, group))
        measures = np.vstack([response.terms, response.stress, response.sag])
        worst = np.unique(elements[measures[:, elements].argmax(axis=1)])
        rows, sides = np.tile(worst, len(choices)), choices.repeat(len(worst), axis=0).T
        stress = structure.solution.stress_with(response, rows, sides)
        sag = response.sag[rows] * _flexibility(structure, response, rows, sides)
        serves &= (np.maximum(stress, sag) <= MARGIN).reshape(-1, len(worst)).all(axis=1)
    return tuple(choices[serves][0].tolist()) if serves.any() else None


def shorter_span(structure: Structure, group: Indices) -> float:
    """In plan. Under an even load bending goes with the span's square; otherwise with the span."""
    model, count, longest = structure.model, len(structure.members), math.inf
    beams, power = model.beams, np.where(model.common[group], 0.5, 0.75)
    for response in _states(structure):
        spans, measures = response.spans, (response.stress, response.sag, response.terms[-1])
        length = (beams.at[spans.end] - beams.at[spans.start]) * (
            np.maximum(*measures[:2]) > MARGIN
        )
        span, stress, sag, shear = (
            group_max(beams.owner, each, count, 0)[group] for each in (length, *measures)
        )
        over = np.max(
            [(stress / MARGIN) ** power, (sag / MARGIN) ** (1 / 3), shear / MARGIN], axis=0
        )
        shorter = span * structure.members.run[group] / over.clip(1)
        longest = min(longest, shorter[span > 0].min(initial=math.inf))
    return math.floor(longest * SIMPLE_SPAN * 10) / 10 if math.isfinite(longest) else 0.0


def _states(structure: Structure) -> list["Response"]:
    """A cure must serve for the load that a member has, and for what it will draw when stiffer."""
    return [each for each in (structure.solution.response, causes(structure).cured) if each]


def _flexibility(
    structure: Structure, response: "Response", elements: Indices, sides: Floats
) -> Floats:
    """How many times as much each element would sag. A truss sags as its chords stretch."""
    model = structure.model
    owner, own = model.beams.owner[elements], model.beams.sides[:, elements]
    values = design_values(sides, model.repetitive[owner], structure.limits.species)
    stretch = model.design_values.elasticity[owner] / values.elasticity * (own / sides).prod(axis=0)
    chords = model.trussed[owner] & (response.terms[:, elements].argmax(axis=0) == 0)
    return stretch * np.where(chords, 1, (own[1] / sides[1]) ** 2)
