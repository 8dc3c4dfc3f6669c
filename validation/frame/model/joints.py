"""What each contact can carry. Fasteners are not modelled, so the ordinary ones are assumed."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Table, counting, dot, marked, matching, unit
from ..geometry.intervals import clusters
from ..thresholds import Limits
from .contacts import Contacts, Kind
from .design_values import KPA
from .members import UP, Members

GROUND = -1

# kPa on the section of the member that ends there. A face-mount hanger for a 2x10 is rated at 6 kN.
HANGER = 700.0
# kPa on the smaller section. A truss plate is sized to match its chord: 575 psi × 1.5 for a 2x4.
TRUSS_PLATE = 6000.0
# kPa on the faces that lap: a 16d nail of 0.63 kN (NDS table 12N) in each 40 × 40 mm.
LAP = 400.0
NAIL_LINE = 6.0  # kN/m: three such nails every 300 mm
TOE_NAILS = 1.3  # kN sideways, three of them
WITHDRAWAL = 0.25  # kN, the same three
END_NAILS = 0.3  # kN, two in end grain
SEAT_REACH = 0.8  # m
SEAT = 2
JACK = 0.5
SHORTEST_LINE = 0.2  # m; a shorter contact is one point
NAIL_SPACING = 0.65  # m between the points that stand for a line of nails
SLIP, CRUSH = 1e-3, 2.5e-4  # m that a fastener and a bearing give under their full load


@dataclass(frozen=True, eq=False)
class Joints(Table):
    """Three springs between two members, along the joint's normal and across it both ways."""

    members: Indices  # (n, 2); the second may be `GROUND`
    at: Floats  # (n, 2), along each
    kind: Indices
    parallel: Mask
    axes: Floats  # (n, 3, 3)
    push: Floats  # (n, 3) kN, that the second can put on the first along each axis
    pull: Floats  # … and against it

    @property
    def stiffness(self) -> Floats:
        return self.push / np.where((self.kind != Kind.PLIES)[:, None] & (np.arange(3) == 0), CRUSH, SLIP)


def find_joints(members: Members, contacts: Contacts, roof: Floats, limits: Limits) -> Joints:
    contacts = contacts[~(members.footings[contacts.a] & members.footings[contacts.b])]
    row, at, share = _points(members, contacts)
    contacts = contacts[row]
    push, pull = _capacities(members, contacts, share, roof, limits)
    ends = np.c_[contacts.a, contacts.b]
    found = Joints(ends, at, contacts.kind, contacts.parallel, _axes(members, contacts), push, pull)
    return Joints.joined([found, _on_the_ground(members, limits)])


def _capacities(
    members: Members, contacts: Contacts, share: Floats, roof: Floats, limits: Limits
) -> tuple[Floats, Floats]:
    """Along the normal, then along the grain or level, and then across those two."""
    a, b, of = contacts.a, contacts.b, contacts.of
    smaller = np.minimum(members.area[a], members.area[b])
    plate, length = TRUSS_PLATE * smaller, 2 * contacts.reach[:, 0] * share
    # An end that is let into another member bears there too.
    housed = np.where(contacts.gap < -limits.least_bearing, 2, 1)
    hanger = np.maximum(HANGER * np.where(of(Kind.HANGER), members.area[a], smaller), TOE_NAILS)
    lap = np.clip(LAP * contacts.area, TOE_NAILS, np.maximum(plate, TOE_NAILS)) * share
    line = np.maximum(NAIL_LINE * length, TOE_NAILS * share)
    lines = contacts.parallel & (share < 1)

    bears, seat = contacts.normal[:, 2] > 0.99, members.sloped[a] | members.sloped[b]
    crushing = np.where(bears, _crushing(members, contacts, limits) * contacts.area * share, plate)
    sliding = np.where(seat, SEAT * HANGER * members.area[np.where(members.sloped[a], a, b)], hanger)
    by_kind = {
        Kind.BEARING: (crushing, WITHDRAWAL, *[np.where(lines, line, sliding)] * 2),
        Kind.HANGER: (plate, hanger / 2, hanger * housed, hanger * housed),
        Kind.LAP: (plate, TOE_NAILS, lap, lap),
        Kind.PLATED: (crushing, plate, plate, plate),
        Kind.SPLICE: (2 * plate, plate, hanger, hanger),
        Kind.PLIES: (plate, TOE_NAILS, np.maximum(lap, line), line),
    }
    kinds = [contacts.kind == kind for kind in by_kind]
    push, pull, *sideways = (np.select(kinds, each) for each in zip(*by_kind.values(), strict=True))
    push, pull = np.stack([push, *sideways], axis=1), np.stack([pull, *sideways], axis=1)
    # A hanger holds an end up. What hangs on that end has only its nails.
    hung = of(Kind.HANGER) & (housed == 1) & members.level[a]
    pull[hung, 2] = np.minimum(pull[hung, 2], TOE_NAILS)
    runs_on = members.length[b] / 2 - np.abs(contacts.at[:, 1]) > 0.3
    jacks = members.sloped[a] & members.sloped[b] & ~contacts.parallel & runs_on
    for way, which in ((1, of(Kind.HANGER, Kind.BEARING)), (2, of(Kind.BEARING))):
        pull[jacks & which, way] = push[jacks & which, way] = JACK
    heads = of(Kind.HANGER) & members.sloped[a] & (contacts.at[:, 0] > 0) & (members.width[a] < 0.052) & members.level[b] & (members.width[b] > 0.052) & (roof[a] > 0)
    pull[heads, 2] = np.maximum(0.3, 0.25 * roof[a[heads]])
    trim = _trim(members, contacts)
    pull[trim, 1:] = push[trim, 1:] = END_NAILS
    return push, pull


