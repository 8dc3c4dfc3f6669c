"""What each contact can carry, in kN. Fasteners are not drawn, so the ordinary ones are assumed."""

import numpy as np

from ..geometry.arrays import Floats, Mask, marked
from ..thresholds import Limits
from .contacts import Contacts, Kind
from .design_values import KPA
from .members import Members

# kPa on the section of the member that ends there. A face-mount hanger for a 2x10 is rated at 6 kN.
HANGER = 700.0
# kPa on the smaller section. A truss plate is sized to match its chord: 575 psi × 1.5 for a 2x4.
TRUSS_PLATE = 6000.0
# kPa on the faces that lap: a 16d nail of 0.63 kN (NDS table 12N) in each 40 × 40 mm.
LAP = 400.0
NAIL_LINE = 6.0  # kN/m: three such nails every 300 mm
TOE_NAILS = 1.3  # three 8d nails, sideways
# Our allowances for nails that only hold a member in place: pulled out, or in its end grain.
WITHDRAWAL, END_NAILS = 0.25, 0.3
FRICTION = 0.25  # of a rafter's load, which presses its head against the ridge about as hard
SEAT_REACH = 0.8  # m from an end, that a seat carries it
RUNS_ON = 0.3  # m past a joint

NORMAL, ALONG, ACROSS = range(3)  # along is level, or with the grain; across a hanger is upward


def capacities(
    members: Members, contacts: Contacts, roof_load: Floats, limits: Limits
) -> tuple[Floats, Floats]:
    """How hard `b` can push `a` along each of the joint's three axes, and how hard pull it."""
    a, b, of = contacts.a, contacts.b, contacts.of
    smaller = np.minimum(members.area[a], members.area[b])
    plate = np.maximum(TRUSS_PLATE * smaller, TOE_NAILS)
    hanger = np.maximum(HANGER * np.where(of(Kind.HANGER), members.area[a], smaller), TOE_NAILS)
    # An end that is let into another member bears there too, and so does a birdsmouth.
    housed = contacts.gap < -limits.least_bearing
    hung, sloping = hanger * (1 + housed), members.sloped[np.c_[a, b]]
    seated = np.where(
        sloping.any(axis=1), 2 * HANGER * members.area[np.where(sloping[:, 0], a, b)], hanger
    )
    # A narrow seat has no room for nails.
    seated = np.where(sloping.any(axis=1), seated, np.minimum(seated, 2 * LAP * contacts.area))
    lap = np.clip(LAP * contacts.area, TOE_NAILS, plate)
    length = 2 * contacts.reach[:, 0]
    line, points = np.maximum(NAIL_LINE * length, TOE_NAILS), np.maximum(2 * length, 1)
    sliding = np.where(contacts.parallel & ~members.plumb[a], line, np.maximum(seated, END_NAILS))
    crushing = np.where(
        contacts.of(Kind.BEARING) | contacts.seats, _crushing(members, contacts, limits), plate
    )
    by_kind = {
        Kind.BEARING: (crushing, WITHDRAWAL * points, sliding, sliding),
        Kind.HANGER: (plate, hanger / 2, hung, hung),
        Kind.LAP: (plate, TOE_NAILS, lap, lap),
        Kind.PLATED: (crushing, plate, plate, plate),
        Kind.SPLICE: (plate, plate, np.where(contacts.parallel, hanger, plate), hanger),
        Kind.PLIES: (plate * points, line / 2, np.maximum(lap, line), line),
    }
    kinds = [contacts.kind == kind for kind in by_kind]
    push, pull, *sideways = (np.select(kinds, each) for each in zip(*by_kind.values(), strict=True))
    push, pull = np.stack([push, *sideways], axis=1), np.stack([pull, *sideways], axis=1)

    # A hanger holds an end up. What hangs on that end has only its nails.
    hangers = of(Kind.HANGER)
    pull[hangers & ~housed & members.level[a], ACROSS] = TOE_NAILS
    # So common rafters hold up a ridge board, but no ridge beam (IRC R802.3).
    heads = hangers & (contacts.at[:, 0] > 0) & (roof_load[a] > 0) & members.boards[a]
    heads &= members.level[b] & ~members.boards[b]
    pull[heads, ACROSS] = np.maximum(FRICTION * roof_load[a[heads]], END_NAILS)
    # Nothing is made to pass thrust from one slope to another, so a hip or valley is a beam.
    jacks = sloping.all(axis=1) & ~contacts.parallel
    jacks &= members.length[b] / 2 - np.abs(contacts.at[:, 1]) > RUNS_ON
    pull[jacks & hangers, ALONG] = push[jacks & hangers, ALONG] = END_NAILS
    laid_on = jacks & of(Kind.BEARING)
    pull[laid_on, ALONG:] = push[laid_on, ALONG:] = END_NAILS
    trim = trimmed(members, contacts)
    pull[trim, ALONG:] = push[trim, ALONG:] = END_NAILS
    return push, pull


def trimmed(members: Members, contacts: Contacts) -> Mask:
    """Where a single rim or fascia meets the end of a member that has a seat close by."""
    a, b, count = contacts.a, contacts.b, len(members)
    seats = contacts[contacts.of(Kind.BEARING) & ~contacts.parallel]
    inset = members.length[seats.a] / 2 - np.abs(seats.at[:, 0])
    seated = marked((2 * seats.a + (seats.at[:, 0] > 0))[inset < SEAT_REACH], 2 * count)
    plies, end = contacts.of(Kind.PLIES), contacts.at[:, 0] > 0
    single = members.level & members.boards & ~marked(np.r_[a[plies], b[plies]], count)
    return contacts.of(Kind.HANGER) & single[b] & seated[2 * a + end] & (members.level[a] | ~end)


def _crushing(members: Members, contacts: Contacts, limits: Limits) -> Floats:
    """Across the grain, with the factor for a short bearing (NDS 3.10.4); along it in uprights."""
    ends, species = np.c_[contacts.a, contacts.b], limits.species
    length = np.maximum(2 * contacts.reach, 0.013)
    inside = np.abs(contacts.at) + contacts.reach < members.length[ends] / 2 - 0.076
    across = species.crushing * np.where(inside & (length < 0.152), 1 + 0.0095 / length, 1)
    end_grain = members.plumb[ends] | members.footings[ends] & ~members.flat[ends]
    return np.where(end_grain, species.compression, across).min(axis=1) * KPA * contacts.area
