"""The shape that a frame takes under its load, enlarged so that it can be seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .checks.causes import causes
from .geometry.arrays import Floats, Indices, Mask, Table, group_max, unit
from .geometry.boxes import Boxes
from .structure import Structure

SHOWN_SAG = 0.5  # m, to which that of what fails is enlarged
LONGEST_FALL = 1.5  # m; a mechanism's displacement has no natural size
MOST_SCALE = 100
NOTICEABLE = 0.25  # of the largest movement


@dataclass(frozen=True, eq=False)
class Pieces(Table):
    """Each half of each element of a beam, in the world."""

    member: Indices
    ends: Floats  # (n, 2, 3)
    movement: Floats  # likewise
    width: Floats  # (n, 3), its direction
    half: Floats  # (n, 2), of the section


@dataclass(frozen=True)
class Deformation:
    names: list[str]
    pieces: Pieces
    scale: float  # times its true size

    @classmethod
    def of(cls, structure: Structure) -> Self:
        """What reaches no ground has no place in the solve, and is shown dropping."""
        members, model = structure.members, structure.model
        beams, others = model.beams, np.flatnonzero(~model.beams.which & ~members.sheets)
        at = np.c_[beams.at[beams.start], beams.at[beams.start + 1]]
        at[beams.start == beams.first[beams.owner], 0] = -np.inf
        at[beams.start + 1 == beams.last[beams.owner], 1] = np.inf
        member = np.r_[beams.owner, others]
        at = np.r_[at, np.tile((-np.inf, np.inf), (len(others), 1))]
        at = at.clip(-members.boxes.half[member, :1], members.boxes.half[member, :1])
        at = np.c_[at[:, 0], at.mean(axis=1), at[:, 1]]
        points = members.boxes.centres[member, None] + members.grain[member, None] * at[..., None]
        moved = np.r_[np.nan_to_num(structure.solution.shape), np.zeros((len(others), 3, 3))]
        if (adrift := ~model.reach_ground[member]).any():
            moved[adrift] = (0, 0, -min(members.bottom[member[adrift]].min(), LONGEST_FALL))
        cause, distance = causes(structure), np.linalg.norm(moved, axis=2).max(axis=1, initial=0)
        fails = (cause.overloaded | cause.falling | cause.spreading)[member] | adrift
        most, telling = (
            max(d.max(initial=0), 1e-9) for d in (distance, distance[fails | ~fails.any()])
        )
        scale = float(min(max(SHOWN_SAG / telling, 1), MOST_SCALE, LONGEST_FALL / most))
        halves, member = [[0, 1], [1, 2]], member.repeat(2)
        pieces = Pieces(
            member,
            members.in_world(points[:, halves].reshape(-1, 2, 3)),
            members.turned_back(moved[:, halves].reshape(-1, 2, 3)) * scale,
            members.turned_back(members.boxes.axes[member, 1]),
            members.boxes.half[member, 1:],
        )
        return cls(members.names, pieces, scale)

    @property
    def noticeable(self) -> Mask:
        """By piece: those of the members that move most."""
        moves = np.linalg.norm(self.pieces.movement, axis=2).max(axis=1, initial=0)
        by_member = group_max(self.pieces.member, moves, len(self.names), 0)
        return (by_member >= NOTICEABLE * moves.max(initial=0))[self.pieces.member]

    def boxes(self, share: float = 1.0) -> Boxes:
        """One for each piece, under this share of the load."""
        pieces = self.pieces
        ends = pieces.ends + share * pieces.movement
        run = ends[:, 1] - ends[:, 0]
        depth = unit(np.cross(along := unit(run), pieces.width))
        axes = np.stack([along, np.cross(depth, along), depth], axis=1)
        half = np.c_[np.linalg.norm(run, axis=1) / 2 + 1e-3, pieces.half]
        return Boxes(ends.mean(axis=1), axes, half)
