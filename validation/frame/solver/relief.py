"""Looks for a way down for a frame's loads on which nothing is overloaded.

Timber is elastic, so a stiff member may draw load that it need not carry, as a partition does from
a truss. An overloaded member is therefore softened as a whole, and the frame solved again. Where
there is another path the load takes it; where there is none the overload stays, and is the fault.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats, Mask, group_max, group_min
from ..model.model import Model
from .response import FAILED_SLIP, Analysis, Response
from .stresses import IN_DEPTH, SHEAR, SIDEWAYS, WALL_SHARE

ROUNDS = 5
AIM = 0.85  # of its capacity, that a softened member is meant to come down to
LEAST_STEP, LEAST_SHARE = 0.2, 0.02  # of its stiffness, in one round and in all
# Our allowance: a single board or a plate rolls and slips on its nails when it is pushed sideways.
SIDEWAYS_SHARE = 0.1


@dataclass(frozen=True)
class Outcome:
    response: Response  # in which the frame stands, or else which shows best why it does not
    share: Floats  # of each member's stiffness in it
    overloaded: Mask
    least_excess: Floats  # each member's, in any round


def relieve(analysis: Analysis) -> Outcome:
    share = as_built = _as_built(analysis.model)
    first = last = analysis.respond(share)
    for turn in range(ROUNDS):
        # Softening only adds to a movement, but one round shows what else is at fault.
        if not last.overloaded.any() or not last.state.balanced or (turn and last.gives_way):
            break
        share = np.maximum(share * _softening(analysis.model, last, turn), LEAST_SHARE * as_built)
        last = analysis.respond(share, last)
    least = np.minimum(first.excess, last.excess)
    at_fault = _at_fault(analysis.model, first, last)

    if not (at_fault.any() or last.gives_way or last.overloaded.any()):
        if tipped := analysis.tipped(share, last):
            last = replace(last, state=tipped[0], displacement=tipped[1])
        return Outcome(last, share, last.overloaded, least)
    if at_fault.any() or first.gives_way:
        return _without_the_walls(analysis, Outcome(first, as_built, at_fault, least))
    return Outcome(last, share, last.overloaded, last.excess)


def _as_built(model: Model) -> Floats:
    members, share = model.members, np.ones((len(model.members), 3))
    upright = members.boards & (members.boxes.axes[:, 2, 2] > 0.99)
    share[members.level & (upright | model.walls.plates), SIDEWAYS] = SIDEWAYS_SHARE
    share[model.wall_rims, IN_DEPTH] = WALL_SHARE
    return share


def _softening(model: Model, response: Response, turn: int) -> Floats:
    """More for a greater overload, and more each round; and most where the overload is."""
    terms = response.terms[:SHEAR].copy()
    terms[IN_DEPTH] = np.max([terms[IN_DEPTH], response.terms[SHEAR], response.sag], axis=0)
    relief = AIM / np.maximum(np.maximum(response.stress, response.sag), AIM)
    steps = relief ** (terms / np.maximum(terms.max(axis=0), 1e-9) * 3 * 1.5**turn)
    owner, count = model.beams.owner, len(model.members)
    step = np.stack([group_min(owner, each, count, 1) for each in steps], axis=1)
    return np.where(response.overloaded[:, None], np.maximum(step, LEAST_STEP), 1)


def _at_fault(model: Model, first: Response, last: Response) -> Mask:
    """Overloaded as built, and no better for softening, or better only by giving way."""
    change = np.linalg.norm(last.displacement - first.displacement, axis=1)
    sank = group_max(model.beams.member, change, len(first.excess), 0) > FAILED_SLIP / 4
    stays = last.excess > (np.maximum(1, 0.8 * first.excess) if last.gives_way else 1)
    return first.overloaded & (stays | sank)


def _without_the_walls(analysis: Analysis, outcome: Outcome) -> Outcome:
    """Where plates and rims are overloaded, the fault may be a header that leaves it to them."""
    walls = analysis.model.trim
    if not (outcome.overloaded & walls).any() or outcome.response.gives_way:
        return outcome
    model, worst = analysis.model, outcome.response.stress.argmax()
    if model.walls.plates[model.beams.owner[worst]] and not model.short_plates[worst]:
        return outcome  # there is no header
    touch = analysis.model.contacts.both_ways()
    stack = outcome.overloaded & walls
    for _ in ("the next plate", "a rim", "the plate on that"):
        stack = stack | walls & analysis.model.mark(touch.a[stack[touch.b] & touch.parallel])
    share = outcome.share * np.where(stack[:, None], (1, 1, LEAST_SHARE), 1)
    alone = analysis.respond(share, outcome.response)
    relieved = outcome.response.overloaded & ~outcome.overloaded
    overloaded = alone.overloaded & ~relieved
    if alone.gives_way or not (overloaded & ~walls).any():
        return outcome
    return Outcome(alone, share, overloaded, outcome.least_excess)
