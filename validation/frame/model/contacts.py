"""Which members touch, where, and in what way."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ....base.errors import FrameError
from ..geometry.arrays import (
    PILED,
    Floats,
    Indices,
    Mask,
    Table,
    dot,
    group_max,
    group_min,
    marked,
    unit,
)
from ..geometry.index import gaps, near_pairs
from ..thresholds import SLACK, Limits
from .members import UP, Members

PARALLEL = math.sin(math.radians(2.5))
EDGE = 0.005  # m; boxes that share less than this meet only at an edge
TILTED = 0.2  # sine; the plane of two members that leans less is upright
SUBFLOOR = 2.5e-4  # m of bearing that is as strong as a subfloor's edge: about 1 kN/m
MOST_CONTACTS, MOST_CONTACTS_A_MEMBER = 2000, 12  # a house has three or four a member
WORKING_POINT = 0.2  # m from where two boxes touch, that their centre lines may meet


class Kind(IntEnum):
    BEARING = 0  # `a` rests on `b`
    HANGER = 1  # an end of `a` meets a face of `b`, or is let into it
    LAP = 2  # their faces cross
    PLATED = 3  # they meet in one upright plane, as in a truss
    SPLICE = 4  # end to end
    PLIES = 5  # side by side, along the grain


@dataclass(frozen=True, eq=False)
class Contacts(Table):
    a: Indices
    b: Indices
    kind: Indices
    normal: Floats  # (n, 3), the way that `b` pushes `a`
    at: Floats  # (n, 2), how far along `a` and along `b`, from their centres
    reach: Floats  # (n, 2), half of the stretch of each that the other covers
    area: Floats  # m² that they share
    gap: Floats  # negative where the boxes overlap
    parallel: Mask

    @property
    def seats(self) -> Mask:
        """Where `a` rests on top of `b`, plated or not."""
        return self.normal[:, 2] > 0.99

    def of(self, *kinds: Kind) -> Mask:
        return marked(np.array(kinds), len(Kind))[self.kind]

    def both_ways(self) -> "Contacts":
        return Contacts.joined([self, self.swapped(np.ones(len(self), bool))])

    def swapped(self, which: Mask) -> "Contacts":
        turn = which[:, None]
        return Contacts(
            np.where(which, self.b, self.a),
            np.where(which, self.a, self.b),
            self.kind,
            np.where(turn, -self.normal, self.normal),
            np.where(turn, self.at[:, ::-1], self.at),
            np.where(turn, self.reach[:, ::-1], self.reach),
            self.area,
            self.gap,
            self.parallel,
        )


def find_contacts(members: Members, limits: Limits) -> Contacts:
    a, b, gap = _touching(members, limits.contact)
    sine = np.linalg.norm(np.cross(members.grain[a], members.grain[b]), axis=1)
    along = sine < PARALLEL
    found = Contacts.joined(
        [
            _along(members, a[along], b[along], gap[along], limits),
            _across(members, a[~along], b[~along], gap[~along], limits),
        ]
    )
    return Contacts.joined([found, _through_the_subfloor(members, found, limits)])


def _through_the_subfloor(members: Members, found: Contacts, limits: Limits) -> Contacts:
    """A partition that runs between two joists stands on the subfloor, and so on both."""
    count, on = len(members), found[found.of(Kind.BEARING)]
    soles = members.flat & members.level & marked(on.b[members.plumb[on.a]], count)
    seated = np.bincount(on.a, 2 * on.reach[:, 0] * on.parallel, count) > members.length / 2
    crossed = np.bincount(on.a[~on.parallel], minlength=count) * limits.max_gap > members.length
    plates, joists = np.flatnonzero(soles & ~seated & ~crossed), np.flatnonzero(members.level)
    i, j = near_pairs(members.boxes[plates], members.boxes[joists], limits.max_gap)
    a, b = plates[i], joists[j]
    aside = dot(members.boxes.centres[b] - members.boxes.centres[a], members.across[a])
    at, reach = _side_by_side(members, a, b)
    gap = members.bottom[a] - members.top[b]
    under = (np.abs(gap) <= limits.contact + SLACK) & (np.abs(aside) < limits.max_gap)
    under &= (np.abs(dot(members.grain[b], members.across[a])) < PARALLEL) & (reach[:, 0] > 0.1)
    both = [marked(a[under & (aside * way > 0)], count) for way in (-1, 1)]
    rows = np.flatnonzero(under & (both[0] & both[1])[a])
    side, distance = 2 * a[rows] + (aside[rows] > 0), np.abs(aside[rows])
    rows = rows[distance < group_min(side, distance, 2 * count)[side] + 0.1]
    kind, up = np.full(len(a), Kind.BEARING), np.broadcast_to(UP, (len(a), 3))
    area = 2 * reach[:, 0] * SUBFLOOR
    return Contacts(a, b, kind, up, at, reach, area, gap, np.ones(len(a), bool))[rows]


def _side_by_side(members: Members, a: Indices, b: Indices) -> tuple[Floats, Floats]:
    """The middle of the stretch that parallel members share, along each, and half its length."""
    one, other = members.boxes[a], members.boxes[b]
    middle = one.along(other.centres)
    low = np.maximum(middle - other.half[:, 0], -one.half[:, 0])
    high = np.minimum(middle + other.half[:, 0], one.half[:, 0])
    at = np.c_[(low + high) / 2, other.along(one.at((low + high) / 2))]
    return at, np.maximum(high - low, 0)[:, None].repeat(2, axis=1) / 2


def _touching(members: Members, contact: float) -> tuple[Indices, Indices, Floats]:
    """Sheets are left out, and what lies on either side of one touches through it."""
    boxes, sheets = members.boxes, members.sheets
    thickness = 2 * boxes.half.min(axis=1) * sheets
    a, b = near_pairs(boxes, boxes, contact + thickness.max(initial=0) + SLACK)
    a, b = a[a < b], b[a < b]
    gap = gaps(boxes, a, b)
    close = gap <= contact + SLACK
    sheet = group_max(
        np.r_[a[close], b[close]], thickness[np.r_[b[close], a[close]]], len(boxes), 0
    )
    close = (gap <= contact + SLACK + np.minimum(sheet[a], sheet[b])) & ~sheets[a] & ~sheets[b]
    if close.sum() > MOST_CONTACTS + MOST_CONTACTS_A_MEMBER * len(boxes):
        raise FrameError(PILED)
    return a[close], b[close], gap[close]


def overlap(members: Members, a: Indices, b: Indices, way: Floats, first: int = 0) -> Floats:
    """How much of `way` both cover; negative if they lie apart on it."""
    one, other = members.extent(a, way, first), members.extent(b, way, first)
    apart = np.abs(dot(members.boxes.centres[a] - members.boxes.centres[b], way))
    return np.minimum(one + other - apart, 2 * np.minimum(one, other))


def _along(members: Members, a: Indices, b: Indices, gap: Floats, limits: Limits) -> Contacts:
    """Parallel members: end to end, stacked or side by side."""
    a, b = _ordered(a, b, members.length[a] > members.length[b])
    boxes, rows = members.boxes, np.arange(len(a))
    axes, offset = boxes.axes[a], boxes.centres[a] - boxes.centres[b]
    shared = np.stack([overlap(members, a, b, axes[:, k], min(k, 1)) for k in range(3)], axis=1)
    # Boxes that run into each other end to end are spliced, however far they overlap.
    face = np.where(
        (shared[:, 1:] > boxes.half[a, 1:]).all(axis=1) & (shared[:, 0] < boxes.half[a, 0]),
        0,
        (shared + (EDGE, 0, 0)).argmin(axis=1),
    )
    normal = axes[rows, face] * np.where(dot(offset, axes[rows, face]) < 0, -1, 1)[:, None]
    sides = np.where(np.arange(3) == face[:, None], 1.0, shared)
    bears = (np.abs(normal[:, 2]) > TILTED) & ((face > 0) | members.plumb[a])
    kind = np.select([bears, face == 0], [Kind.BEARING, Kind.SPLICE], Kind.PLIES)

    at, reach = _side_by_side(members, a, b)
    found = Contacts(a, b, kind, normal, at, reach, sides.prod(axis=1), gap, np.ones(len(a), bool))
    wide_enough = sides.min(axis=1) > np.where(bears, _least(members, a, b, limits), EDGE)
    return found.swapped(bears & (normal[:, 2] < 0))[wide_enough]


def _across(members: Members, a: Indices, b: Indices, gap: Floats, limits: Limits) -> Contacts:
    """Members at an angle. An upright comes second, or else the one that runs on further."""
    boxes, grain = members.boxes, members.grain
    at, spare = _crossing(members, a, b)
    swap = (members.plumb[a] | (spare[:, 1] < spare[:, 0])) & ~members.plumb[b]
    (a, b), at = _ordered(a, b, swap), np.where(swap[:, None], at[:, ::-1], at)
    square = np.cross(grain[a], grain[b])
    sine = np.linalg.norm(square, axis=1)
    square = unit(square)
    offset = dot(boxes.centres[a] - boxes.centres[b], square)
    square, offset = square * np.where(offset < 0, -1, 1)[:, None], np.abs(offset)
    thick = np.stack([members.extent(each, square, 1) for each in (a, b)], axis=1)
    flush = np.minimum(thick.sum(axis=1) - offset, 2 * thick.min(axis=1))
    # In the plane of the two: the way across each member, and half its size that way.
    ways = [np.cross(square, grain[each]) for each in (a, b)]
    broad = np.stack([members.extent(a, ways[0], 1), members.extent(b, ways[1], 1)], axis=1)
    shared = np.stack([overlap(members, a, b, way) for way in ways], axis=1)
    upright = np.abs(square[:, 2]) <= TILTED

    # Members in an upright plane lap, or meet in it. Others cross over each other, or butt.
    level_ways = [_level_way(members, a, b), _level_way(members, b, a)]
    seat = np.stack([overlap(members, a, b, way) for way in level_ways], axis=1)
    seated = seat.min(axis=1) > _least(members, a, b, limits)
    crosses_over = ~upright & seated & (offset > thick.sum(axis=1) / 2)
    lapped = upright & (flush <= EDGE)
    tips = np.abs(at) > boxes.half[np.c_[a, b], 0] - broad[:, ::-1] - EDGE
    stands = members.plumb[b] & tips[:, 1] & seated & ~lapped
    # A truss plate lies on the wide faces, so a stud or a flat board takes none.
    on_edge = (thick <= broad + EDGE).all(axis=1)
    plated = upright & ~lapped & (members.sloped[a] | members.sloped[b] | on_edge)
    cornered = ~upright & ~crosses_over & tips.all(axis=1) & members.level[a] & members.level[b]
    kind = np.select(
        [crosses_over, lapped, plated, stands, cornered],
        [Kind.BEARING, Kind.LAP, Kind.PLATED, Kind.BEARING, Kind.SPLICE],
        Kind.HANGER,
    )

    # A sloping box shows no birdsmouth or plumb cut, so seats are level and hangers plumb.
    up = np.sign(np.where(crosses_over, square[:, 2], at[:, 1]))[:, None] * UP
    outward = unit(np.where(members.plumb[b, None], grain[a] * (1, 1, 0), members.across[b]))
    outward *= np.where(dot(boxes.centres[a] - boxes.centres[b], outward) < 0, -1, 1)[:, None]
    vertical = crosses_over | stands & ~members.sloped[a]
    normal = np.select([vertical[:, None], (lapped | plated)[:, None]], [up, square], outward)
    area = np.where(lapped, shared.prod(axis=1) / np.maximum(sine, 0.4), seat.prod(axis=1))
    reach = broad[:, ::-1] / np.maximum(sine, 0.4)[:, None]
    over = crosses_over & (np.abs(dot(*level_ways)) < 0.95)
    for side, (own, other) in enumerate(((a[over], b[over]), (b[over], a[over]))):
        at[over, side], reach[over, side] = _passing_in_plan(members, own, other)
    found = Contacts(a, b, kind, normal, at, reach, area, gap, np.zeros(len(a), bool))
    real = np.select(
        [kind == Kind.BEARING, lapped],
        [seated, shared.min(axis=1) > EDGE],
        (flush > EDGE) & (shared.max(axis=1) > EDGE),
    )
    return found.swapped(vertical & (normal[:, 2] < 0))[real]


def _crossing(members: Members, a: Indices, b: Indices) -> tuple[Floats, Floats]:
    """Where along each the centre lines pass closest, and how far each runs on past the other."""
    one, other = members.boxes[a], members.boxes[b]
    cos, offset = dot(one.axes[:, 0], other.axes[:, 0]), other.centres - one.centres
    ahead = np.stack([dot(offset, one.axes[:, 0]), -dot(offset, other.axes[:, 0])], axis=1)
    meet = (ahead + cos[:, None] * ahead[:, ::-1]) / (1 - cos**2)[:, None]
    half = np.stack([one.half[:, 0], other.half[:, 0]], axis=1)
    # Lines at a shallow angle may meet far beyond the end of one of them.
    near = np.clip(meet, -half - WORKING_POINT, half + WORKING_POINT)
    first = np.abs(meet - near).argmax(axis=1)[:, None] == np.arange(2)
    at = np.where(first, near, ahead + cos[:, None] * near[:, ::-1])
    return np.clip(at, -half - WORKING_POINT, half + WORKING_POINT), half - np.abs(at)


def _passing_in_plan(members: Members, own: Indices, other: Indices) -> tuple[Floats, Floats]:
    """The middle and half the length of the stretch of `own` that lies over or under `other`."""
    way, centres, half = members.across[other], members.boxes.centres, members.length[own] / 2
    rate = dot(members.grain[own], way)
    middle = dot(centres[other] - centres[own], way) / rate
    reach = members.extent(other, way) / np.abs(rate)
    low, high = np.clip(middle - reach, -half, half), np.clip(middle + reach, -half, half)
    return (low + high) / 2, (high - low) / 2


def _level_way(members: Members, own: Indices, other: Indices) -> Floats:
    """The level direction across `own`. Across an upright, it is along the other member."""
    along = np.cross(members.across[other], UP)
    return np.where(members.plumb[own, None], along, members.across[own])


def _least(members: Members, a: Indices, b: Indices, limits: Limits) -> Floats:
    """The narrowest bearing that counts. A member that is thinner still may bear on all of it."""
    return np.minimum(limits.least_bearing, np.minimum(members.width[a], members.width[b])) - SLACK


def _ordered(a: Indices, b: Indices, swap: Mask) -> tuple[Indices, Indices]:
    return np.where(swap, b, a), np.where(swap, a, b)
