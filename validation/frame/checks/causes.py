"""Sorts what went wrong in the solve into causes, and what only follows from them."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Indices, Mask
from ..roles import STUDS, Role
from ..structure import Structure, once

MOVES, FALLS = 0.05, 0.5  # m
FOLLOWERS = (*STUDS, Role.PLATE, Role.NONE)  # these go where the main members take them


@dataclass(frozen=True)
class Causes:
    """At most one of the last three explains what `follows`."""

    follows: Mask
    overloaded: Mask
    spreading: Mask  # rafters
    falling: Mask
    slipping: Indices  # joints


@once
def causes(structure: Structure) -> Causes:
    solution, model, members = structure.solution, structure.model, structure.members
    response, nobody = solution.response, np.zeros(len(members), bool)
    moved, overloaded = solution.movement > MOVES, solution.overloaded
    minor = structure.are(*FOLLOWERS) | model.wall_rims
    spreading = response.spread > structure.limits.max_spread
    slipping = np.flatnonzero(response.slipped[: 3 * len(model.joints)].reshape(-1, 3).any(axis=1))

    # A joist that drops is no fault of the roof's, and may be what lets the roof spread.
    falling = solution.turning & (solution.movement > FALLS) & ~spreading
    if spreading.any():
        falling &= structure.are(Role.JOIST, Role.BEAM) & ~model.trussed & (solution.drop > FALLS)
    elif not (overloaded.any() or falling.any() or len(slipping)):
        falling = solution.turning
    if (falling & ~minor).any():
        falling &= ~minor

    if spreading.any() or falling.any():
        touch = model.contacts.both_ways()
        near = spreading | moved | solution.turning
        near = near | model.mark(touch.a[near[touch.b]])
        # A beam that is too weak is at fault, whatever its failure brings down.
        beams = ~members.boards & ~members.plumb & ~minor & ~spreading
        beams |= structure.are(Role.HIP, Role.VALLEY)
        dragged = overloaded & near & ~beams
        return Causes(moved | dragged, overloaded & ~dragged, spreading, falling, slipping[:0])
    if overloaded.any():
        dragged = overloaded & _carried_along(structure, minor, overloaded & ~minor)
        return Causes(dragged, overloaded & ~dragged, nobody, nobody, slipping[:0])
    return Causes(moved, nobody, nobody, nobody, slipping)


def _carried_along(structure: Structure, minor: Mask, weak: Mask) -> Mask:
    """The plates, rims and studs that bend only as the weak members near them do."""
    touch, reached = structure.model.contacts.both_ways(), weak
    for _ in ("a joist or cripple", "a plate", "its cap or stud", "a rim or plate", "its cap"):
        passes = reached[touch.b] & (minor[touch.a] | weak[touch.b])
        reached = reached | structure.model.mark(touch.a[passes])
    return minor & reached
