"""What carries each member, and the clear spans and overhangs that follow."""

import numpy as np

from ..geometry.arrays import (
    Floats,
    Indices,
    Mask,
    group_max,
    group_min,
    group_sum,
    marked,
    matching,
)
from ..geometry.intervals import Intervals
from ..roles import Role
from ..thresholds import SLACK, Limits
from .contacts import Contacts
from .joints import GROUND, Joints, ground_joints, possible_joints
from .load_order import carrying
from .members import Members
from .roof import braced_joints, lookout_joints
from .trusses import truss_joints


class Supports:
    """Positions are along each member, from its centre."""

    def __init__(self, members: Members, contacts: Contacts, limits: Limits) -> None:
        count = len(members)
        self._members, self._limits = members, limits
        # `possible` are the joints that would carry load if their carrier were supported.
        self.all, self.possible = _find_joints(members, contacts, limits)
        self.stretches, stretch_of = Intervals(self.all.member, *self.all.stretch.T).merged(SLACK)
        # The joints between two members, and the merged stretch that each is part of.
        self.joints = self.all[self.all.carrier != GROUND]
        self.stretch_of = stretch_of[self.all.carrier != GROUND]
        self.spans, self.stretch_before = self.stretches.between()

        member = self.stretches.line
        self.count = np.bincount(member, minlength=count)
        self.held = self.count > 0
        self.borne_length = group_sum(member, self.stretches.length, count)
        self.first = np.where(self.held, group_min(member, self.stretches.start, count), 0)
        self.last = np.where(self.held, group_max(member, self.stretches.end, count), 0)

    def distance(self, member: Indices, position: Floats) -> Floats:
        """From each position on a member to that member's nearest support."""
        row, stretch = matching(member, self.stretches.line)
        near = self.stretches[stretch]
        away = np.maximum(np.maximum(near.start - position[row], position[row] - near.end), 0)
        return group_min(row, away, len(member))

    def firm_under(self, upright: Indices, carrier: Indices) -> Mask:
        """A flat plate is firm only near its own supports: a wall cannot hang from the roof."""
        members, firm = self._members, self.held[carrier]
        plate = np.flatnonzero(firm & members.flat_plates[carrier])
        position = members.boxes[carrier[plate]].along(members.boxes.centres[upright[plate]])
        firm[plate] = self.distance(carrier[plate], position) <= self._limits.max_gap + SLACK
        return firm


def _find_joints(members: Members, contacts: Contacts, limits: Limits) -> tuple[Joints, Joints]:
    count = len(members)
    ground = ground_joints(members, limits)
    braced = braced_joints(members, contacts, limits)
    possible = possible_joints(members, contacts, limits)
    # A ridge does not hang on the rafters that lean on it.
    leaning = braced.carrier * count + braced.member
    possible = possible[~np.isin(possible.member * count + possible.carrier, leaning)]
    joints = possible[carrying(possible, Joints.joined([ground, braced]), members, limits)]

    roof_lines = members.are(Role.RIDGE, Role.HIP, Role.VALLEY, Role.LOOKOUT)
    bearing = marked(joints.member[~roof_lines[joints.carrier]], count) | members.grounded
    flying = lookout_joints(members, contacts, bearing & ~members.are(Role.RIDGE), limits)
    held = Joints.joined([ground, joints, braced, flying])
    return Joints.joined([held, truss_joints(members, contacts, held, bearing, limits)]), possible
