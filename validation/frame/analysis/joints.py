"""The contacts that could carry load, judged by their shape alone."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Table, dot, group_min, marked
from ..geometry.index import near_pairs
from ..roles import CATEGORIES, SLOPED, STUDS, Role
from ..thresholds import SLACK, Limits
from .contacts import Contacts, exists, extent, near_ends
from .members import Members
from .seats import on_an_edge

GROUND = -1  # in place of a carrier's index
ON_THE_GROUND = 0.02  # m
SHORTEST_LEDGER = 0.3  # m of contact; less is the end of a joist or beam
THICKEST_LEDGER = 0.08  # m; two plies
PRINCIPAL = 1.5  # a principal rafter's section, at least, over a common one's


class Kind(IntEnum):
    BEARS = 0
    HANGS = 1  # by its end
    THREADED = 2  # the carrier passes through it, or it is a ledger nailed along it
    BRACED = 3  # a rafter or its tie, held by the roof's own triangles


@dataclass(frozen=True, eq=False)
class Joints(Table):
    member: Indices
    carrier: Indices
    stretch: Floats  # (start, end) along the member
    kind: Indices

    @classmethod
    def at(cls, contacts: Contacts, where: Mask, stretch: Floats, kind: Kind) -> "Joints":
        kinds = np.full(len(contacts), kind)
        return cls(contacts.member, contacts.other, stretch, kinds)[where]

    def points(self, members: Members) -> Floats:
        return members.boxes[self.member].at(self.stretch.mean(axis=1))


def possible_joints(members: Members, contacts: Contacts, limits: Limits) -> Joints:
    contacts = contacts[~_idle_collars(members, contacts)[contacts.other]]
    a, b = contacts.member, contacts.other
    lying = ~members.upright[a]
    crossing = lying & ~members.parallel(a, b)

    # A post run up through a beam is notched for it, and so is a joist for a sunken plate.
    notched = lying & members.upright[b]
    sunken = members.flat_plates[a] & members.level[b]
    notched |= sunken & (members.top[b] <= members.top[a] + limits.contact)
    bears = exists(contacts.under) & (~contacts.in_top | notched)
    if limits.least_bearing:
        bears[bears] = ~on_an_edge(members, a[bears], b[bears], limits.least_bearing)

    let_in = members.are(Role.LOOKOUT)[a] & members.are(Role.RAFTER)[b]
    threaded = ~bears & crossing & (members.bearers[b] | let_in) & exists(contacts.through)
    nailed = ~bears & _ledgers(members, contacts, bears, limits)
    at_end = np.logical_or(*near_ends(contacts.middle, members.length[a], limits.hanger_reach))
    at_end |= _lapped_heels(members, contacts, bears, limits)
    hangs = ~bears & ~threaded & ~nailed & crossing & at_end & ~_purlin_on_commons(members, a, b)
    capping = ~bears & ~threaded & ~nailed & ~hangs & _caps_joists(members, contacts, bears)
    # A wall plate carries the rafter at its end, and does not hang on it.
    hangs &= ~(members.flat_plates[a] & members.are(*SLOPED)[b])
    return Joints.joined(
        [
            Joints.at(contacts, bears, contacts.under, Kind.BEARS),
            Joints.at(contacts, threaded, contacts.through, Kind.THREADED),
            Joints.at(contacts, nailed | capping, contacts.middle, Kind.THREADED),
            Joints.at(contacts, hangs, contacts.middle, Kind.HANGS),
            _on_subfloor(members, limits),
        ]
    )


def ground_joints(members: Members, limits: Limits) -> Joints:
    """The ground holds a grounded member wherever its underside is low enough."""
    # A joist or beam above the foundation's underside counts as grounded, yet it is in the air.
    foundation = members.are(*CATEGORIES["foundation"])
    footing = members.bottom[foundation & members.grounded]
    height = members.bottom - (max(footing.min(), 0) if len(footing) else 0)
    play = np.where(members.are(Role.JOIST), ON_THE_GROUND, limits.contact + SLACK)
    clear = members.level & ~members.upright & ~foundation & (height > play)
    low = np.flatnonzero(members.grounded & ~clear)
    half = members.length[low] / 2
    climb = (limits.ground - members.bottom[low]) / np.maximum(members.grain[low, 2], 1e-9)
    stretch = np.stack([-half, np.minimum(climb - half, half)], axis=1)
    return Joints(low, np.full(len(low), GROUND), stretch, np.full(len(low), Kind.BEARS))


def _idle_collars(members: Members, contacts: Contacts) -> Mask:
    """Collars carry nothing, but for a tie beam: one that lies on the walls."""
    a, b, count = contacts.member, contacts.other, len(members)
    walls = members.are(Role.PLATE, Role.HEADER, Role.POST)
    seated = marked(a[walls[b] & exists(contacts.under) & ~contacts.in_top], count)
    return members.are(Role.COLLAR) & ~seated


def _lapped_heels(members: Members, contacts: Contacts, bears: Mask, limits: Limits) -> Mask:
    """Where a rafter with no seat is bolted to a joist's face and runs on, as in an A-frame."""
    a, b = contacts.member, contacts.other
    tail = (contacts.middle[:, 0] + members.length[a] / 2) * members.run[a]
    lapped = members.are(Role.RAFTER)[a] & members.are(Role.JOIST)[b]
    lapped &= (tail <= limits.max_overhang) & (contacts.middle[:, 1] < 0)
    rafter, joist = a[lapped], b[lapped]
    # A roof that floats over its plates only grazes the joists' corners, with no room for a bolt.
    bolt = members.boxes[rafter].at(contacts.middle[lapped].mean(axis=1))
    inside = (members.bottom[joist] < bolt[:, 2]) & (bolt[:, 2] < members.top[joist])
    inside &= np.abs(members.boxes[joist].along(bolt)) < members.length[joist] / 2
    lapped[lapped] = inside & members.parallel_in_plan(rafter, joist)
    seated = marked(a[bears & (contacts.under[:, 0] < 0)], len(members))
    return lapped & ~seated[a]


