"""The panel points of trusses, whose loads run down the two rafters to the heels."""

import numpy as np

from ...analysis.joints import GROUND, Joints, Kind
from ...analysis.structure import Structure
from ...geometry.arrays import Floats, Indices, Mask, components
from ...roles import UPRIGHTS, Role
from ..slopes import Slopes
from .piles import matching_members

STRUT = 0.7  # sine of 45°; IRC R802.4.5


def truss_webs(structure: Structure) -> Mask:
    """The members that fix a chord, and are no stud or strut with its own way down."""
    members, joints = structure.members, structure.supports.all
    chords = (_ties(structure) | structure.rafters)[joints.carrier] & (joints.carrier != GROUND)
    braced = joints[joints.kind == Kind.BRACED]
    in_plane = ~members.level[braced.carrier] | members.parallel_in_plan(
        braced.member, braced.carrier
    )
    fixing = structure.mark(braced.carrier[in_plane]) & members.are(Role.NONE, *UPRIGHTS)
    standing = structure.mark(joints.member[~chords & ~fixing[joints.carrier]])
    return fixing & ~(standing & (members.grain[:, 2] > STRUT))


def scissor_chords(structure: Structure) -> Mask:
    """Bottom chords that rise from their heels to a web."""
    joints = structure.supports.joints
    hung = structure.mark(joints.member[joints.kind == Kind.BRACED])
    return hung & ~structure.rafters & ~structure.members.level


def scissored(structure: Structure) -> Mask:
    """The rafters that such chords tie."""
    contacts = structure.contacts
    heels = contacts[structure.rafters[contacts.member] & scissor_chords(structure)[contacts.other]]
    return structure.mark(
        heels.member[structure.members.parallel_in_plan(heels.member, heels.other)]
    )


def panel_points(structure: Structure, slopes: Slopes, webs: Mask) -> tuple[Joints, Floats]:
    """Joints from each panel point to its truss's rafters, and their weights by the lever rule."""
    members, joints, contacts = structure.members, structure.supports.joints, structure.contacts
    panels = joints[webs[joints.carrier] & (joints.kind == Kind.BRACED)]
    framed = contacts[webs[contacts.other] & (_ties(structure) | slopes.pitched)[contacts.member]]
    truss: Indices = components(len(members), framed.member, framed.other)
    rafters = np.flatnonzero(slopes.pitched)
    panel, found = matching_members(truss[panels.member], truss[rafters], len(members))
    panels, rafter = panels[panel], rafters[found]
    to_heel = np.linalg.norm((panels.points(members) - slopes.foot[rafter])[:, :2], axis=1)
    return Joints(panels.member, rafter, panels.stretch, panels.kind), 0.1 / np.maximum(
        to_heel, 0.1
    )


def _ties(structure: Structure) -> Mask:
    """What may be a bottom chord: a joist, or another member that a web holds up."""
    joints = structure.supports.joints
    hung = structure.mark(joints.member[joints.kind == Kind.BRACED])
    return structure.joists | hung & ~structure.rafters
