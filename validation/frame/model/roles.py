"""What each member is, by where it lies and what it meets. No verdict on strength reads this."""

import numpy as np

from ..geometry.arrays import Indices, Mask, dot, group_sum
from ..roles import Role
from .contacts import Kind
from .model import Model
from .surfaces import Use

THICKEST_SILL = 0.19  # m; what is thicker and on the ground is masonry
DEEPEST_SILL = 0.34
LONGEST_LOOKOUT = 1.5
NEAR_END = 0.3  # m


def find_roles(model: Model) -> Indices:
    members, walls, touch = model.members, model.walls, model.contacts.both_ways()
    own, other, level, plumb = touch.a, touch.b, members.level, members.plumb

    def meets(which: Mask, how: Mask | bool = True, times: int = 1) -> Mask:
        return np.bincount(own[which[other] & how], minlength=len(members)) >= times

    rests, bears, crosses = touch.seats, touch.normal[:, 2] < -0.99, ~touch.parallel
    spare = members.length[np.c_[own, other]] / 2 - np.abs(touch.at)
    ends, is_ended_on = (spare < NEAR_END).T
    head, foot = (is_ended_on & (touch.at[:, 1] * way > 0) & ~ends for way in (1, -1))
    centres = members.boxes.centres
    left = dot(centres[other] - centres[own], members.across[own]) > 0
    hung = touch.of(Kind.HANGER)

    stout = (members.width > THICKEST_SILL) & (members.length < 3 * members.width)
    stout = np.where(plumb, stout, (members.width > THICKEST_SILL) | (members.depth > DEEPEST_SILL))
    masonry = stout & ~members.sloped & (members.grounded | meets(stout & members.grounded, rests))
    floor, ceiling, roof = model.surface_areas[: Use.NONE]
    roofed = roof > floor + ceiling
    rafters = (model.common & roofed | model.principals) & ~plumb
    pitched = rafters & members.sloped
    purlins = rafters & level & (model.surfaces.faces[:, 2] < 0.999)
    joists = model.common & ~roofed
    joists |= (model.surfaces.row >= 0) & meets(joists, touch.of(Kind.PLIES))
    studs = walls.studs & (walls.in_a_row | ~model.trussed | walls.capped)
    headers = level & ~walls.plates & meets(studs, (rests | hung) & ends, 2) & ~joists
    headers &= ~meets(joists | rafters, bears) & ~members.flat
    headers |= (
        level
        & ~model.common
        & meets(joists | pitched, hung & ends, 2)
        & meets(joists | pitched, hung & ~ends)
    )
    headers &= ~meets(level, rests & ~crosses)
    window_sills = walls.plates & meets(studs, hung, 2)
    trimmers = studs & meets(headers, bears)
    carries = meets(~members.sheets, (bears | hung & ~ends) & crosses)

    found = {
        Role.NONE: members.sheets,
        Role.FOUNDATION: masonry,
        Role.CRIPPLE: studs & (meets(headers, rests) | meets(window_sills, bears)),
        Role.TRIMMER: trimmers,
        Role.KING: studs & meets(headers, hung),
        Role.STUD: studs,
        Role.POST: plumb & ~walls.studs & (members.length > members.depth / 2),
        Role.SILL: level & ~model.common & (members.footings | meets(masonry, rests & ~crosses)),
        Role.PLATE: walls.plates,
        Role.HIP: members.sloped & ~model.common & meets(pitched, head, 2),
        Role.VALLEY: members.sloped & ~model.common & meets(pitched, foot, 2),
        Role.RIDGE: level & meets(pitched, head & left, 2) & meets(pitched, head & ~left, 2),
        Role.LOOKOUT: level & roofed & (members.length < LONGEST_LOOKOUT) & meets(pitched),
        Role.PURLIN: level & meets(pitched, ~ends & crosses, 3) & _aloft(model) & ~headers
        | purlins,
        Role.COLLAR: level
        & meets(pitched, ends & touch.of(Kind.LAP, Kind.PLATED), 2)
        & ~meets(~pitched, rests)
        & (floor == 0),
        Role.RAFTER: rafters,
        Role.JOIST: joists,
        Role.HEADER: headers,
        Role.RIM: level & members.boards & meets(joists, hung & is_ended_on, 3),
        Role.BEAM: level & ~members.flat & carries,
    }
    roles = np.select(list(found.values()), list(found), Role.NONE)
    # A beam on piers is a sill where a rim or a wall lies along it.
    edge = np.isin(roles, (Role.RIM, Role.PLATE))
    along = group_sum(own, 2 * touch.reach[:, 0] * (bears & ~crosses & edge[other]), len(members))
    on_piers = meets(members.grounded, rests) & np.isin(roles, (Role.BEAM, Role.NONE)) & level
    return np.where(on_piers & (along > members.length / 2), Role.SILL, roles)


def _aloft(model: Model) -> Mask:
    """Not at the eaves: a beam on which rafters have their lowest seat is no purlin."""
    members, seats = model.members, model.contacts[model.contacts.seats]
    eaves = model.rafters[seats.a] & (seats.at[:, 0] < -members.length[seats.a] / 4)
    touch = model.contacts.both_ways()
    higher = model.rafters[touch.b] & (touch.at[:, 1] > -members.length[touch.b] / 4)
    return model.mark(touch.a[higher]) | model.decked & ~model.mark(seats.b[eaves]) & model.common
