"""Which members touch, and where on each the other lies."""

from dataclasses import dataclass

import numpy as np

from ....base.errors import FrameError
from ..geometry.arrays import PILED, Floats, Indices, Mask, Table
from ..geometry.index import MOST_PAIRS_A_BOX, near_pairs
from ..geometry.sweep import Sweep, sweeps
from ..thresholds import SLACK, Limits
from .members import Members

MOST_CONTACTS = 250_000  # beyond those of a house; choosing among more would take minutes
HAIR = 1e-3  # m; faces that are merely flush do not overlap
FLUSH = 1e-5  # m; above rounding, which would else decide whether what lies on a face enters it
BITE = 3e-3  # m; how far a probe reaches past a gap, to find what lies beyond it


@dataclass(frozen=True, eq=False)
class Contacts(Table):
    """Every touching pair, both ways round.

    A stretch is (start, end) along `member` from its centre, and NaN where there is none.
    """

    member: Indices
    other: Indices
    touch: Floats  # the stretch that `other` touches at all
    under: Floats  # … lies directly under; for an upright, its foot
    middle: Floats  # … touches at the middle half of its depth
    through: Floats  # … passes through its lower three quarters
    in_top: Mask  # `other` enters its top quarter


def find_contacts(members: Members, limits: Limits) -> Contacts:
    boxes, tolerance = members.boxes, limits.contact + SLACK
    a, b = near_pairs(boxes, boxes, tolerance + members.underlay.max(initial=0))
    a, b = a[a != b], b[a != b]
    if len(a) > MOST_CONTACTS + MOST_PAIRS_A_BOX * len(boxes):
        raise FrameError(PILED)
    contacts = Contacts.joined(
        [
            _probe(members, a[rows], b[rows], sweep, limits)
            for rows, sweep in sweeps(boxes, a, boxes, b)
        ]
    )
    return contacts[np.argsort(contacts.member * len(members) + contacts.other, kind="stable")]


def _probe(members: Members, a: Indices, b: Indices, sweep: Sweep, limits: Limits) -> Contacts:
    boxes, gap = sweep.a, sweep.gap()
    # Probes reach just across each pair's own gap, so the tolerance never shortens a span.
    reach = np.maximum(gap, 0) + BITE
    length, width, depth = boxes.half.T.copy()
    inside = np.maximum(width - HAIR, 0)

    def within(stretch: tuple[Floats, Floats], beyond: Floats | float) -> Floats:
        start, end = stretch
        meets = (start <= end) & (start <= length + beyond) & (end >= -length - beyond)
        return np.minimum(np.maximum(stretch, -length), np.where(meets, length, np.nan)).T

    # The gap is a lower bound of the distance, hence the wider reach.
    touch = within(sweep.stretch(width + 2 * reach, -depth - 2 * reach, depth + 2 * reach), np.inf)
    tight = within(sweep.stretch(width + reach, -depth - reach, depth + reach), reach)
    drop = reach / np.maximum(boxes.axes[:, 2, 2], 0.3)
    under = within(sweep.stretch(inside, -depth - drop, -depth - HAIR), -HAIR)
    # A steep member with a square end stands on its heel, not on its underside.
    heel = within(sweep.stretch(inside, -depth - reach, depth / 2), 2 * reach)
    on_heel = ~members.level[a] & ~exists(under) & (heel[:, 1] <= limits.hanger_reach - length)
    under = np.where(on_heel[:, None], heel, under)
    middle = within(sweep.stretch(width + reach, -depth / 2, depth / 2), reach)
    through = within(sweep.stretch(width / 2, FLUSH - depth, depth / 2 - HAIR), -HAIR)

    upright = members.upright[a]
    floor = np.where(upright, HAIR - depth, depth / 2 + HAIR)
    roof = np.where(upright, depth - HAIR, depth - FLUSH)
    start, end = within(sweep.stretch(inside, floor, roof), np.where(upright, reach, -HAIR)).T
    at_foot = start <= -length + limits.hanger_reach
    foot = np.where(at_foot, -length, np.nan)[:, None].repeat(2, axis=1)
    return Contacts(
        a,
        b,
        touch=np.where(np.isnan(tight), touch, tight),
        under=np.where(upright[:, None], foot, under),
        middle=middle,
        through=through,
        in_top=np.where(upright, end > length / 2, start <= end),
    )[gap <= limits.contact + SLACK + _subfloor_between(members, a, b)]


def _subfloor_between(members: Members, a: Indices, b: Indices) -> Floats | float:
    if not members.underlay.any():
        return 0.0
    upper, lower = np.where(members.bottom[a] > members.bottom[b], (a, b), (b, a))
    return members.underlay[upper] * (members.top[lower] < members.bottom[upper])


def exists(stretch: Floats) -> Mask:
    return ~np.isnan(stretch[:, 0])


def extent(stretch: Floats) -> Floats:
    return np.abs(stretch[:, 1] - stretch[:, 0])


def near_ends(stretch: Floats, length: Floats, reach: Floats | float) -> tuple[Mask, Mask]:
    """Whether each stretch comes within `reach` of its member's start, and of its end."""
    limit = length / 2 - reach - SLACK
    return stretch[:, 0] <= -limit, stretch[:, 1] >= limit
