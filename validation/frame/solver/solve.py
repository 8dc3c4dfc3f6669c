"""Solves a frame: looks for a way down for its loads on which nothing is overloaded."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, dot, group_max, marked
from ..model.contacts import Kind
from ..model.joints import GROUND
from ..model.loads import combinations, full_load
from ..model.model import Model
from .equilibrium import HARDENING, Equilibrium, State
from .forces import Forces, element_forces
from .sag import Spans, find_spans, sag_ratios
from .springs import Springs
from .stresses import IN_DEPTH, SHEAR, Stresses

P = dict(rounds=6, target=0.85, power=2.0, grow=1.5, floor=0.02, step=0.2, slip=0.05)


@dataclass(frozen=True)
class Response:
    movements: Floats
    forces: Forces
    joint_forces: Floats
    terms: Floats  # (4, elements) at the worst combination
    stress: Floats
    sag: Floats
    allowed_sag: Floats
    spans: Spans
    slip: Floats
    balanced: bool
    over: Floats


class Solver:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.springs = springs = Springs(
            model.members, model.beams, model.joints, model.design_values.elasticity, model.racked
        )
        self.equilibrium = Equilibrium(springs)
        forces, self.clamped, self.across = springs.loading(model.loads)
        self.loads = forces - self.equilibrium.unbalanced(self.clamped)
        self.full = full_load(model.limits)
        self.combinations = combinations(model.limits)
        self.stresses = Stresses(model)

    def respond(self, share: Floats, state: State) -> Response:
        model, springs, beams = self.model, self.springs, self.model.beams
        timber = springs.elastic * share.ravel()[springs.part]
        movements, forces = self.equilibrium.respond(timber, self.loads, state)
        joint_forces = forces[len(timber) :]
        inner = element_forces(springs, forces[: len(timber)] + self.clamped, self.across)
        ratios = self.stresses.ratios(inner.combined(self.combinations.factors), self.combinations.duration)
        total = np.maximum(ratios[:SHEAR].sum(axis=0), ratios[SHEAR])
        worst = total.argmax(axis=1)
        rows = np.arange(len(worst))
        spans = find_spans(beams, *self._reactions(joint_forces @ self.full))
        sag, allowed = sag_ratios(model, springs.rigidity[:, 1], inner, spans)
        limits = model.limits
        over = np.maximum(total[rows, worst] / limits.span_tolerance**2, sag / limits.deflection_tolerance)
        return Response(
            movements, inner, joint_forces, ratios[:, rows, worst], total[rows, worst], sag, allowed, spans,
            np.abs(state.stretch), state.balanced, group_max(beams.owner, over, len(model.members), 0),
        )

    def _reactions(self, forces: Floats) -> tuple[Floats, Mask]:
        members, joints, beams = self.model.members, self.model.joints, self.model.beams
        on_first = np.einsum("nk,nkj->nj", forces[: 3 * len(joints)].reshape(-1, 3), joints.axes)
        up = dot(members.boxes.axes[joints.members, 2], on_first[:, None]) * (1, -1)
        nodes, count = beams.joint_nodes, len(beams.at)
        seats = nodes[joints.axes[:, 0, 2] > 0.99, 0]
        return np.bincount(nodes[nodes != GROUND], up[nodes != GROUND], count), marked(seats[seats != GROUND], count)

    def solve(self) -> list[Response]:
        model, springs = self.model, self.springs
        count, owner = len(model.members), model.beams.owner
        share, state, found = np.ones((count, 3)), self.equilibrium.at_rest(), []
        from .stresses import P as Q
        M = model.members
        share[M.level & (model.walls.plates | (M.width < 0.052) & (M.boxes.axes[:, 2, 2] > 0.99)), 1] = Q["side"]
        share[model.lying & ~model.walls.plates, 2] = Q["rim"]
        for turn in range(int(P["rounds"]) + 1):
            timber = springs.elastic * share.ravel()[springs.part]
            state = self.equilibrium.settle(timber, self.loads @ self.full, state)
            found.append(response := self.respond(share, state))
            if not (response.over > 1).any():
                break
            terms = response.terms[:SHEAR].copy()
            terms[IN_DEPTH] = np.maximum(terms[IN_DEPTH], np.maximum(response.sag, response.terms[SHEAR]))
            load = np.maximum(response.stress, response.sag)
            weight = terms / np.maximum(terms.max(axis=0), 1e-9)
            step = (P["target"] / np.maximum(load, P["target"])) ** (weight * P["power"] * P["grow"] ** turn)
            step = np.stack([-group_max(owner, -each, count, -1) for each in step], axis=1)
            share = np.maximum(share * np.where(response.over[:, None] > 1, np.maximum(step, P["step"]), 1), P["floor"])
        self.share = share
        return found
