"""Members that bend together: plies side by side, and plates and rims stacked along a span."""

import numpy as np

from ...analysis.contacts import extent
from ...analysis.structure import Structure
from ...geometry.arrays import Floats, Indices, dot
from .bearings import Bearings
from .bending import Bent
from .piles import matching_members

IN_LINE = 0.9995  # cosine
THICKEST_PACK = 4  # members between one ply and the farthest
COVER = 0.8  # of a span; a shorter piece is a scab


def plies(structure: Structure, bearings: Bearings, bent: Bent) -> tuple[Indices, Indices, Indices]:
    """Each span, a member that shares it (its own included), and that member's span there or -1."""
    boxes, key = structure.members.boxes, bearings.key
    middle = boxes[bent.member].at((bent.start + bent.end) / 2)
    span, ply = _alongside(structure, bent, middle)
    at, starts = key(ply, boxes[ply].along(middle[span])), key(bent.member, bent.start)
    order = np.argsort(starts)
    own = order[np.searchsorted(starts[order], at) - 1]
    found = (starts[own] < at) & (at < key(bent.member, bent.end)[own])
    # A joist that spans a room beside a wall is no part of that wall's short spans.
    length = bent.end - bent.start
    alike = ~found | (COVER * length[own] <= length[span])
    return span[alike], ply[alike], np.where(found, own, -1)[alike]


def _alongside(structure: Structure, bent: Bent, middle: Floats) -> tuple[Indices, Indices]:
    members, contacts, count = structure.members, structure.contacts, len(structure.members)
    a, b = contacts.member, contacts.other
    along = (np.abs(dot(members.grain[a], members.grain[b])) > IN_LINE) & ~members.upright[a]
    along &= extent(contacts.touch) > structure.members.depth[a]
    a, b = a[along], b[along]
    known = new = np.arange(len(bent)) * count + bent.member
    for _ in range(THICKEST_PACK):
        row, contact = matching_members(new % count, a, count)
        span, ply = new[row] // count, b[contact]
        spare = members.length[ply] / 2 - np.abs(members.boxes[ply].along(middle[span]))
        covers = spare >= COVER * (bent.end - bent.start)[span] / 2
        new = np.setdiff1d((span * count + ply)[covers], known)
        known = np.r_[known, new]
    return known // count, known % count
