"""The loads on each member, in kN, and the ways in which they are combined."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Table, group_sum, unit
from ..geometry.intervals import clusters
from ..lumber import PSF
from ..thresholds import Limits
from .contacts import Contacts, Kind
from .members import Members
from .surfaces import Surfaces, Use

GRAVITY = 9.81e-3  # kN/kg
DEAD_ONLY = 0.9  # NDS CD for permanent load

# The load cases. Floors are loaded on alternate spans, and roofs by the way that a slope faces.
DEAD, ROOF_DEAD, ODD_SPANS, EVEN_SPANS, CEILING, *SLOPES = range(CASES := 9)
FLOOR = [ODD_SPANS, EVEN_SPANS]


@dataclass(frozen=True, eq=False)
class Loads(Table):
    member: Indices
    at: Floats
    case: Indices
    force: Floats  # downward


@dataclass(frozen=True, eq=False)
class Combinations(Table):
    factors: Floats  # (n, CASES)
    duration: Floats  # NDS CD


def cases(*which: int) -> Floats:
    return np.isin(np.arange(CASES), which) * 1.0


def combinations(limits: Limits) -> Combinations:
    floor, roof = limits.floor.duration_factor, limits.roof.duration_factor
    live = [
        (cases(), DEAD_ONLY),
        (cases(*FLOOR, CEILING), floor),
        (cases(*SLOPES), roof),
        (cases(*FLOOR, CEILING, *SLOPES), max(floor, roof)),
        *((cases(spans), floor) for spans in FLOOR),
        *((cases(slope), roof) for slope in SLOPES),
    ]
    factors, duration = map(np.array, zip(*live, strict=True))
    return Combinations(factors + cases(DEAD, ROOF_DEAD), duration)


def full_load(limits: Limits) -> Floats:
    """Everything at once, each part over its duration factor: what the joints must carry."""
    roof = cases(ROOF_DEAD, *SLOPES)
    return roof / limits.roof.duration_factor + (1 - roof) / limits.floor.duration_factor


def find_loads(members: Members, contacts: Contacts, surfaces: Surfaces, limits: Limits) -> Loads:
    """Each side of a bay takes half of it."""
    bays, found = surfaces.bays, []
    for use, loading in zip(Use, (limits.floor, limits.ceiling, limits.roof), strict=False):
        area = surfaces.share(surfaces.use == use) * bays.area * surfaces.loaded
        rows = np.flatnonzero(area)
        member, at = bays.members[rows].ravel(), bays.at[rows].ravel()
        dead, live = (
            area[rows].repeat(2) / 2 * psf * PSF / 1000 for psf in (loading.dead, loading.live)
        )
        found.append(
            Loads(member, at, np.full(len(at), ROOF_DEAD if use == Use.ROOF else DEAD), dead)
        )
        if use == Use.FLOOR:
            found.append(
                Loads(member, at, ODD_SPANS + _span_number(members, contacts, member, at) % 2, live)
            )
        elif use == Use.CEILING:
            found.append(Loads(member, at, np.full(len(at), CEILING), live))
        else:
            facing = surfaces.faces[bays.members[rows]].sum(axis=1).repeat(2, axis=0)
            found += _by_slope(member, at, live, facing)
    return Loads.joined([*found, _own_weight(members, Loads.joined(found), limits)])


def _span_number(members: Members, contacts: Contacts, member: Indices, at: Floats) -> Indices:
    """How many of its seats lie before each point."""
    seats = contacts[contacts.seats & ~contacts.parallel]
    hung = contacts[contacts.of(Kind.HANGER) & (contacts.at[:, 0] < 0)]
    own, where = np.r_[seats.a, hung.a], np.r_[seats.at[:, 0], hung.at[:, 0]]
    first = np.unique(clusters(own, where, 0.151, np.inf), return_index=True)[1]
    offset = np.cumsum(members.length + 1) - members.length / 2
    places = offset[own[first]] + where[first]
    return np.searchsorted(places, offset[member] + at) - np.searchsorted(own[first], member)


def _by_slope(member: Indices, at: Floats, force: Floats, facing: Floats) -> list[Loads]:
    way = unit(facing[:, :2].round(2))
    shares = np.maximum(np.c_[way, -way], 0) ** 2
    shares[~shares.any(axis=1)] = 1 / len(SLOPES)
    return [
        Loads(member, at, np.full(len(at), case), force * share)[share > 0]
        for case, share in zip(SLOPES, shares.T, strict=True)
    ]


def _own_weight(members: Members, surface: Loads, limits: Limits) -> Loads:
    """A surface's dead load includes its joists or rafters. The rest weigh what they weigh."""
    dead = surface[surface.case <= ROOF_DEAD]
    weight = members.area * members.length * limits.density * GRAVITY * ~members.sheets
    weight = np.maximum(weight - group_sum(dead.member, dead.force, len(members)), 0)
    count = len(members)
    return Loads(np.arange(count), np.full(count, np.nan), np.full(count, DEAD), weight)[weight > 0]
