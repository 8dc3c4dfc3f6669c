"""One analysis of the model, at one set of stiffnesses, under every combination of loads."""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, dot, group_max, group_sum, marked
from ..model.capacities import RUNS_ON
from ..model.contacts import Kind
from ..model.joints import GROUND
from ..model.loads import combinations, full_load
from ..model.model import Model
from .equilibrium import Equilibrium, State
from .sag import Spans, find_spans, sag_ratios, spread, truss_sag
from .springs import Springs
from .stresses import Forces, Stresses, element_forces, overall

FAILED_SLIP = 0.05  # m, at which a joint carries a tenth more than its capacity
# A partial load is solved afresh if it puts a joint so many kN over its capacity, or a steadying
# spring so many times.
SUSPECT, SWAYS = 0.3, 2.0


@dataclass(frozen=True)
class Response:
    state: State  # of the joints, under the full load or a partial one that moves them more
    displacement: Floats  # (nodes, 3), likewise
    spring_forces: Floats  # (springs, cases)
    forces: Forces
    spans: Spans
    terms: Floats  # (4, elements), of `Stresses.ratios` in the worst combination
    stress: Floats  # by element, as a share of what is allowed
    sag: Floats  # likewise
    allowed_sag: Floats  # m
    excess: Floats  # by member; it fails over 1
    spread: Floats  # by member, m
    spreading: Mask

    @property
    def overloaded(self) -> Mask:
        return self.excess > 1

    @property
    def gives_way(self) -> bool:
        return bool(self.spreading.any() or self.slipped.any() or not self.state.balanced)

    @property
    def slipped(self) -> Mask:
        """By spring: three for each joint, and then those that steady the members."""
        return np.abs(self.state.stretch) > FAILED_SLIP


class Analysis:
    def __init__(self, model: Model) -> None:
        self.model, self.springs = model, Springs(model)
        self._equilibrium = Equilibrium(self.springs)
        forces, self._clamped, self._across = self.springs.loading(model.loads)
        self._loads = forces - self._equilibrium.unbalanced(self._clamped)
        self._full, self._combinations = full_load(model.limits), combinations(model.limits)
        self._stresses = Stresses(model)

    def respond(self, share: Floats, before: Response | None = None) -> Response:
        """`share` is how much of each member's stiffness counts: along, sideways and in depth."""
        model, springs, equilibrium = self.model, self.springs, self._equilibrium
        beams, limits, timber = model.beams, model.limits, springs.timber(share)
        start = before.state if before else equilibrium.at_rest()
        state = equilibrium.settle(timber, dot(self._loads, self._full), start)
        movements, forces = equilibrium.respond(timber, self._loads, state)
        if not equilibrium.is_exact(forces.sum(axis=1), self._loads.sum(axis=1)):
            state = replace(state, balanced=False)
        inner = element_forces(springs, forces[: len(timber)] + self._clamped, self._across)
        joints = forces[len(timber) :][: 3 * len(model.joints)].reshape(-1, 3, len(self._full))

        factors, duration = self._combinations.factors, self._combinations.duration
        ratios = self._stresses.ratios(inner.combined(factors), duration)
        total = overall(ratios)
        worst = (np.arange(len(total)), total.argmax(axis=1))
        spans = find_spans(beams, *self._supports(dot(joints, self._full)))
        moved = movements[: 3 * len(beams.at)].reshape(-1, 3, len(self._full))
        sag, allowed = truss_sag(
            model, moved[:, 2], *sag_ratios(model, springs.rigidity, inner, spans)
        )
        excess = np.maximum(
            total[worst] / limits.span_tolerance**2, sag / limits.deflection_tolerance
        )
        displacement = self._in_house(moved.sum(axis=2))
        return Response(
            state,
            displacement,
            forces[len(timber) :],
            inner,
            spans,
            ratios[:, *worst],
            total[worst],
            sag,
            allowed,
            group_max(beams.owner, excess, len(model.members), 0),
            outward := spread(model, displacement),
            outward > limits.max_spread,
        )

    def tipped(self, share: Floats, response: Response) -> tuple[State, Floats] | None:
        """The joints and the displacement under a partial load that the joints cannot hold, if any.

        The partial loads were answered with the joints as the full load leaves them. That shows
        where one would lift or slide, and only then is that load solved in its own right.
        """
        model, equilibrium, timber = self.model, self._equilibrium, self.springs.timber(share)
        joints, springs = model.joints, self.springs
        # A wall that lets go of what is over it cannot tip anything.
        holds = ~joints.parallel & ~(model.walls.studs | model.walls.plates)[joints.members[:, 0]]
        upward = (holds[:, None] & (joints.axes[:, :, 2] > 0.99)).ravel()
        slack = np.r_[np.where(upward, SUSPECT, np.inf), SWAYS * springs.push[len(upward) :]]
        rows, loads = np.flatnonzero(np.isfinite(slack)), self._combinations.factors * self._full
        forces = np.einsum("nc,lc->ln", response.spring_forces[rows], loads)
        over = np.maximum(forces - springs.push[rows], -forces - springs.pull[rows]) > slack[rows]
        for load in loads[over.any(axis=1)]:
            state = equilibrium.settle(timber, dot(self._loads, load), response.state)
            if not state.balanced or np.abs(state.stretch).max() > FAILED_SLIP:
                return state, self._in_house(
                    state.movement[: 3 * len(model.beams.at)].reshape(-1, 3)
                )
        return None

    def _in_house(self, movement: Floats) -> Floats:
        axes = self.model.members.boxes.axes[self.model.beams.member]
        return np.einsum("nk,nkj->nj", movement, axes)

    def _supports(self, forces: Floats) -> tuple[Floats, Mask]:
        """How hard each node is pushed up across its member, and which nodes have a seat."""
        members, joints, beams = self.model.members, self.model.joints, self.model.beams
        on_first = np.einsum("nk,nkj->nj", forces, joints.axes)
        up = dot(members.boxes.axes[joints.members, 2], on_first[:, None]) * (1, -1)
        nodes, count = beams.joint_nodes, len(beams.at)
        # A rafter's head or a truss's joint may be held by thrust alone.
        heads = (joints.at > members.length[joints.members] / 2 - RUNS_ON) & ~joints.parallel[
            :, None
        ]
        heads = members.sloped[joints.members] & (heads | (joints.kind == Kind.PLATED)[:, None])
        seats: Indices = np.r_[nodes[joints.axes[:, 0, 2] > 0.99, 0], nodes[heads]]
        free = nodes != GROUND
        return group_sum(nodes[free], up[free], count), marked(seats[seats != GROUND], count)
