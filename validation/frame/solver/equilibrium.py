"""Finds the movements at which the springs balance a load."""

from dataclasses import dataclass

import numpy as np
import qdldl
from scipy import sparse

from ....base.errors import FrameError
from ..geometry.arrays import Floats, counting, dot
from ..model.joints import HARDENING
from .springs import Springs

BALANCED = 0.25  # kN, the most that any joint's force may be out
ROUNDING = 1e-4  # of the load
WHOLE_STEPS, MOST_STEPS = 6, 60


@dataclass(frozen=True)
class State:
    movement: Floats
    stretch: Floats  # of each joint's spring
    force: Floats  # that each was last expected to carry
    balanced: bool


class Equilibrium:
    def __init__(self, springs: Springs) -> None:
        self._springs, self._timber = springs, len(springs.elastic)
        self._forward, self._back = springs.matrix, springs.matrix.T.tocsr()
        self._assemble, self._stiffness = _assembly(springs.matrix)
        self._factor: qdldl.Solver | None = None
        self.steps = 0

    def at_rest(self) -> State:
        nothing = np.zeros(len(self._springs.stiffness))
        return State(np.zeros(self._springs.size), nothing, nothing, False)

    def settle(self, timber: Floats, load: Floats, state: State) -> State:
        """Newton's method on stretch and force together (Hintermüller and Stadler, 2006).

        A slipping joint gets its secant stiffness until its force agrees, and only then none.
        """
        springs, movement, expected = self._springs, state.movement, state.force
        stretch = self._forward @ movement
        for step in range(MOST_STEPS):
            joints = stretch[self._timber :]
            limit, secant = self._law(joints)
            agrees = np.clip(expected / limit, 0, 1) * (secant < springs.stiffness)
            tangent, offset = secant * (1 - agrees), secant * agrees * joints
            self._factorise(np.r_[timber, tangent + np.abs(limit) / HARDENING])
            change = (
                self._solve(load - self._back @ np.r_[np.zeros(self._timber), offset]) - movement
            )
            further = self._forward @ change
            joints = joints + further[self._timber :]
            force = tangent * joints + offset
            expected = np.clip(force, -springs.pull, springs.push)
            force += np.abs(limit) / HARDENING * joints
            error = np.abs(force - self._force(joints)) - 0.05 * np.abs(force)
            settled = error.max(initial=0) < BALANCED and error.clip(0).sum() < 4 * BALANCED
            # How far a frame falls need not be known exactly.
            fallen = step > 2 * WHOLE_STEPS and np.abs(stretch[self._timber :]).max() > HARDENING
            if settled or fallen:
                return State(movement + change, joints, expected, True)
            # Contacts that open and close by turns would never settle with whole steps.
            size = (
                1.0
                if step < WHOLE_STEPS
                else self._best_step(timber, stretch, further, dot(load, change))
            )
            movement, stretch = movement + size * change, stretch + size * further
        return State(movement, stretch[self._timber :], expected, False)

    def respond(self, timber: Floats, loads: Floats, state: State) -> tuple[Floats, Floats]:
        """The movements and the springs' forces in each load case, with the joints as they are."""
        limit, secant = self._law(state.stretch)
        stiffness = np.r_[timber, secant + np.abs(limit) / HARDENING]
        self._factorise(stiffness)
        movements = np.stack([self._solve(load) for load in loads.T], axis=1)
        return movements, stiffness[:, None] * (self._forward @ movements)

    def is_exact(self, forces: Floats, load: Floats) -> bool:
        """Not where stiffnesses lie too far apart for the arithmetic, as at absurd sizes."""
        return bool(np.abs(self._back @ forces - load).sum() <= ROUNDING * np.abs(load).sum())

    def unbalanced(self, forces: Floats) -> Floats:
        """What these forces in the timber put on the nodes."""
        return self._back[:, : self._timber] @ forces

    def _best_step(self, timber: Floats, stretch: Floats, further: Floats, work: Floats) -> float:
        """The share of a step at which the frame's energy is least."""
        from scipy.optimize import brentq  # slow to load, and a sound house seldom needs it

        count = self._timber
        start, rate = (dot(timber * each[:count], further[:count]) for each in (stretch, further))

        def slope(size: float) -> Floats:
            joints = self._force(stretch[count:] + size * further[count:])
            return start + size * rate + dot(joints, further[count:]) - work

        if slope(0) >= 0 or slope(1) <= 0:
            return 1.0
        return float(brentq(slope, 0, 1, xtol=1e-4, rtol=0.01))

    def _force(self, stretch: Floats) -> Floats:
        limit, secant = self._law(stretch)
        return (secant + np.abs(limit) / HARDENING) * stretch

    def _law(self, stretch: Floats) -> tuple[Floats, Floats]:
        """Each joint's capacity the way that it is stretched, and its secant stiffness."""
        springs = self._springs
        limit = np.where(stretch < 0, -springs.pull, springs.push)
        return limit, np.minimum(springs.stiffness, np.abs(limit) / (np.abs(stretch) + 1e-15))

    def _factorise(self, stiffness: Floats) -> None:
        self.steps += 1
        if not self._springs.size:  # all of it floats, or lies on the ground
            return
        self._stiffness.data = self._assemble @ stiffness
        if self._factor is None:
            try:
                self._factor = qdldl.Solver(self._stiffness, upper=True)
            except RuntimeError:
                raise FrameError(
                    "The frame cannot be solved. Build it at full size, in metres."
                ) from None
        else:
            self._factor.update(self._stiffness, upper=True)

    def _solve(self, load: Floats) -> Floats:
        return self._factor.solve(load) if self._factor and load.any() else np.zeros(len(load))


def _assembly(matrix: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csc_matrix]:
    """The stiffness matrix's upper half, and the map from the springs' stiffness to its entries."""
    size, entries = matrix.shape[1], np.arange(matrix.nnz)
    spring = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    one, step = counting(matrix.indptr[spring + 1] - entries)
    i, j = matrix.indices[one].astype(int), matrix.indices[one + step].astype(int)
    places, place = np.unique(np.maximum(i, j) * size + np.minimum(i, j), return_inverse=True)
    starts = np.r_[0, np.cumsum(np.bincount(spring[one], minlength=matrix.shape[0]))]
    products = matrix.data[one] * matrix.data[one + step]
    assemble = sparse.csc_array((products, place, starts), (len(places), matrix.shape[0]))
    columns = np.searchsorted(places, np.arange(size + 1) * size)
    return assemble, sparse.csc_matrix((np.ones(len(places)), places % size, columns), (size, size))
