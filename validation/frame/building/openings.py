"""Tells a framed opening, such as a stairwell or a skylight, from a bay that is too wide."""

import numpy as np

from ..geometry.arrays import Mask, group_sum, marked, matching
from ..model.contacts import Kind
from ..model.surfaces import Use
from ..structure import Structure, once

MOST_OPEN = 0.3  # of the floors, or of the roof
PAST_THE_BAY = 0.7  # m that a header may be longer than the bay that it crosses


@once
def framed(structure: Structure) -> Mask:
    """By bay. A header crosses an opening from side to side, or runs along it and has tails."""
    model, members, count = structure.model, structure.members, len(structure.members)
    surfaces, bays = model.surfaces, model.surfaces.bays
    wide = np.flatnonzero(~surfaces.sheathed & (surfaces.share(surfaces.use != Use.NONE) > 0))
    pairs, pair = np.unique(bays.members[wide], axis=0, return_inverse=True)
    pair = pair.ravel()
    width = group_sum(pair, bays.width[wide], len(pairs)) / np.bincount(pair, minlength=len(pairs))

    ends = model.contacts[model.contacts.of(Kind.HANGER, Kind.SPLICE) & ~model.contacts.parallel]
    sheathed = marked(bays.members[surfaces.sheathed].ravel(), count)
    has_tails = marked(ends.b[sheathed[ends.a] & model.common[ends.a]], count)
    open_length = group_sum(bays.members[wide].ravel(), np.diff(bays.cover[wide]).repeat(2), count)
    along = (has_tails & (open_length > members.length / 2))[pairs].any(axis=1)

    touch = ends.both_ways()
    side, row = matching(pairs.ravel(), touch.b)
    header, its = touch.a[row], side // 2
    fits = np.abs(members.length[header] - width[its] - PAST_THE_BAY / 3) < PAST_THE_BAY * 2 / 3
    crossings, sides = np.unique((its * count + header)[fits], return_counts=True)
    across = marked(
        crossings[(sides > 1) | has_tails[crossings % max(count, 1)]] // max(count, 1), len(pairs)
    )

    found = marked(wide[(along | across)[pair]], len(bays))
    for use in (Use.FLOOR, Use.ROOF):
        area = surfaces.share(surfaces.use == use) * bays.area
        if area[found].sum() > MOST_OPEN * area.sum():
            found &= area == 0
    return found