def _ledgers(members: Members, contacts: Contacts, bears: Mask, limits: Limits) -> Mask:
    """Where a ledger is nailed across uprights, or along the face of a level member."""
    a, b, count = contacts.member, contacts.other, len(members)
    named = members.say("ledger", "ribbon") & ~members.upright
    across = members.upright[b] & ~members.parallel(a, b) & exists(contacts.middle)
    along = members.level[a] & members.level[b] & ~members.upright[b]
    along &= extent(contacts.middle) > SHORTEST_LEDGER
    # A deck's rim that only lies against the house's is a ledger, whatever it is called.
    rims, seated = members.are(Role.RIM), marked(a[bears], count)
    crosses = exists(contacts.middle) & ~members.parallel(a, b)
    hung = marked(a[crosses & seated[b] & (members.bearers | members.upright)[b]], count)
    # So is any other board with no seat, against that rim or across the face of a wall's studs.
    boards = (members.bearers | rims) & members.level
    boards &= members.width < np.minimum(members.depth, THICKEST_LEDGER)
    boards &= ~marked(a[bears & ~members.are(*SLOPED)[b]], count)  # a rafter's corner is no seat
    by_looks = np.where(rims, ~seated & ~hung, boards)[a] & (rims & seated)[b]
    at_end = np.logical_or(*near_ends(contacts.middle, members.length[a], limits.hanger_reach))
    studs = np.bincount(a[across & ~at_end & members.are(*STUDS)[b]], minlength=count)
    return (named | boards & (studs >= 2))[a] & across | (named[a] | by_looks) & along


def _caps_joists(members: Members, contacts: Contacts, bears: Mask) -> Mask:
    """Where a rim with nothing under it is nailed across the ends of joists."""
    a, b = contacts.member, contacts.other
    rims = members.are(Role.RIM) & ~marked(a[bears], len(members))
    return rims[a] & members.are(Role.JOIST)[b] & exists(contacts.middle) & ~members.parallel(a, b)


def _purlin_on_commons(members: Members, a: Indices, b: Indices) -> Mask:
    """Two rafters cannot hold up, by a purlin, a whole row of rafters just like them."""
    pairs = members.are(Role.PURLIN)[a] & members.are(Role.RAFTER)[b]
    section = members.width * members.depth
    lightest = group_min(a[pairs], section[b[pairs]], len(members))
    return pairs & (section[b] < PRINCIPAL * lightest[a])


def _on_subfloor(members: Members, limits: Limits) -> Joints:
    """Frames have no sheathing, yet a partition between two joists stands on their subfloor."""
    plates = np.flatnonzero(members.flat_plates)
    joists = np.flatnonzero(members.are(Role.JOIST, Role.RIM))
    i, j = near_pairs(members.boxes[plates], members.boxes[joists], limits.widest_spacing)
    a, b = plates[i], joists[j]
    offset = members.boxes.centres[b] - members.boxes.centres[a]
    side, along = dot(offset, members.across[a]), dot(offset, members.grain[a])
    half = members.length[a, None] / 2
    stretch = np.clip(along[:, None] + members.length[b, None] * (-0.5, 0.5), -half, half)
    above = members.bottom[a] - members.underlay[a] - members.top[b]
    beside = (
        members.parallel(a, b)
        & (np.abs(above) <= limits.contact + SLACK)
        & (np.abs(side) <= limits.widest_spacing)
        & (stretch[:, 1] - stretch[:, 0] > limits.hanger_reach)
    )
    count = len(members)
    between = marked(a[beside & (side > 0)], count) & marked(a[beside & (side < 0)], count)
    return Joints(a, b, stretch, np.full(len(a), Kind.BEARS))[beside & between[a]]
