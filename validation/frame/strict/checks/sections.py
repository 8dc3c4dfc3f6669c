"""Could the members be bought at a lumber yard?"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ...analysis.members import STUB, Members
from ...analysis.structure import Structure
from ...checks.reporting import by_cause, finding, named, section
from ...geometry.arrays import Floats, Mask
from ...roles import Role
from ...thresholds import SLACK
from ...verdict import Finding
from ..study import Study, studied
from ..subfloor import NARROWEST_SHEET, THICKEST_SHEET

# Dressed sizes in mm, from the American Softwood Lumber Standard, PS 20.
FACES = (38, 64, 89, 114, 140, 184, 235, 286, 337)
THICKNESSES = (19, 38, 64, 89, 76, 114, 152)  # the last three are 2, 3 and 4 plies
TIMBERS = (140, 184, 191, 235, 241, 286, 292, 337, 343)
SECTIONS = np.sort([*product(THICKNESSES, FACES), *product(TIMBERS, TIMBERS)], axis=1) / 1000
THINNEST_MASONRY = 0.089  # m, a slab; IRC R506.1
POLES = (0.1, 0.35)  # m across; a round post comes in any size, and its box is square


def masonry(members: Members) -> Mask:
    """Footings, piers and slabs, which have no standard size."""
    named_so = members.are(Role.NONE) & members.say("footing", "pier", "pad", "slab")
    solid = 2 * members.boxes.half.min(axis=1) >= THINNEST_MASONRY - SLACK
    return solid & (named_so & members.grounded | members.are(Role.FOUNDATION))


def sheathing(members: Members) -> Mask:
    thin, wide, _ = 2 * np.sort(members.boxes.half, axis=1).T
    return members.are(Role.NONE) & (thin <= THICKEST_SHEET + SLACK) & (wide > NARROWEST_SHEET)


def stairs(structure: Structure) -> Mask:
    """Sloping stringers with their treads and risers, which are all sawn to fit."""
    members, a, b = structure.members, structure.contacts.member, structure.contacts.other
    loose = members.are(Role.NONE) & ~members.upright
    stringers = loose & ~members.level & members.say("stringer")
    fitted = stringers[a] & (loose & members.say("tread", "riser", "step") & members.level)[b]
    return stringers | structure.mark(b[fitted])


@studied
def lumber_dimensions(study: Study) -> Iterator[Finding]:
    """Each section is sawn lumber, or plies of it."""
    members, tolerance = study.members, study.limits.section_tolerance
    error, nearest = _nearest(members.width, members.depth)
    off = error.copy()
    # A short block may have been cut from a board either way.
    for side in (members.width, members.depth):
        short = np.maximum(members.length, np.maximum(members.width, members.depth)) < STUB
        off[short] = np.minimum(off[short], _nearest(members.length[short], side[short])[0])
    square = np.abs(members.width - members.depth) <= tolerance
    poles = members.are(Role.POST) & square & (members.width >= POLES[0] - SLACK)
    poles &= members.width <= POLES[1]
    # Sheathing is for `roles` to refuse: no other section would mend it.
    free = poles | masonry(members) | stairs(study.structure) | sheathing(members)
    odd = np.flatnonzero((off > tolerance + SLACK) & ~free)
    for group in by_cause(odd, nearest[odd].tolist()):
        worst = group[error[group].round(4).argmax()]
        thin, wide = SECTIONS[nearest[worst]] * 1000
        message = (
            f"{named(members, group, 'member', 'is|are')} of no lumber size: "
            f"{members.names[worst]} is {section(members, worst)} mm."
        )
        fix = f"Use a standard section; the nearest is {thin:.0f} × {wide:.0f} mm."
        yield finding(members, group, error[worst] * 1000, tolerance * 1000, "mm", message, fix)


def _nearest(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """How far each section is from a standard one, and from which."""
    # A house has few sections, so each is looked up once, as a complex number.
    sides, which = np.unique(
        np.minimum(one, other) + 1j * np.maximum(one, other), return_inverse=True
    )
    thin, wide = (
        np.abs(sides.real[:, None] - SECTIONS[:, 0]),
        np.abs(sides.imag[:, None] - SECTIONS[:, 1]),
    )
    return np.maximum(thin, wide).min(axis=1)[which], (thin + wide).round(4).argmin(axis=1)[which]
