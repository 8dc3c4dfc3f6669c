"""The structural model of a frame. Each part is worked out when it is first needed."""

from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, components, group_sum, marked
from ..lumber import PSF
from ..thresholds import SLACK, Limits
from .beams import Beams
from .bracing import free_lengths, within_a_bay
from .capacities import trimmed
from .contacts import Contacts, Kind, find_contacts
from .design_values import DesignValues, design_values
from .joints import Joints, find_joints
from .loads import Loads, find_loads
from .members import LONGEST_BLOCK, Members
from .surfaces import Surfaces, Use
from .walls import Walls

NAILED_PLIES = 0.6**0.5  # of their whole width; NDS 15.3.2, Kf
LEAST_STRIP = 0.05  # m of surface along a member
SHORTEST_WALL = 1.5  # m; shorter studs are given no hold against racking


class Model:
    def __init__(self, members: Members, limits: Limits, storeys: float = 0) -> None:
        self.members, self.limits, self._storeys = members, limits, storeys

    @cached_property
    def contacts(self) -> Contacts:
        return find_contacts(self.members, self.limits)

    @cached_property
    def building(self) -> Indices:
        """One label for members that are joined, however remotely."""
        return components(len(self.members), self.contacts.a, self.contacts.b)

    @cached_property
    def reach_ground(self) -> Mask:
        return self.mark(self.building[self.members.grounded])[self.building]

    @cached_property
    def walls(self) -> Walls:
        return Walls(self.members, self.contacts, self.limits.neighbourhood)

    @cached_property
    def surfaces(self) -> Surfaces:
        return Surfaces(
            self.members, self.contacts, self.walls, self.building, self.limits, self._storeys
        )

    @cached_property
    def surface_areas(self) -> Floats:
        """(3, members): the floor, ceiling and roof that each carries directly, in m² of plan."""
        surfaces = self.surfaces
        loaded = surfaces.loaded[surfaces.patches.bay]
        uses = (Use.FLOOR, Use.CEILING, Use.ROOF)
        return np.stack([surfaces.area_by_member(loaded & (surfaces.use == use)) for use in uses])

    @cached_property
    def loads(self) -> Loads:
        return find_loads(self.members, self.contacts, self.surfaces, self.limits)

    @cached_property
    def joints(self) -> Joints:
        contacts = self.contacts[self.reach_ground[self.contacts.a]]
        roof = self.limits.roof
        load = self.surface_areas[Use.ROOF] * self.rafters * (roof.dead + roof.live) * PSF / 1000
        return find_joints(self.members, contacts, load, self.limits)

    @cached_property
    def beams(self) -> Beams:
        """What floats is left out, and so is what lies on the ground."""
        members = self.members
        which = self.reach_ground & ~members.footings & ~members.sheets
        return Beams(members, self.contacts, self.joints, which)

    @cached_property
    def design_values(self) -> DesignValues:
        sides = np.stack([self.members.width, self.members.depth])
        return design_values(sides, self.repetitive, self.limits.species)

    @cached_property
    def common(self) -> Mask:
        """Joists and rafters: most of their bays lie between them and their like."""
        surfaces = self.surfaces
        bays = surfaces.bays[(surfaces.share(surfaces.use != Use.NONE) > 0) & surfaces.loaded]
        votes = ((bays.parallel - 0.5) * bays.area).repeat(2)
        alike = group_sum(bays.members.ravel(), votes, len(self.members)) > 0
        return alike & self._carries(self.surface_areas.sum(axis=0))

    @cached_property
    def repetitive(self) -> Mask:
        return self.common | (self._pack >= 3)

    @cached_property
    def decked(self) -> Mask:
        return self.surface_areas.any(axis=0)

    @cached_property
    def rafters(self) -> Mask:
        return self.members.sloped & self._carries(self.surface_areas[Use.ROOF])

    @cached_property
    def principals(self) -> Mask:
        """The rafters that carry the roof through purlins."""
        on, members = self.contacts[self.contacts.of(Kind.BEARING, Kind.HANGER)], self.members
        purlins = (
            members.level & (self.surface_areas[Use.ROOF] > 0) & (members.length > LONGEST_BLOCK)
        )
        many = np.bincount(on.b[purlins[on.a]], minlength=len(members)) > 1
        return many & members.sloped & ~self.decked

    @cached_property
    def sideways_bracing(self) -> Floats:
        """How many times its own width each member is, against buckling. Sheathing stops it."""
        sheathed = self.decked | self.walls.in_a_row | self.walls.plates
        return np.where(sheathed, np.inf, np.maximum(self._pack * NAILED_PLIES, 1))

    @cached_property
    def racked(self) -> Mask:
        """The studs whose wall cannot lean along its length."""
        return self.walls.in_a_row & (self.members.length > SHORTEST_WALL)

    @cached_property
    def trussed(self) -> Mask:
        plated = self.contacts[self.contacts.of(Kind.PLATED)]
        sloping = self.members.sloped[plated.a] | self.members.sloped[plated.b]
        return self.mark(np.r_[plated.a[sloping], plated.b[sloping]])

    @cached_property
    def columns(self) -> Mask:
        return self.members.plumb & ~self.trussed

    @cached_property
    def spanning(self) -> Mask:
        """What is held to a limit of sag."""
        return ~self.members.plumb & ~self.walls.plates

    @cached_property
    def wall_rims(self) -> Mask:
        """The single rims that lie along a wall's plate."""
        members, on = self.members, self.contacts
        on = on[on.seats & on.parallel & self.walls.plates[on.b]]
        along = group_sum(on.a, 2 * on.reach[:, 0], len(members)) > members.length / 2
        return along & members.boards & (self._pack == 1) & ~self.common

    @cached_property
    def trim(self) -> Mask:
        """Plates, rims and fascias. They tie a row together, and are not there to span."""
        hangers = self.contacts.of(Kind.HANGER)
        votes = (trimmed(self.members, self.contacts) - 0.5)[hangers]
        boards = group_sum(self.contacts.b[hangers], votes, len(self.members)) > 1
        return self.walls.plates | self.wall_rims | boards & ~self.common

    @cached_property
    def free_lengths(self) -> Floats:
        return free_lengths(self.members, self.beams, self.joints)

    @cached_property
    def short_plates(self) -> Mask:
        return within_a_bay(self.members, self.contacts, self.beams, self.limits.max_gap + SLACK)

    def mark(self, indices: Indices) -> Mask:
        return marked(indices, len(self.members))

    def _carries(self, area: Floats) -> Mask:
        """More than the scrap that a web takes where its tip pokes through a surface."""
        return area > LEAST_STRIP * self.members.length * self.members.run

    @cached_property
    def _pack(self) -> Indices:
        """How many plies each member is one of."""
        contacts, length = self.contacts, self.members.length
        plies = contacts[contacts.of(Kind.PLIES) & (4 * contacts.reach[:, 0] > length[contacts.a])]
        pack = components(len(length), plies.a, plies.b)
        return np.bincount(pack, minlength=len(length))[pack]
