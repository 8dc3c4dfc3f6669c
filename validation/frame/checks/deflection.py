"""Do the joists, beams and rafters sag too far under live load?"""

from collections.abc import Iterator

import numpy as np

from ..analysis.structure import Structure
from ..geometry.arrays import Floats, dot, group_best, group_max, group_sum, matching
from ..lumber import PSF, PSI
from ..roles import Role
from ..thresholds import Limits
from ..verdict import Finding
from .reporting import by_section, finding, named, section, spans

SAME_BEARING = 0.3  # m; the widest built-up beam


def deflection(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Each clear span, taken as simply supported, sags no more than its share of its length."""
    members, rows = structure.members, structure.rows
    pressure = np.zeros(len(members))
    ratio = np.full(len(members), limits.floor.deflection_ratio, float)
    duties = {"beam": structure.beams & ~structure.joists}
    for noun, which, loading in structure.loadings():
        pressure[which], ratio[which] = loading.live * PSF, loading.deflection_ratio
        duties[noun] = which

    stiffness = limits.species.elasticity * PSI * members.width * members.depth**3 / 12
    line_load = pressure[rows.member] * rows.spacing
    own = 5 * line_load * rows.span**4 / 384
    carried = _from_joists(structure, line_load) / rows.ply_count
    sag = (own + carried) / (stiffness[rows.member] + _stiffening(structure, stiffness))
    allowed = limits.deflection_tolerance * rows.span / ratio[rows.member]

    for noun, which in duties.items():
        over = which[rows.member] & (sag > allowed)
        for group, worst in by_section(members, rows, over, sag / np.where(over, allowed, 1)):
            member = rows.member[worst]
            measured, limit = sag[worst] * 1000, allowed[worst] * 1000
            message = (
                f"{named(members, rows.member[group], noun, 'sags|sag up to')} {measured:.1f} mm "
                f"under live load; {section(members, member)} over {rows.span[worst]:.2f} m may "
                f"sag {limit:.1f} mm (L/{ratio[member]:.0f})."
            )
            reach = np.floor(rows.span[worst] * np.cbrt(limit / measured) * 100) / 100
            prop = "posts" if noun == "beam" else "supports"
            fix = f"Put {prop} at most {reach:.2f} m apart, or use a deeper section on edge."
            yield finding(
                members,
                rows.member[group],
                measured,
                limit,
                "mm",
                message,
                fix,
                spans(members, rows, group),
            )


def _stiffening(structure: Structure, stiffness: Floats) -> Floats:
    """For each row, the EI of a stiffer rim or joist that stands along it and bends with it."""
    members, rows, joints = structure.members, structure.rows, structure.supports.joints
    a, b = joints.member, joints.carrier
    joints = joints[
        members.are(Role.RIM, Role.JOIST)[a]
        & members.parallel(a, b)
        & (stiffness[a] > stiffness[b])
    ]
    row, joint = matching(rows.member, joints.carrier)
    upper = joints.member[joint]
    covers = rows.runs_along(upper, row)
    return group_max(row[covers], stiffness[upper[covers]], len(rows.member), empty=0)


def _from_joists(structure: Structure, line_load: Floats) -> Floats:
    """EI times each row's mid-span sag under the joists that rest on it or on its plies.

    Each joist's reaction is spread over its spacing, so an even floor gives 5wL⁴/384 exactly.
    """
    members, rows, supports = structure.members, structure.rows, structure.supports
    loaded = structure.joists[supports.joints.member] & structure.beams[supports.joints.carrier]
    joints, stretch = supports.joints[loaded], supports.stretch_of[loaded]
    main_row = np.zeros(len(members), int)
    main_row[rows.member[rows.longest]] = rows.longest
    joist_row = main_row[joints.member]
    reaction = line_load[joist_row] * _tributary_length(structure)[loaded]

    ply, joint = matching(rows.plies.seen, joints.carrier)
    row = rows.plies.viewer[ply]
    # A joist that crosses three plies loads them once.
    once = group_best(row * len(supports.stretches) + stretch[joint], reaction[joint])
    once = once[joints.member[joint[once]] != rows.member[row[once]]]
    row, joint = row[once], joint[once]

    beam, joist = rows.member[row], joints.member[joint]
    position = members.boxes[beam].along(joints.points(members)[joint]) - rows.spans.start[row]
    lengthwise = np.ptp(joints.stretch[joint], axis=1) * np.abs(
        dot(members.grain[beam], members.grain[joist])
    )
    spread = np.maximum(rows.spacing[joist_row[joint]], lengthwise)
    span = rows.span[row]
    influence = _influence(position + spread / 2, span) - _influence(position - spread / 2, span)
    return group_sum(row, reaction[joint] / spread * influence, len(rows.member))


def _tributary_length(structure: Structure) -> Floats:
    """The length of its member that each joint carries: to mid-span, or out to the end."""
    supports, half = structure.supports, structure.members.length / 2
    stretches, before = supports.stretches, supports.stretch_before
    start, end = -half[stretches.line], half[stretches.line]
    end[before] = start[before + 1] = supports.spans.middle
    # A joint at one end of a long bearing takes nothing from beyond its other end.
    own_start, own_end = supports.joints.stretch.T
    merged = stretches[supports.stretch_of]
    first, last = own_start - merged.start < SAME_BEARING, merged.end - own_end < SAME_BEARING
    return np.where(last, end[supports.stretch_of], own_end) - np.where(
        first, start[supports.stretch_of], own_start
    )


def _influence(position: Floats, span: Floats) -> Floats:
    """EI times the mid-span sag under a unit line load from the span's start to `position`."""
    near = np.clip(np.minimum(position, span - position), 0, None)
    half = (1.5 * span**2 * near**2 - near**4) / 48
    return np.where(position <= span / 2, half, 5 * span**4 / 384 - half)
