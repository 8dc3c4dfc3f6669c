"""The panel points of trusses, whose loads run down the two rafters to the heels."""

import numpy as np

from ...analysis.joints import GROUND, Joints, Kind
from ...analysis.structure import Structure
from ...geometry.arrays import Floats, Indices, Mask, components
from ...roles import UPRIGHTS, Role
from ..slopes import Slopes
from .piles import matching_members


def truss_webs(structure: Structure) -> Mask:
    """The members that fix a chord, and have no way down but through chords."""
    members, joints = structure.members, structure.supports.all
    chords = (_ties(structure) | structure.rafters)[joints.carrier] & (joints.carrier != GROUND)
    fixing = structure.mark(joints.carrier[joints.kind == Kind.BRACED])
    fixing &= members.are(Role.NONE, *UPRIGHTS) & ~members.level
    return fixing & ~structure.mark(joints.member[~chords & ~fixing[joints.carrier]])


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
    """What may be a bottom chord: a joist, or another level member that a web holds up."""
    joints = structure.supports.joints
    hung = structure.mark(joints.member[joints.kind == Kind.BRACED])
    return structure.joists | hung & structure.members.level
