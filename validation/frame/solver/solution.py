"""A solved frame: each member's load, utilisation and displacement."""

from functools import cached_property

import numpy as np

from ....base.errors import HarnessError
from ..geometry.arrays import Floats, Indices, Mask, dot, group_best, group_max, group_sum
from ..model.joints import GROUND
from ..model.loads import combinations
from ..model.model import Model
from .relief import relieve
from .response import FAILED_SLIP, Analysis, Response
from .sag import mid_span_sag
from .stresses import AXIAL, MODES, SHEAR, Stresses, overall

STIFFER = 6.0  # how much a cure is taken to stiffen a member
IMBALANCE = 1e-3  # of the load


class Solution:
    def __init__(self, model: Model) -> None:
        self.model, self._analysis = model, Analysis(model)
        self.outcome = relieve(self._analysis)
        self.response, self.overloaded = self.outcome.response, self.outcome.overloaded
        self.converged = self.response.state.balanced
        applied = model.loads.force[model.reach_ground[model.loads.member]].sum()
        if self.converged and not abs(self.reactions - applied) <= IMBALANCE * applied + 1e-6:
            raise HarnessError(f"The ground takes {self.reactions:.3f} kN of {applied:.3f} kN.")

    @cached_property
    def utilisation(self) -> Floats:
        """Each member's greatest stress or sag, as a share of what is allowed."""
        response, count = self.response, len(self.model.members)
        found = group_max(
            self.model.beams.owner, np.maximum(response.stress, response.sag), count, 0
        )
        relief = self.outcome.least_excess / np.maximum(response.excess, 1e-9)
        return found * np.where(self.overloaded, 1, relief)

    def stiffened(self, which: Mask) -> Response:
        """With these members stiffer, as a cure would make them: they then draw more load."""
        share = self.outcome.share * np.where(which, STIFFER, 1)[:, None]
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
        swing = np.linalg.norm(
            moved[beams.last[beams.which]] - moved[beams.first[beams.which]], axis=1
        )
        return self.model.mark(np.flatnonzero(beams.which)[swing > FAILED_SLIP])
