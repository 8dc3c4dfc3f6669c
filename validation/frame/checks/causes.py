"""Sorts what went wrong in the solve into causes, and what only follows from them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..geometry.arrays import Indices, Mask
from ..roles import STUDS, Role
from ..structure import Structure, once

if TYPE_CHECKING:
    from ..solver.response import Response

MOVES, FALLS = 0.05, 0.5  # m
FOLLOWERS = (*STUDS, Role.PLATE, Role.NONE)  # these go where the main members take them


@dataclass(frozen=True)
class Causes:
    overloaded: Mask
    spreading: Mask  # rafters
    falling: Mask
    slipping: Indices  # joints
    follows: Mask  # from a collapse, or if there is none from the overloads
    cured: "Response | None" = None  # with the overloaded members stiffer

    @property
    def collapses(self) -> bool:
        return bool(self.spreading.any() or self.falling.any() or len(self.slipping))


@once
def causes(structure: Structure) -> Causes:
    """A weak beam is the cause of all that comes right when it is made stiff."""
    solution, model, members = structure.solution, structure.model, structure.members
    found, overloaded = _collapse(structure), solution.overloaded
    minor = structure.are(*FOLLOWERS) | model.trim
    # A plate that spans an opening by itself lacks a header, whatever else is weak.
    alone = ~model.short_plates & (
        solution.response.stress > 2 * solution.utilisation[~minor].max(initial=0)
    )
    unheaded = overloaded & model.walls.plates & model.mark(model.beams.owner[alone])
    minor &= ~unheaded
    # A ridge board is not meant to be a beam, so an untied roof is not its fault.
    beams = overloaded & ~minor & ~model.common & ~model.principals
    beams &= ~(members.boards & found.spreading.any()) | structure.are(Role.HIP, Role.VALLEY)
    stiff = solution.stiffened(beams) if beams.any() else None
    if stiff and not stiff.gives_way:
        kept, none = beams | overloaded & stiff.overloaded, np.zeros(len(members), bool)
        follows = overloaded | found.spreading | found.falling
        found = Causes(kept, none, none, found.slipping[:0], follows)
    if not found.collapses:
        dragged = found.overloaded & _carried_along(structure, minor, found.overloaded & ~minor)
        found = replace(
            found, overloaded=found.overloaded & ~dragged, follows=found.follows | dragged
        )
    if not found.overloaded.any():
        return found
    same = stiff and (found.overloaded == beams).all()
    return replace(found, cured=stiff if same else solution.stiffened(found.overloaded))


def _collapse(structure: Structure) -> Causes:
    """What gives way. Whatever is overloaded near that is taken to follow from it."""
    solution, model = structure.solution, structure.model
    response, overloaded, moved = solution.response, solution.overloaded, solution.movement > MOVES
    spreading, none = response.spreading, np.zeros(len(moved), bool)
    slipping = np.flatnonzero(response.slipped[: 3 * len(model.joints)].reshape(-1, 3).any(axis=1))
    falling = solution.turning & (solution.movement > FALLS) & ~spreading
    if spreading.any():
        # A joist that drops is no fault of the roof's, and may be what lets the roof spread.
        falling &= structure.are(Role.JOIST, Role.BEAM) & ~model.trussed & (solution.drop > FALLS)
    elif response.gives_way and not (overloaded.any() or falling.any() or len(slipping)):
        falling = solution.turning if solution.turning.any() else moved
    if (main := falling & ~structure.are(*FOLLOWERS)).any():
        falling = main

    if spreading.any() or falling.any():
        touch, near = model.contacts.both_ways(), spreading | moved | solution.turning
        dragged = overloaded & (near | model.mark(touch.a[near[touch.b]]))
        return Causes(overloaded & ~dragged, spreading, falling, slipping[:0], moved | dragged)
    if overloaded.any():
        return Causes(overloaded, none, none, slipping[:0], none)
    return Causes(none, none, none, slipping, moved & bool(len(slipping)))


def _carried_along(structure: Structure, minor: Mask, weak: Mask) -> Mask:
    """The plates, rims and studs that bend only as the weak members near them do."""
    touch, reached = structure.model.contacts.both_ways(), weak
    for _ in ("a joist or cripple", "a plate", "its cap or stud", "a rim or plate", "its cap"):
        passes = reached[touch.b] & (minor[touch.a] | weak[touch.b])
        reached = reached | structure.model.mark(touch.a[passes])
    return minor & reached
