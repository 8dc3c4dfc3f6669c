"""The model as a set of springs: one matrix that gives each spring's stretch from the movements.

A node moves along its member's three axes, and within a member also turns about two of them.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..geometry.arrays import Floats, Indices, counting, group_sum
from ..model.joints import GROUND, Joints
from ..model.loads import CASES, Loads
from ..model.model import Model

# Our allowance for the nails at a member's end: kN across its tip, up to this many metres long.
# It holds a block or a lookout, and falls with the square of the length, so that it holds no joist.
FIXITY, SHORT = 0.3, 0.5
RACKING = 1.0  # kN a stud: 2.5 kN/m, the least of a wall with structural panels; SDPWS table 4.3A
FIXITY_SLIP = 0.005  # m


@dataclass(frozen=True)
class _Rows:
    """Springs that each read the same number of movements."""

    freedoms: Indices  # (n, k); -1 for none
    weights: Floats  # (n, k)


class Springs:
    """The timber's springs come first, and are elastic. The joints' follow, and can slip."""

    def __init__(self, model: Model) -> None:
        members, beams, joints = model.members, model.beams, model.joints
        self._members, self._beams = members, beams
        nodes, start, owner = len(beams.at), beams.start, beams.owner
        self.size = 3 * nodes + 2 * int(beams.inner.sum())
        turn = np.where(beams.inner, 3 * nodes + 2 * (np.cumsum(beams.inner) - 1), -2)

        # An element bends by the turn of each end that is not a member's own, which is a pin.
        held = np.c_[beams.inner[start], beams.inner[start + 1]] * 1.0
        both, one = held.all(axis=1), held.sum(axis=1) == 1
        self.element = np.r_[np.flatnonzero(one), np.flatnonzero(both), np.flatnonzero(both)]
        self.ends = np.r_[held[one], held[both] * (-1, 1), held[both]]
        even = (self.ends[:, 0] < 0) * 1
        node, length = start[self.element], beams.length[self.element]
        chord = self.ends.sum(axis=1) / length
        bending = [
            _Rows(
                np.c_[
                    3 * node + way,
                    3 * node + 3 + way,
                    turn[node] + way - 1,
                    turn[node + 1] + way - 1,
                ],
                np.c_[chord, -chord, self.ends],
            )
            for way in (1, 2)
        ]
        self._fixed_end = np.diff(self.ends)[:, 0] * length * np.where(even, 1 / 24, 1 / 8)
        axial = model.design_values.elasticity[owner] * beams.sides.prod(axis=0)
        rigidity = axial * beams.sides**2 / 12
        cuts = beams.cuts
        left = cuts.left.prod(axis=1) * np.vstack([np.ones(len(cuts)), cuts.left.T**2])
        for stiffness, share in zip((axial, *rigidity), left, strict=True):
            stiffness /= 1 + group_sum(
                cuts.element, np.diff(cuts.part)[:, 0] * (1 / share - 1), len(start)
            )
        self.rigidity = rigidity[1]
        flexure = np.where(even, 1, 3) / length * rigidity[:, self.element]
        self.elastic = np.r_[axial / beams.length, *flexure]
        self._part = np.r_[3 * owner, 3 * owner[self.element] + 1, 3 * owner[self.element] + 2]

        turning, fixity = steadying(model)
        self.push = np.r_[joints.push.ravel(), fixity]
        self.pull = np.r_[joints.pull.ravel(), fixity]
        self.stiffness = np.r_[joints.stiffness.ravel(), fixity / FIXITY_SLIP]
        stretching = _between(3 * start, 3 * start + 3)
        self.matrix = _matrix(self.size, stretching, *bending, self._of_joints(joints), turning)

    def timber(self, share: Floats) -> Floats:
        """The timber's stiffnesses, at this share of each member's along, sideways and in depth."""
        return self.elastic * share.ravel()[self._part]

    def _of_joints(self, joints: Joints) -> _Rows:
        """A joint's spring is squeezed by as much as its second member moves towards its first."""
        nodes = self._beams.joint_nodes
        own = self._members.boxes.axes[joints.members]
        weights = np.einsum("nkj,nmij->nkmi", joints.axes, own) * np.array([-1, 1])[:, None]
        freedoms = np.where(nodes[:, :, None] == GROUND, -1, 3 * nodes[:, :, None] + np.arange(3))
        return _Rows(freedoms.reshape(-1, 6).repeat(3, axis=0), weights.reshape(-1, 6))

    def loading(self, loads: Loads) -> tuple[Floats, Floats, Floats]:
        """By load case: the forces on the nodes, those in the clamped elements, and on each."""
        members, beams = self._members, self._beams
        loads = loads[beams.which[loads.member]]
        spread = np.isnan(loads.at)
        points, weights = loads[~spread], loads[spread]
        element, part = beams.element_at(points.member, points.at)
        row, step = counting((beams.last - beams.first)[weights.member])
        whole = np.searchsorted(beams.start, beams.first[weights.member][row] + step)
        span = np.bincount(beams.owner, beams.length, len(members))[weights.member]
        element, part = np.r_[element, whole], np.r_[part, np.full(len(whole), 0.5)]
        case = np.r_[points.case, weights.case[row]]
        force = np.r_[points.force, (weights.force / span)[row] * beams.length[whole]]

        def table(rows: Indices, values: Floats, size: int) -> Floats:
            return np.bincount(rows * CASES + case, values, size * CASES).reshape(-1, CASES)

        node, nodes = beams.start[element], len(beams.at)
        on_nodes = table(node, force * (1 - part), nodes) + table(node + 1, force * part, nodes)
        # Spread evenly, a load bends an element as this much of it does: none does at a node.
        on_elements = table(element, force * 6 * part * (1 - part), len(beams.start))
        down = -members.boxes.axes[:, :, 2]
        forces = np.zeros((self.size, CASES))
        forces[: 3 * nodes] = (down[beams.member, :, None] * on_nodes[:, None]).reshape(-1, CASES)
        across = down[beams.owner, 1:].T[:, :, None] * on_elements
        clamped = self._fixed_end[:, None] * across[:, self.element]
        return forces, np.r_[np.zeros_like(on_elements), *clamped], across


