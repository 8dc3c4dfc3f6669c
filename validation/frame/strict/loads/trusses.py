"""The panel points of trusses, whose loads run down the two rafters to the heels."""

import numpy as np

from ...analysis.joints import GROUND, Joints, Kind
from ...analysis.structure import Structure
from ...analysis.trusses import possible_webs
from ...geometry.arrays import Floats, Indices, Mask, components, dot, marked, matching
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
    fixing = structure.mark(braced.carrier[in_plane]) & possible_webs(members)
    standing = structure.mark(joints.member[~chords & ~fixing[joints.carrier]])
    return fixing & ~(standing & (members.grain[:, 2] > STRUT))


def scissor_chords(structure: Structure) -> Mask:
    """Bottom chords that rise from their heels to a web."""
    return _hung(structure) & ~structure.members.level


def scissored(structure: Structure) -> Mask:
    """The rafters that such chords tie."""
    contacts = structure.contacts
    heels = contacts[structure.rafters[contacts.member] & scissor_chords(structure)[contacts.other]]
    return structure.mark(
        heels.member[structure.members.parallel_in_plan(heels.member, heels.other)]
    )


def within_truss(structure: Structure, seats: Joints) -> Mask:
    """Which rafters' joints are on a web, or on a straining beam that has only webs to rest on."""
    joints, webs = structure.supports.joints, truss_webs(structure)
    beams = structure.mark(joints.member[webs[joints.carrier]])
    beams &= ~structure.mark(joints.member[~(webs | structure.rafters)[joints.carrier]])
    in_plane = structure.members.parallel_in_plan(seats.member, seats.carrier)
    return webs[seats.carrier] | beams[seats.carrier] & in_plane


def through_webs(structure: Structure, joints: Joints, webs: Mask) -> Mask:
    """The joints that panel points replace. A beam or purlin on a standing post stays there."""
    standing = structure.mark(joints.member[joints.kind == Kind.BEARS]) & structure.members.upright
    in_truss = structure.rafters | _hung(structure) | webs
    on_web = webs[joints.carrier] & (joints.carrier != GROUND)
    return on_web & (in_truss[joints.member] | ~standing[joints.carrier])


class PanelPoints:
    """Joints from each panel point to its truss's two ends, and their weights by the lever rule.

    The ends are the feet of two rafters, or the foot and the head of a `single` slope.
    """

    def __init__(self, structure: Structure, slopes: Slopes, webs: Mask) -> None:
        members, joints, contacts = structure.members, structure.supports.joints, structure.contacts
        panels = joints[webs[joints.carrier] & (joints.kind == Kind.BRACED)]
        a, b = contacts.member, contacts.other
        framed = _hung(structure)[a] & members.level[b]  # the pieces of a tie
        framed[framed] = members.parallel(a[framed], b[framed])
        framed |= webs[b] & (_ties(structure) | slopes.pitched)[a]
        truss: Indices = components(len(members), a[framed], b[framed])
        rafters = np.flatnonzero(slopes.pitched & structure.mark(truss[panels.carrier])[truss])
        i, j = matching(truss[rafters], truss[rafters])
        opposed = dot(slopes.uphill[rafters[i]], slopes.uphill[rafters[j]]) < 0
        self.single = rafters[~marked(i[opposed], len(rafters))]

        ends = np.r_[rafters, self.single]
        panel, end = matching_members(truss[panels.carrier], truss[ends], len(members))
        panels, self.at_head = panels[panel], end >= len(rafters)
        half = members.length[panels.member, None] / 2  # a spliced piece spans past its own end
        stretch = np.clip(panels.stretch, -half, half)
        self.joints = Joints(panels.member, ends[end], stretch, panels.kind)
        points = np.r_[slopes.foot[rafters], slopes.head[self.single]][end]
        away = np.linalg.norm((self.joints.points(members) - points)[:, :2], axis=1)
        self.weight: Floats = 0.1 / np.maximum(away, 0.1)


def _ties(structure: Structure) -> Mask:
    """What may be a bottom chord: a joist, or another member that a web holds up."""
    return structure.joists | _hung(structure)


def _hung(structure: Structure) -> Mask:
    joints = structure.supports.joints
    return structure.mark(joints.member[joints.kind == Kind.BRACED]) & ~structure.rafters
