"""Solves a frame: looks for a way down for its loads on which nothing is overloaded.

Timber is elastic, so a stiff member may draw load that it need not carry, as a partition does from
a truss. An overloaded member is therefore softened as a whole, and the frame solved again. Where
there is another path the load takes it; where there is none the overload stays, and is the fault.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ....base.errors import HarnessError
from ..geometry.arrays import Floats, Indices, Mask, dot, group_best, group_max, group_min, group_sum
from ..model.joints import GROUND
from ..model.loads import combinations
from ..model.model import Model
from .response import FAILED_SLIP, Analysis, Response
from .sag import mid_span_sag
from .stresses import AXIAL, IN_DEPTH, MODES, SHEAR, SIDEWAYS, WALL_SHARE, Stresses, overall

ROUNDS = 5
AIM = 0.85  # of its capacity, that a softened member is meant to come down to
LEAST_STEP, LEAST_SHARE = 0.2, 0.02  # of its stiffness, in one round and in all
# Our allowance: a single board or a plate rolls and slips on its nails when it is pushed sideways.
SIDEWAYS_SHARE = 0.1
STIFFER = 4.0  # how much a cure is taken to stiffen a member
IMBALANCE = 1e-3  # of the load


class Solution:
    def __init__(self, model: Model) -> None:
        self.model, self._analysis = model, Analysis(model)
        members, count = model.members, len(model.members)
        upright = members.boards & (members.boxes.axes[:, 2, 2] > 0.99)
        self._share = share = np.ones((count, 3))
        share[members.level & (upright | model.walls.plates), SIDEWAYS] = SIDEWAYS_SHARE
        share[model.wall_rims, IN_DEPTH] = WALL_SHARE

        first = last = self._analysis.respond(share)
        for turn in range(ROUNDS):
            # Softening only adds to a movement, but one round shows what else is at fault.
            if (
                not (last.excess > 1).any()
                or not last.state.balanced
                or turn
                and self._gives_way(last)
            ):
                break
            share = np.maximum(share * self._softening(last, turn), LEAST_SHARE * self._share)
            last = self._analysis.respond(share, last)
        stands = not (self._gives_way(last) or (last.excess > 1).any())
        if stands and (tipped := self._analysis.tipped(share, last)):
            first = last = replace(last, state=tipped[0], displacement=tipped[1])
            stands = False

        self.overloaded = self._at_fault(first, last) & ~stands
        # As built, unless it was only in shedding load that the frame failed.
        as_built = not stands and (self.overloaded & (first.excess > 1)).any() | self._gives_way(
            first
        )
        self.response: Response = first if as_built else last
        if as_built:
            self._unmask_headers()
        self.converged = self.response.state.balanced
        self._least_excess = np.minimum(first.excess, last.excess)
        self._check_balance()

    @cached_property
    def utilisation(self) -> Floats:
        """Each member's greatest stress or sag, as a share of what is allowed."""
        response, count = self.response, len(self.model.members)
        found = group_max(
            self.model.beams.owner, np.maximum(response.stress, response.sag), count, 0
        )
        relief = self._least_excess / np.maximum(response.excess, 1e-9)
        return found * np.where(self.overloaded, 1, relief)

    @cached_property
    def stiffened(self) -> Response:
        """With the overloaded members stiffer, as their cure will make them: they then draw more."""
        share = self._share * np.where(self.overloaded, STIFFER, 1)[:, None]
        return self._analysis.respond(share, self.response)

    @cached_property
    def lift(self) -> Floats:
        """At each joint, the kN with which the second member holds the first up under all loads."""
        joints = self.model.joints
        forces = self.response.spring_forces[: 3 * len(joints)].sum(axis=1).reshape(-1, 3)
        return dot(forces, joints.axes[:, :, 2])

    @cached_property
    def carried(self) -> Floats:
        """The kN that each member takes, from its own surface and from other members."""
        loads, (a, b) = self.model.loads, self.model.joints.members.T
        count, joined = len(self.model.members), b != GROUND
        taken = group_sum(np.where(self.lift > 0, b, a)[joined], np.abs(self.lift)[joined], count)
        return taken + group_sum(loads.member, loads.force, count)

    @cached_property
    def reactions(self) -> float:
        model = self.model
        ground, loads = model.beams.joint_nodes == GROUND, model.loads
        direct = loads.force[model.members.footings[loads.member]].sum()
        return float(direct + self.lift[ground[:, 1]].sum() - self.lift[ground[:, 0]].sum())

    @cached_property
    def movement(self) -> Floats:
        """How far each member moves, at most."""
        distance = np.linalg.norm(self.response.displacement, axis=1)
        return group_max(self.model.beams.member, distance, len(self.model.members), 0)

    @cached_property
    def drop(self) -> Floats:
        beams = self.model.beams
        return group_max(beams.member, -self.response.displacement[:, 2], len(beams.first), 0)

    @cached_property
    def shape(self) -> Floats:
        """(elements, 3, 3): how far the start, middle and end of each move, in the house's axes."""
        beams, response = self.model.beams, self.response
        start, end = response.displacement[beams.start], response.displacement[beams.start + 1]
        bow = mid_span_sag(response.forces, beams.length, self._analysis.springs.rigidity)
        down = -self.model.members.boxes.axes[beams.owner, 2]
        return np.stack([start, (start + end) / 2 + down * bow[:, None], end], axis=1)

    @cached_property
    def greatest_displacement(self) -> Floats:
        """Of each member, along the world's axes."""
        members, points = self.model.members, self.shape.reshape(-1, 3)
        owner = self.model.beams.owner.repeat(3)
        most = group_best(owner, np.linalg.norm(points, axis=1))
        found = np.zeros((len(members), 3))
        found[owner[most]] = members.turned_back(points[most])
        return found

    @cached_property
    def modes(self) -> Floats:
        """What stresses each element most."""
        terms, pulled = self.response.terms, self.response.forces.axial.sum(axis=1) > 0
        mode = np.where(
            terms[SHEAR] > terms[:SHEAR].sum(axis=0), SHEAR, terms[:SHEAR].argmax(axis=0)
        )
        return np.where(pulled & (mode == AXIAL), "tension", np.array(MODES)[mode])

    def stress_with(self, response: Response, elements: Indices, sides: Floats) -> Floats:
        """What the stress in these elements would be, were their width and depth `sides`."""
        loading = combinations(self.model.limits)
        forces = response.forces[elements].combined(loading.factors)
        return overall(Stresses(self.model, elements, sides).ratios(forces, loading.duration)).max(
            axis=1
        )

    @cached_property
    def turning(self) -> Mask:
        """The members that swing about a support, or that follow one that does."""
        beams, moved = self.model.beams, self.response.displacement
        swing = np.linalg.norm(moved[beams.last[beams.which]] - moved[beams.first[beams.which]], axis=1)
        return self.model.mark(np.flatnonzero(beams.which)[swing > FAILED_SLIP])

    def _unmask_headers(self) -> None:
        """Where plates and rims are overloaded, the fault may be a header that leaves it to them."""
        walls = self.model.walls.plates | self.model.wall_rims
        if not (self.overloaded & walls).any() or (self.overloaded & ~walls).any():
            return
        self._share = self._share * np.where((self.overloaded & walls)[:, None], (1, 1, LEAST_SHARE), 1)
        alone = self._analysis.respond(self._share, self.response)
        if (headers := (alone.excess > 1) & ~walls).any() and not self._gives_way(alone):
            self.response, self.overloaded = alone, headers

    def _gives_way(self, response: Response) -> bool:
        spreads = (response.spread > self.model.limits.max_spread).any()
        return bool(spreads or response.slipped.any() or not response.state.balanced)

    def _softening(self, response: Response, turn: int) -> Floats:
        """More for a greater overload, and each round; and most where the overload is."""
        terms = response.terms[:SHEAR].copy()
        terms[IN_DEPTH] = np.max([terms[IN_DEPTH], response.terms[SHEAR], response.sag], axis=0)
        relief = AIM / np.maximum(np.maximum(response.stress, response.sag), AIM)
        steps = relief ** (terms / np.maximum(terms.max(axis=0), 1e-9) * 3 * 1.5**turn)
        owner, count = self.model.beams.owner, len(self.model.members)
        step = np.stack([group_min(owner, each, count, 1) for each in steps], axis=1)
        return np.where(response.excess[:, None] > 1, np.maximum(step, LEAST_STEP), 1)

    def _at_fault(self, first: Response, last: Response) -> Mask:
        """Overloaded as built, and no better for softening, or better only by giving way."""
        beams = self.model.beams
        change = np.linalg.norm(last.displacement - first.displacement, axis=1)
        sank = group_max(beams.member, change, len(first.excess), 0) > FAILED_SLIP / 4
        stays = last.excess > (np.maximum(1, 0.8 * first.excess) if self._gives_way(last) else 1)
        found = (first.excess > 1) & (stays | sank)
        return found if found.any() or self._gives_way(first) else last.excess > 1

    def _check_balance(self) -> None:
        model = self.model
        applied = model.loads.force[model.reach_ground[model.loads.member]].sum()
        if self.converged and not abs(self.reactions - applied) <= IMBALANCE * applied + 1e-6:
            raise HarnessError(f"The ground takes {self.reactions:.3f} kN of {applied:.3f} kN.")
