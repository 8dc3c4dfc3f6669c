"""Gives a member with no keyword the role that it looks like, so that no name dodges a test."""

from dataclasses import replace

import numpy as np

from ..analysis.contacts import exists
from ..analysis.plan import ANY_HEIGHT, passed_by
from ..analysis.structure import Structure
from ..geometry.arrays import Mask
from ..roles import KEYWORDS, STUDS, Role
from .limits import StrictLimits
from .loads.tributary import find_neighbours

SHORTEST = 1.2  # m; a shorter piece is blocking or a brace
THICKEST = 0.08  # m; two plies
# These say what a member is as well as a keyword would, and such members carry no floor or roof.
TRIM = (
    "tie",
    "web",
    "diagonal",
    "diag",
    "brace",
    "strut",
    "fascia",
    "ledger",
    "ribbon",
    "blocking",
    "bridging",
    "stringer",
    "railing",
    "baluster",
    "newel",
    "strongback",
)


def by_shape(structure: Structure, limits: StrictLimits) -> Structure:
    members = structure.members
    nameless = members.are(Role.NONE) & ~members.say(*TRIM)
    if not nameless.any():
        return structure
    renamed = {
        name: f"{KEYWORDS[role]}_{name}"
        for role, which in _looks(structure, nameless, limits).items()
        for i in np.flatnonzero(which & nameless)
        for name in members.copies[i]
    }
    if not renamed or not set(renamed.values()).isdisjoint(structure.frame.names):
        return structure
    frame = replace(structure.frame, names=tuple(renamed.get(n, n) for n in structure.frame.names))
    underlay = {
        renamed.get(members.names[i], members.names[i]): members.underlay[i]
        for i in np.flatnonzero(members.underlay)
    }
    seen = Structure(frame, limits, structure.constraints, underlay)
    # The roles are read; findings use the names as given.
    given = {new: old for old, new in renamed.items()}
    seen.members.names = [given.get(name, name) for name in seen.members.names]
    seen.members.copies = [[given.get(n, n) for n in names] for names in seen.members.copies]
    return seen


def _looks(structure: Structure, nameless: Mask, limits: StrictLimits) -> dict[Role, Mask]:
    members, contacts = structure.members, structure.contacts
    long = members.length * members.run >= SHORTEST
    on_edge = long & (members.width < np.minimum(members.depth, THICKEST))
    thin = np.minimum(members.width, members.depth) < THICKEST
    flat = members.level & thin & (members.width > members.depth)
    stacked = contacts[exists(contacts.under)]
    upper, lower = stacked.member, stacked.other
    studs = members.upright & thin & structure.mark(upper[flat[lower]])
    any_stud = studs | members.are(*STUDS)
    plates = flat & structure.mark(np.r_[upper[any_stud[lower]], lower[any_stud[upper]]])
    plates |= flat & structure.mark(upper[(plates | members.flat_plates)[lower]])

    level = on_edge & members.level & (nameless | members.are(Role.JOIST))
    pairs = find_neighbours(structure, level, limits)
    apart = np.abs(pairs.aside)
    in_row = structure.mark(
        pairs.member[pairs.abreast & (apart > THICKEST) & (apart <= limits.max_gap)]
    )
    sloped = on_edge & ~members.level & ~members.upright
    # A brace has the roof or a plate over it, and a rafter only the sky.
    overhead = (members.depth.max() + limits.contact, ANY_HEIGHT)
    centres = members.boxes.centres
    covered = passed_by(members, structure.rafters, centres, aside=limits.max_gap, heights=overhead)
    return {
        Role.POST: members.upright & ~thin & ~members.say("footing", "pier", "pad", "slab"),
        Role.STUD: studs,
        Role.PLATE: plates,
        Role.JOIST: level & in_row,
        Role.RAFTER: sloped & ~covered,
    }
