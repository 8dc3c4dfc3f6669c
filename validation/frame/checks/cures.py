"""What would let an overloaded member carry its load."""

import math
from itertools import product

import numpy as np

from .. import lumber
from ..geometry.arrays import Floats, Indices
from ..model.design_values import design_values
from ..structure import Structure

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
    choices = choices[(choices >= own - 0.002).all(axis=1)]
    serves = np.ones(len(choices), bool)
    for response in (structure.solution.response, structure.solution.stiffened):
        elements = np.flatnonzero(np.isin(model.beams.owner, group))
        measures = np.vstack([response.terms, response.stress, response.sag])
        worst = np.unique(elements[measures[:, elements].argmax(axis=1)])
        rows, sides = np.tile(worst, len(choices)), choices.repeat(len(worst), axis=0).T
        stress = structure.solution.stress_with(response, rows, sides)
        sag = response.sag[rows] * _flexibility(structure, rows, sides)
        serves &= (np.maximum(stress, sag) <= MARGIN).reshape(-1, len(worst)).all(axis=1)
    return tuple(choices[serves][0].tolist()) if serves.any() else None


def _flexibility(structure: Structure, elements: Indices, sides: Floats) -> Floats:
    """How many times as much each element would sag with these sides."""
    model = structure.model
    owner, own = model.beams.owner[elements], model.beams.sides[:, elements]
    values = design_values(*sides, model.repetitive[owner], structure.limits.species)
    axial = (
        model.design_values.elasticity[owner]
        * own.prod(axis=0)
        / values.elasticity
        / sides.prod(axis=0)
    )
    return axial * np.where(
        model.trussed[owner] & ~model.rafters[owner], 1, (own[1] / sides[1]) ** 2
    )


def shorter_span(structure: Structure, group: Indices) -> float:
    """In plan. Under an even load bending goes with the span's square; otherwise with the span."""
    solution, beams = structure.solution, structure.model.beams
    elements, longest = np.flatnonzero(np.isin(beams.owner, group)), math.inf
    for response in (solution.response, solution.stiffened):
        spans = response.spans[elements]
        span = (beams.at[spans.end] - beams.at[spans.start]) * structure.members.run[
            beams.owner[elements]
        ]
        stress, sag, shear = (
            each[elements] / MARGIN for each in (response.stress, response.sag, response.terms[-1])
        )
        power = np.where(structure.model.common[beams.owner[elements]], 0.5, 0.75)
        over = np.max([stress**power, sag ** (1 / 3), shear], axis=0)
        longest = min(longest, (span / np.maximum(over, 1))[over > 1].min(initial=math.inf))
    return math.floor(longest * SIMPLE_SPAN * 10) / 10 if math.isfinite(longest) else 0.0
