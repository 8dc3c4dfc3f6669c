"""Each contact as one joint, or as a line of them."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Table, counting, dot, matching, unit
from ..geometry.intervals import clusters
from ..thresholds import Limits
from .capacities import WITHDRAWAL, capacities
from .contacts import Contacts, Kind
from .design_values import KPA
from .members import UP, Members

GROUND = -1

SHORTEST_LINE = 0.2  # m; a shorter contact is one point
ONE_POINT = 0.053  # m between joints that share a node
NAIL_SPACING = 0.65  # m between the points that stand for a line of nails
SLIP, CRUSH = 1e-3, 2.5e-4  # m that a fastener and a bearing give under their full load
# m. Past its capacity a joint slips, and would carry as much again only after this far.
HARDENING = 0.5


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
        return self.push / np.where(
            (self.kind != Kind.PLIES)[:, None] & (np.arange(3) == 0), CRUSH, SLIP
        )


def find_joints(members: Members, contacts: Contacts, roof_load: Floats, limits: Limits) -> Joints:
    contacts = contacts[~(members.footings[contacts.a] & members.footings[contacts.b])]
    push, pull = capacities(members, contacts, roof_load, limits)
    row, at, share = _points(members, contacts)
    found = Joints(
        np.c_[contacts.a, contacts.b][row],
        at,
        contacts.kind[row],
        contacts.parallel[row],
        _axes(members, contacts)[row],
        push[row] * share[:, None],
        pull[row] * share[:, None],
    )
    return Joints.joined([found, _on_the_ground(members, limits)])


def _axes(members: Members, contacts: Contacts) -> Floats:
    normal, grain = contacts.normal, members.grain[contacts.a]
    along = np.where(contacts.parallel[:, None], grain, np.cross(normal, UP))
    # Where that gives no direction, the members' own sides do.
    for other in (
        members.across[contacts.a],
        members.across[contacts.b],
        members.grain[contacts.b],
    ):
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
    group = clusters(line, at, ONE_POINT / 2, 3 * ONE_POINT)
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
