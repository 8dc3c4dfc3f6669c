"""Looks sideways from joists, beams and rafters: their plies, neighbours and spacing."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import (
    Floats,
    Indices,
    Mask,
    Table,
    group_best,
    group_max,
    group_min,
    group_sum,
    marked,
)
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..geometry.intervals import Intervals
from ..geometry.sweep import sweeps
from ..roles import SLOPED, Role
from ..thresholds import SLACK, Limits
from .members import Members
from .supports import Supports

SIDES = np.array([-1.0, 1.0])
SHORTEST_SPAN = 0.3  # m; a shorter one is two bearings side by side
PLY_GAP = 0.012  # m; members this close side by side are nailed together
PLY_SHARE = 0.8  # of a span's length; a shorter piece is a scab, not a ply
SIGHT_WIDTH = 0.03  # m; sight does not slip through a butt joint
NARROWEST_SPACING = 0.025  # m


@dataclass(frozen=True, eq=False)
class Sightings(Table):
    """What a sideways line of sight passes through, with signed distances."""

    viewer: Indices  # the row that it starts from
    seen: Indices
    start: Floats
    end: Floats

    @property
    def distance(self) -> Floats:
        return (self.start + self.end) / 2


class Rows:
    """One row per clear span of the given members; a member with no span gets one at its middle."""

    def __init__(self, which: Mask, members: Members, supports: Supports, limits: Limits) -> None:
        self._members = members
        real = which[supports.spans.line] & (supports.spans.length >= SHORTEST_SPAN)
        spans = supports.spans[real]
        spanless = np.flatnonzero(which & ~marked(spans.line, len(members)))
        zeros = np.zeros(len(spanless))
        self.spans = Intervals.joined([spans, Intervals(spanless, zeros, zeros)])
        self.stretch_before = np.r_[supports.stretch_before[real], np.full(len(spanless), -1)]
        self.member = self.spans.line
        self.span = self.spans.length * members.run[self.member]  # in plan
        self.point = members.boxes[self.member].at(self.spans.middle)
        self.longest = group_best(self.member, self.span.round(4))

        count = len(self.member)
        near = limits.neighbourhood + SLACK
        sightings = self.look(np.arange(count), np.full(count, near))
        # On centre to the next member each side, inf past the neighbourhood.
        self.next_distance, self.next_member = self.nearest(sightings)
        self.next_distance[self.next_distance > near] = np.inf
        in_row = sightings[members.parallel(self.member[sightings.viewer], sightings.seen)]
        self._measure_spacing(in_row, limits)

    def look(self, rows: Indices, reach: Floats) -> Sightings:
        """The members of the same floor or roof within `reach` each side of these rows."""
        members, member = self._members, self.member[rows]
        grain, across = members.grain[member], members.across[member]
        axes = np.stack([across, grain, np.cross(grain, across)], axis=1)
        half = np.stack([reach, np.full(len(rows), SIGHT_WIDTH), members.depth[member] * 0.45], 1)
        sights = Boxes(self.point[rows], axes, half)
        others = (Role.PLATE, Role.COLLAR, Role.LOOKOUT, Role.RIDGE, Role.PURLIN)
        lying = np.flatnonzero(
            ~members.upright & (~members.are(*others) | marked(member, len(members)))
        )
        sight, seen = near_pairs(sights, members.boxes[lying])
        seen = lying[seen]
        keep = self._same_surface(member[sight], seen)
        sight, seen = sight[keep], seen[keep]

        start, end = np.empty((2, len(seen)))
        for part, sweep in sweeps(sights, sight, members.boxes, seen):
            _, width, height = sweep.a.half.T
            start[part], end[part] = sweep.stretch(width, -height, height)
        return Sightings(rows[sight], seen, start, end)[start <= end]

    def nearest(self, sightings: Sightings) -> tuple[Floats, Indices]:
        """Per row and side, the distance to the next member and its index; else inf and -1."""
        # A copy in the member's own place is no neighbour.
        members = self._members
        sightings = sightings[
            np.abs(sightings.distance) > members.width[self.member[sightings.viewer]] / 2
        ]
        viewer, away = self.member[sightings.viewer], np.abs(sightings.distance)
        # A hip is crossed aslant, far from its centre line: it counts as a rafter at its near face.
        by_face = away - (sightings.end - sightings.start - members.width[viewer]) / 2
        away = np.where(members.parallel(viewer, sightings.seen), away, np.clip(by_face, 0, away))
        side = (sightings.distance > 0).astype(int)
        best = group_best(sightings.viewer * 2 + side, -away)
        distance, seen = np.full((len(self.member), 2), np.inf), np.full((len(self.member), 2), -1)
        where = sightings.viewer[best], side[best]
        distance[where], seen[where] = away[best], sightings.seen[best]
        return distance, seen

    def runs_along(self, others: Indices, rows: Indices) -> Mask:
        """Whether each parallel member lies along enough of its row's span to share it."""
        members = self._members
        from_middle = np.abs(members.boxes[others].along(self.point[rows]))
        return members.length[others] / 2 - from_middle >= PLY_SHARE * self.spans.length[rows] / 2

    def _same_surface(self, viewer: Indices, seen: Indices) -> Mask:
        members = self._members
        sloped, floor = members.are(*SLOPED), members.are(Role.JOIST, Role.RIM, Role.BEAM)
        alike = np.where(sloped[viewer], sloped[seen], floor[seen])
        crossing = np.abs((members.across[viewer] * members.across[seen]).sum(axis=1)) > 0.2
        stands_in = members.parallel(viewer, seen) & (sloped[viewer] | ~sloped[seen])
        return alike & crossing | stands_in

    def _measure_spacing(self, in_row: Sightings, limits: Limits) -> None:
        members, count = self._members, len(self.member)
        packs, pack_of = Intervals(in_row.viewer, in_row.start, in_row.end).merged(PLY_GAP)
        is_own = (packs.start <= 0) & (packs.end >= 0)
        own = packs[is_own]
        centre, width = (
            group_sum(own.line, own.middle, count),
            group_sum(own.line, own.length, count),
        )

        plies = in_row[is_own[pack_of]]
        self.plies = plies[self.runs_along(plies.seen, plies.viewer)]
        viewer, ply = self.member[self.plies.viewer], self.plies.seen
        stiffness = (
            members.width[ply] * np.minimum(members.depth[ply] / members.depth[viewer], 1) ** 3
        )
        # Copies in one place add no width, so they share no load.
        effective = np.minimum(group_sum(self.plies.viewer, stiffness, count), width)
        self.ply_count = np.maximum(effective / members.width[self.member], 1)

        others = packs[~is_own]
        away = others.middle - centre[others.line]
        left = -group_max(others.line[away < 0], away[away < 0], count)
        right = group_min(others.line[away > 0], away[away > 0], count)
        sides = np.stack([left, right], axis=1)
        found = sides <= limits.neighbourhood + SLACK
        self.bays = np.where(found, sides, 0)  # to each side's neighbour, from the plies' middle
        mean = self.bays.sum(axis=1) / np.maximum(found.sum(axis=1), 1)
        shared = np.where(found.any(axis=1), mean, limits.widest_spacing) / self.ply_count
        self.spacing = np.maximum(shared, NARROWEST_SPACING)
