"""Each element's forces, and its stresses against the NDS's allowable ones."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..geometry.arrays import Floats, Indices, counting, group_best
from ..model.beams import Beams
from ..model.design_values import design_values
from ..model.model import Model
from .springs import Springs


@dataclass(frozen=True)
class Forces:
    """Each array ends in (elements, cases). Bending is first sideways, and then in depth."""

    axial: Floats  # kN; tension is positive
    start: Floats  # (2, …) kN·m; sagging is positive
    end: Floats
    load: Floats  # (2, …) kN spread along it; upward is positive

    def __getitem__(self, elements: Indices) -> "Forces":
        return Forces(*(each[..., elements, :] for each in vars(self).values()))

    def combined(self, factors: Floats) -> "Forces":
        """One column for each row of factors."""
        mix = factors.T.astype(np.float32)
        return Forces(*(np.einsum("...c,ck->...k", each, mix) for each in vars(self).values()))

    def between(self, length: Floats, start: Floats, end: Floats) -> tuple["Forces", Floats]:
        """The forces in a part of each element, by shares of its length, and the most shear."""
        bulge, rise = -self.load * length[:, None] / 2, self.end - self.start
        parts = (start[:, None], end[:, None])
        first, last = (self.start + (rise + bulge * (1 - part)) * part for part in parts)
        shear = np.abs([rise + bulge * (1 - 2 * part) for part in parts]).max(axis=(0, 1))
        load = self.load * (parts[1] - parts[0])
        return Forces(self.axial, first, last, load), shear / length[:, None]

    def greatest_moment(self, length: Floats) -> Floats:
        """At an end, or where the shear is zero."""
        bulge, rise = -self.load * length[:, None] / 2, self.end - self.start
        peak = np.clip(0.5 + rise / (2 * bulge + 1e-12), 0, 1)
        inside = self.start + (rise + bulge * (1 - peak)) * peak
        return np.maximum(np.abs(inside), np.maximum(np.abs(self.start), np.abs(self.end)))


def element_forces(springs: Springs, timber: Floats, load: Floats) -> Forces:
    """From the forces in the timber's springs."""
    elements, rows = load.shape[1], np.arange(len(springs.element))
    axial, bending = timber[:elements], np.split(timber[elements:], 2)
    start, end = (
        sparse.csr_array((weights, (springs.element, rows)), (elements, len(rows)))
        for weights in (-springs.ends[:, 0], springs.ends[:, 1])
    )
    moments = (np.stack([side @ each for each in bending]) for side in (start, end))
    return Forces(*(each.astype(np.float32) for each in (axial, *moments, load)))


EULER = 0.822  # NDS 3.7.1.5
SAWN = 0.8  # NDS c, for sawn lumber
# The IRC's rafter tables leave thrust out, so this much of Fc adds nothing to a rafter's bending.
# At half as much again, all of it counts.
RAFTER_THRUST = 0.15
# Our factor for a plate between two studs or joists, which the IRC accepts without a sum.
SHEATHED_PLATE = 3.0
LIGHT_LOAD = 0.5  # kN, that an upright may carry however slender it is
# Our share of a plate or a rim that counts across an opening. They are nailed up from short
# lengths, so they may help a header, but cannot stand in for one.
WALL_SHARE = 0.2
AXIAL, SIDEWAYS, IN_DEPTH, SHEAR = range(4)
MODES = ("buckling", "sideways bending", "bending", "shear")