def _trim(members: Members, contacts: Contacts) -> Mask:
    """Where a rim or fascia is nailed to the end of a member that has a seat of its own close by."""
    a, b, count = contacts.a, contacts.b, len(members)
    seats = contacts[contacts.of(Kind.BEARING) & ~contacts.parallel]
    inset = members.length[seats.a] / 2 - np.abs(seats.at[:, 0])
    seated = marked((2 * seats.a + (seats.at[:, 0] > 0))[inset < SEAT_REACH], 2 * count)
    plies = contacts.of(Kind.PLIES)
    board = members.level & (members.width < 0.052) & ~marked(np.r_[a[plies], b[plies]], count)
    end = contacts.at[:, 0] > 0
    return contacts.of(Kind.HANGER) & board[b] & seated[2 * a + end] & (members.level[a] | ~end)


def _crushing(members: Members, contacts: Contacts, limits: Limits) -> Floats:
    """Across the grain, with the factor for a short bearing (NDS 3.10.4); along it for uprights."""
    ends = np.c_[contacts.a, contacts.b]
    length = np.maximum(2 * contacts.reach, 0.013)
    inside = np.abs(contacts.at) + contacts.reach < members.length[ends] / 2 - 0.076
    across = limits.species.crushing * np.where(inside & (length < 0.152), 1 + 0.0095 / length, 1)
    masonry = members.footings[ends] & ~members.flat[ends]
    return np.where(members.plumb[ends] | masonry, limits.species.compression, across).min(axis=1) * KPA


def _axes(members: Members, contacts: Contacts) -> Floats:
    normal, grain = contacts.normal, members.grain[contacts.a]
    along = np.where(contacts.parallel[:, None], grain, np.cross(normal, UP))
    # Where that gives no direction, the members' own sides do.
    for other in (members.across[contacts.a], members.across[contacts.b], members.grain[contacts.b]):
        along = along - normal * dot(along, normal)[:, None]
        along = np.where((dot(along, along) < 0.1)[:, None], other, along)
    along = unit(along - normal * dot(along, normal)[:, None])
    third = np.cross(normal, along)
    return np.stack([normal, along, np.where(third[:, 2:] < 0, -third, third)], axis=1)


def _points(members: Members, contacts: Contacts) -> tuple[Indices, Floats, Floats]:
    """Each joint's contact, its place on both members, and its share of that contact."""
    long = (2 * contacts.reach[:, 0] > SHORTEST_LINE) & contacts.of(Kind.BEARING, Kind.PLIES)
    long &= np.where(contacts.parallel, True, members.slabs[contacts.b])
    points, lines = contacts[~long], contacts[long]
    start, end = (lines.at[:, 0] + way * (lines.reach[:, 0] - 0.02) for way in (-1, 1))
    line, at = np.tile(np.arange(len(lines)), 2), np.r_[start, end]

    # Under a stud or a joist the load passes straight through a stack of plates.
    stacked = np.flatnonzero(lines.of(Kind.BEARING))
    loaded, where = np.r_[points.a, points.b], points.at.T.ravel()
    for _ in ("the next plate", "and the one beyond"):
        row, point = matching(np.r_[lines.a[stacked], lines.b[stacked]], loaded)
        row = np.tile(stacked, 2)[row]
        on_a = _projected(members, loaded[point], where[point], lines.a[row])
        within = (on_a > start[row]) & (on_a < end[row])
        line, at = _thinned(np.r_[line, row[within]], np.r_[at, on_a[within]])
        a, b = lines.a[line], lines.b[line]
        loaded, where = np.r_[a, b], np.r_[at, _projected(members, a, at, b)]

    space = np.diff(at, append=0) * (np.diff(line, append=-1) == 0)
    nailed = ~members.plumb[lines.a[line]]
    parts = np.maximum(np.ceil(space * nailed / NAIL_SPACING - 1e-3), 1).astype(int)
    row, step = counting(parts)
    line, at, space = line[row], at[row] + step * (space / parts)[row], (space / parts)[row]
    reach = (space + np.r_[0, space[:-1]]) / 2 + 1e-6
    share = reach / np.bincount(line, reach)[line]
    return (
        np.r_[np.flatnonzero(~long), np.flatnonzero(long)[line]],
        np.r_[points.at, np.c_[at, _projected(members, lines.a[line], at, lines.b[line])]],
        np.r_[np.ones(len(points)), share],
    )


def _projected(members: Members, source: Indices, at: Floats, target: Indices) -> Floats:
    centres, grain = members.boxes.centres, members.grain
    return dot(centres[source] - centres[target] + grain[source] * at[:, None], grain[target])


def _thinned(line: Indices, at: Floats) -> tuple[Indices, Floats]:
    group = clusters(line, at, 0.0265, 0.153)
    count = np.bincount(group)
    return np.bincount(group, line).astype(int) // count, np.bincount(group, at) / count


def _on_the_ground(members: Members, limits: Limits) -> Joints:
    """Under the foot of each post or strut. What lies on the ground is part of it."""
    feet = np.flatnonzero(members.grounded & ~members.footings & ~members.sheets)
    count, across = len(feet), members.across[feet]
    push = (members.area[feet] * limits.species.compression * KPA * 2)[:, None] * (1, 0.2, 0.2)
    pull = np.where(np.arange(3) == 0, WITHDRAWAL, push)
    return Joints(
        np.c_[feet, np.full(count, GROUND)],
        np.c_[-members.length[feet] / 2, np.zeros(count)],
        np.full(count, Kind.BEARING),
        np.zeros(count, bool),
        np.stack([np.broadcast_to(UP, across.shape), across, np.cross(UP, across)], axis=1),
        push,
        pull,
    )