def steadying(model: Model) -> tuple[_Rows, Floats]:
    """The weak springs that keep each member from turning freely, and what each can carry.

    They act between its two ends, and so hold nothing up. Only sideways is a long member held
    against the ground instead, as by sheathing: that keeps the storeys apart, and the solve quick.
    """
    members, beams = model.members, model.beams
    member = np.flatnonzero(beams.which).repeat(2)
    way = np.resize([1, 2], len(member))
    first, last = 3 * beams.first[member] + way, 3 * beams.last[member] + way
    fixity = FIXITY * np.minimum(SHORT / members.length[member], 1) ** 2
    sheathed = (members.boxes.axes[member, way, 2] == 0) & (members.length[member] > 3 * SHORT)
    top = np.where(model.racked[member] & (way == 1), RACKING, fixity / 2)
    none = np.full(sheathed.sum(), -1)
    rows = _between(
        np.r_[first[~sheathed], none, none], np.r_[last[~sheathed], first[sheathed], last[sheathed]]
    )
    return rows, np.r_[fixity[~sheathed], fixity[sheathed] / 2, top[sheathed]]


def _between(one: Indices, other: Indices) -> _Rows:
    return _Rows(np.c_[one, other], np.tile([-1.0, 1.0], (len(one), 1)))


def _matrix(size: int, *parts: _Rows) -> sparse.csr_array:
    used = [(part.freedoms >= 0) & (np.abs(part.weights) > 1e-7) for part in parts]
    counts = np.concatenate([each.sum(axis=1) for each in used])
    data = np.concatenate([part.weights[each] for part, each in zip(parts, used, strict=True)])
    columns = np.concatenate([part.freedoms[each] for part, each in zip(parts, used, strict=True)])
    return sparse.csr_array((data, columns, np.r_[0, np.cumsum(counts)]), (len(counts), size))