class Stresses:
    def __init__(
        self, model: Model, elements: Indices | None = None, sides: Floats | None = None
    ) -> None:
        """Of all elements as they are, or of some with other `sides`: (2, elements)."""
        members, beams, rows = (
            model.members,
            model.beams,
            slice(None) if elements is None else elements,
        )
        owner, self._length = beams.owner[rows], beams.length[rows].astype(np.float32)
        if sides is None:
            sides, whole = beams.sides, np.stack([members.width, members.depth])[:, owner]
            values, plates = model.design_values[owner], np.flatnonzero(model.short_plates)
        else:
            whole, plates = sides, np.empty(0, int)
            values = design_values(sides, model.repetitive[owner], model.limits.species)
        area, counts = sides.prod(axis=0), np.ones_like(sides)
        counts[1, (model.walls.plates | model.wall_rims)[owner]] = WALL_SHARE
        counts[1, plates] = SHEATHED_PLATE
        slenderness = model.free_lengths[rows] / whole
        slenderness[0] = np.maximum(slenderness[0] / model.sideways_bracing[owner], 1)
        too_slender = slenderness.max(axis=0) > model.limits.max_slenderness
        too_slender &= model.columns[owner]

        def column(values: Floats) -> Floats:
            return values[..., None].astype(np.float32)

        self._sides = column(sides)
        self._moment = column(values.bending.T * area * sides / 6 * counts)
        self._plates, self._cuts = plates, beams.cuts[: None if elements is None else 0]
        self._mean = _running_mean(beams, plates, model.limits.widest_spacing)
        self._shear = column(np.where(model.short_plates[rows], np.inf, values.shear * area / 1.5))
        self._tension, self._crushing = (
            column(values.tension * area),
            column(values.compression * area),
        )
        self._euler = column(EULER * values.least_elasticity / slenderness**2 * area)
        self._most = column(np.where(too_slender, LIGHT_LOAD, np.inf))
        self._ignored = self._crushing * column(RAFTER_THRUST * model.rafters[owner])

    def ratios(self, forces: Forces, duration: Floats) -> Floats:
        """(4, elements, combinations): the axial and two bending terms, which add, and shear."""
        duration = duration.astype(np.float32)
        moment, squeeze = forces.greatest_moment(self._length), np.maximum(-forces.axial, 0)
        if len(self._plates):
            whole = np.abs(self._mean @ (forces.start[1] + forces.end[1])) / 2
            whole *= SHEATHED_PLATE / WALL_SHARE
            moment[1, self._plates] = np.maximum(moment[1, self._plates], whole)
        crushing = self._crushing * duration
        euler = self._euler.min(axis=0) / crushing
        mean = (1 + euler) / (2 * SAWN)
        buckling = np.minimum(
            crushing * euler / SAWN / (mean + np.sqrt(mean**2 - euler / SAWN)), self._most
        )
        counted = np.clip(3 * (squeeze - self._ignored * duration), 0, squeeze)
        # NDS 3.9: compression adds by its square, and magnifies the bending.
        bending = moment / (self._moment * duration * np.maximum(1 - counted / self._euler, 0.25))
        axial = np.maximum(forces.axial, 0) / (self._tension * duration)
        axial += np.minimum(counted / buckling, 1) ** 2
        axial = np.maximum(axial, squeeze / buckling - bending.sum(axis=0) * (squeeze < buckling))

        # A load within a depth of a support counts by how far from it it is (NDS 3.4.3.1).
        length = self._length[:, None]
        shear = np.abs(forces.end - forces.start) / length
        shear += np.abs(forces.load) * np.maximum(0.5 - self._sides / length, 0)
        shear = np.minimum(shear, moment / self._sides).max(axis=0) / (self._shear * duration)
        found = np.stack([axial, *bending, shear])
        return self._with_notches(found, forces, moment, duration) if len(self._cuts) else found

    def _with_notches(
        self, ratios: Floats, forces: Forces, moment: Floats, duration: Floats
    ) -> Floats:
        """Where the forces at a notch are worse for what is left there, those ratios instead."""
        cuts, rows = self._cuts, self._cuts.element
        length, area = self._length[rows], cuts.left.prod(axis=1)[:, None]
        there, shear = forces[rows].between(length, *cuts.part.T)
        share = there.greatest_moment(length * np.diff(cuts.part)[:, 0]) / (moment[:, rows] + 1e-9)
        axial = np.abs(there.axial) / np.where(
            there.axial > 0, self._tension[rows], self._crushing[rows]
        )
        cut = np.stack(
            [
                np.maximum(ratios[AXIAL, rows], axial / duration / area),
                *(ratios[SIDEWAYS:SHEAR, rows] * share / area / cuts.left.T[:, :, None]),
                shear / (self._shear[rows] * duration * area),
            ]
        )
        worst = group_best(rows, overall(cut).max(axis=1))
        worse = worst[
            overall(cut[:, worst]).max(axis=1) > overall(ratios[:, rows[worst]]).max(axis=1)
        ]
        ratios[:, rows[worse]] = cut[:, worse]
        return ratios


def overall(ratios: Floats) -> Floats:
    return np.maximum(ratios[:SHEAR].sum(axis=0), ratios[SHEAR])


def _running_mean(beams: Beams, elements: Indices, reach: float) -> sparse.csr_array:
    """Averages over `reach` either way along a member, which leaves out each bay's own bending."""
    owner, start = beams.owner[elements], beams.at[beams.start]
    middle = start[elements] + beams.length[elements] / 2
    first, last = (beams.element_at(owner, middle + way * reach)[0] for way in (-1, 1))
    row, step = counting(last - first + 1)
    other = first[row] + step
    covered = np.clip(np.c_[start, start + beams.length][other] - middle[row, None], -reach, reach)
    weights = (np.diff(covered)[:, 0] / (2 * reach)).astype(np.float32)
    return sparse.csr_array((weights, (row, other)), (len(elements), len(start)))
