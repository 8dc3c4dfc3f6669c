"""Are studs and rafters held at both ends?"""

from collections.abc import Iterator

import numpy as np

from ..analysis.contacts import extent, near_ends
from ..analysis.joints import GROUND
from ..analysis.structure import Structure
from ..geometry.arrays import Mask
from ..roles import STUDS, Role
from ..thresholds import Limits
from ..verdict import DualEndDetails, Finding
from .reporting import ends, finding, named, place
from .tracing import traced

CURES = {
    ("stud", "lower"): "Stand each on a plate or header that is itself supported.",
    ("stud", "upper"): "Run each up to the plate, header or rafter above it.",
    ("rafter", "lower"): "Seat each on a supported wall plate, or carry a fly rafter on lookouts.",
    ("rafter", "upper"): "Run each up to a ridge, a hip, a supported plate or its opposite rafter.",
}


def dual_end_connection(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Each stud and rafter is held in both of its end fifths."""
    members = structure.members
    kinds = (
        ("stud", members.are(*STUDS), _stud_ends(structure, limits)),
        ("rafter", structure.rafters, _rafter_ends(structure, limits)),
    )
    for noun, which, (foot, head) in kinds:
        if (foot & head)[which].all():
            continue
        own, following = structure.causes.apart(which & ~foot)
        for end, failing in (("lower", own), ("lower", following), ("upper", which & ~head)):
            if len(loose := np.flatnonzero(failing)):
                sign = -1 if end == "lower" else 1
                tip = members.boxes[loose].at(sign * members.length[loose] / 2)[0]
                message = (
                    f"{named(members, loose, noun, 'is|are')} not held at the {end} end, "
                    f"as at {place(members, tip)}."
                )
                held = (foot.astype(int) + head)[loose].min()
                marks = ends(members, loose, sign, "loose")
                found = finding(members, loose, held, 2, "ends", message, CURES[noun, end], marks)
                yield traced(structure, limits, loose, found) if failing is following else found


def dual_end_details(structure: Structure, findings: list[Finding]) -> DualEndDetails:
    members = structure.members
    blamed = {
        name
        for found in findings
        if found.test == "dual_end_connection"
        for name in found.consequences or found.members
    }
    failed = np.array([name in blamed for name in members.names], bool)
    studs = members.are(*STUDS)
    return DualEndDetails(
        rafters_checked=members.count(structure.rafters),
        rafters_failed=members.count(structure.rafters & failed),
        studs_checked=members.count(studs),
        studs_failed=members.count(studs & failed),
    )


def _stud_ends(structure: Structure, limits: Limits) -> tuple[Mask, Mask]:
    members, supports, contacts = structure.members, structure.supports, structure.contacts
    crossing = ~members.parallel(contacts.member, contacts.other)
    contacts = contacts[members.are(*STUDS)[contacts.member] & crossing]
    stud, holder = contacts.member, contacts.other
    at_foot, at_head = near_ends(
        contacts.touch, members.length[stud], members.length[stud] * limits.end_share
    )
    standing = stud[at_foot][supports.firm_under(stud[at_foot], holder[at_foot])]
    return structure.mark(standing) | members.grounded, structure.mark(stud[at_head])


def _rafter_ends(structure: Structure, limits: Limits) -> tuple[Mask, Mask]:
    members, supports = structure.members, structure.supports
    joints = supports.all[structure.rafters[supports.all.member]]
    rafter, length = joints.member, members.length[joints.member]
    on_member = joints.carrier != GROUND
    eave = np.where(on_member & members.level[joints.carrier], limits.eave, 0)
    reach = np.maximum(length * limits.end_share, eave / np.maximum(members.run[rafter], 0.1))
    at_foot, at_head = near_ends(joints.stretch, length, reach)
    foot, head = structure.mark(rafter[at_foot]), structure.mark(rafter[at_head])

    # One support cannot hold both ends, unless the rafter lies along it.
    single = (supports.count == 1) & (
        supports.borne_length < members.length * (1 - 2 * limits.end_share)
    )
    nearer_foot = supports.first + supports.last < 0
    foot, head = foot & ~(single & ~nearer_foot), head & ~(single & nearer_foot)
    # The last jacks of a hip lie wholly in the eave.
    on_hip = structure.mark(rafter[on_member & members.are(Role.HIP, Role.VALLEY)[joints.carrier]])
    corner_jack = on_hip & (members.length * members.run <= limits.eave)
    in_the_eave = corner_jack | _sprockets(structure, foot & head, limits)
    return foot | in_the_eave, head | in_the_eave


def _sprockets(structure: Structure, held: Mask, limits: Limits) -> Mask:
    """Short pieces nailed along a sound rafter, to flare or lengthen its eave."""
    members, contacts = structure.members, structure.contacts
    short = structure.rafters & ~held & (members.length * members.run <= limits.eave)
    along = contacts[short[contacts.member] & held[contacts.other]]
    nailed = extent(along.touch) >= members.length[along.member] * limits.overhang_share
    return structure.mark(
        along.member[nailed & members.parallel_in_plan(along.member, along.other)]
    )
