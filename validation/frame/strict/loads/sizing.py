"""Each member's utilisation: the greatest of its loads over what it may carry."""

from enum import IntEnum

import numpy as np

from ...analysis.structure import Structure
from ...geometry.arrays import Floats, group_best, group_max, group_sum
from ...roles import Role
from ...thresholds import SLACK
from ..limits import StrictLimits
from .bearings import WIDEST_BEARING, Bearings
from .bending import bend
from .columns import end_crushing, slenderness_of
from .paths import Paths
from .plies import plies
from .strength import Strength
from .takedown import Takedown, totals
from .tributary import Neighbours, design_loads
from .trusses import STRUT

# ASCE 7's combinations for allowable stress, on dead, floor, ceiling and roof load.
COMBINATIONS = np.array([[1, 0, 0, 0], [1, 1, 1, 0], [1, 0, 0, 1], [1, 0.75, 0.75, 0.75]]).T
PERMANENT = 0.9  # NDS CD for dead load alone
# A plate runs on over many studs or joists: a point load bends an inner span by 0.171 PL, not PL/4.
CONTINUOUS = 0.7
FLATTEST = 0.05  # sine of the pitch; keeps the thrust of a flat roof finite


class Mode(IntEnum):
    BENDING = 0
    SHEAR = 1
    DEFLECTION = 2
    BUCKLING = 3
    CRUSHING = 4
    TIPPING = 5
    NAILS = 6


class Sizing:
    def __init__(
        self, structure: Structure, neighbours: Neighbours, paths: Paths, limits: StrictLimits
    ) -> None:
        self._structure, self._limits, self.paths = structure, limits, paths
        members, links = structure.members, paths.links
        count = len(members)
        self.bearings = Bearings(members, links)
        applied = design_loads(structure, neighbours, self.bearings.parts, limits)
        self.takedown = Takedown(self.bearings, applied)
        plumb = ~paths.thrusting
        # What each member hands down; one that has no support keeps what it is given.
        self.carried = totals(links.member[plumb], self.takedown.through[plumb], count)
        self.stranded = self.bearings.count == 0
        kept = self.takedown.loads[self.stranded[self.takedown.loads.member]]
        self.carried += totals(kept.member, kept.force, count)

        spacing = neighbours.nearest(count).min(axis=1)
        self.strength = Strength(members, limits.species, spacing <= limits.max_gap + SLACK)
        floor, roof = limits.floor.duration_factor, limits.roof.duration_factor
        self._duration = np.array([PERMANENT, floor, roof, max(floor, roof)])
        self._struts = members.upright | members.are(Role.NONE) & (members.grain[:, 2] > STRUT)
        self.ratios = np.zeros((count, len(Mode)))
        self.worst_span = np.zeros((count, 2))
        self._size_beams()
        thrust = ~np.isnan(links.landing)
        pushed = totals(links.carrier[thrust], self.takedown.through[thrust], count)
        downward = np.where(self._struts[:, None], self.carried, pushed) @ COMBINATIONS
        axial = downward / np.maximum(members.grain[:, 2:], FLATTEST)
        slenderness = slenderness_of(structure, self._struts, self.bearings, limits)
        allowed = self.strength.column(slenderness, self._duration)
        self.ratios[:, Mode.BUCKLING] = (axial / allowed).max(axis=1)
        pressing = self.takedown.through @ COMBINATIONS
        self.ratios[:, Mode.CRUSHING] = end_crushing(structure, links, pressing, limits.species)
        nails = np.maximum(np.bincount(links.member, minlength=count), 1) * limits.nailed_force
        self.ratios[:, Mode.NAILS] = paths.nailed * self.carried.sum(axis=1) / nails
        self.utilisation = self.ratios.max(axis=1).round(3)
        self.governs = self.ratios.round(3).argmax(axis=1)

    def _size_beams(self) -> None:
        members, limits, strength = self._structure.members, self._limits, self.strength
        count = len(members)
        # Each live load counts against its own limit of sag: L/360 for a floor's, and so on.
        limit = [
            0,
            *(each.deflection_ratio for each in (limits.floor, limits.ceiling, limits.roof)),
        ]
        cases = np.c_[COMBINATIONS, COMBINATIONS[:, 1:] * np.array(limit)[:, None]]
        bent = bend(members, self.bearings, self.takedown.loads, cases)
        bent = bent[~self._struts[bent.member]]
        span, ply, own = plies(self._structure, self.bearings, bent)

        def pack(effect: Floats) -> Floats:
            return totals(span[own >= 0], np.abs(effect[own[own >= 0]]), len(bent))

        stiffness = group_sum(span, strength.stiffness[ply], len(bent))
        share = strength.stiffness[ply] / stiffness[span]
        moment = (pack(bent.moment[:, :4]) / self._duration).max(axis=1)
        shear = (pack(bent.shear[:, :4]) / self._duration).max(axis=1)
        inner = (bent.start > self.bearings.first[bent.member] + WIDEST_BEARING) & (
            bent.end < self.bearings.last[bent.member] - WIDEST_BEARING
        )
        moment[inner & members.flat_plates[bent.member]] *= CONTINUOUS
        length = (bent.end - bent.start) * members.run[bent.member] * (1 + bent.overhung)
        sag = pack(np.maximum(bent.sag[:, 4:], 0)).max(axis=1) / stiffness
        at_end = (bent.start >= self.bearings.last[bent.member]).astype(int)
        tips = bent.overhung & np.isnan(self.bearings.counterweight[bent.member, at_end])
        tipping = tips * bent.moment[:, :4].max(axis=1) / limits.nailed_moment
        ratios = {
            Mode.BENDING: moment[span] * share / strength.moment[ply],
            Mode.SHEAR: shear[span] / group_sum(span, strength.shear[ply], len(bent))[span],
            Mode.DEFLECTION: (sag / np.maximum(length, limits.widest_spacing))[span],
            Mode.TIPPING: tipping[span] * (ply == bent.member[span]),
        }
        for mode, ratio in ratios.items():
            self.ratios[:, mode] = group_max(ply, ratio, count, empty=0)
        worst = group_best(ply, np.max(list(ratios.values()), axis=0).round(3))
        where, along = bent[span[worst]], members.boxes[ply[worst]].along
        ends = [along(members.boxes[where.member].at(end)) for end in (where.start, where.end)]
        self.worst_span[ply[worst]] = np.stack(ends, axis=1)
