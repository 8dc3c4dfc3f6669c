"""How far a beam bends under what rests on it."""

import numpy as np

from ..geometry.arrays import (
    Floats,
    Indices,
    Mask,
    dot,
    group_best,
    group_max,
    group_sum,
    marked,
    matching,
)
from ..roles import Role
from .joints import Kind
from .structure import Structure

SAME_BEARING = 0.3  # m; the widest built-up beam


def stiffening(structure: Structure, stiffness: Floats) -> Floats:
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


def own_width(structure: Structure, reach: float) -> Floats:
    """The floor that lies on each row: none on a side where cross joists bring it that load."""
    members, rows, joints = structure.members, structure.rows, structure.supports.joints
    a, b = joints.member, joints.carrier
    joints = joints[structure.joists[a] & structure.joists[b] & (joints.kind == Kind.HANGS)]
    ply, joint = matching(rows.plies.seen, joints.carrier)
    row = rows.plies.viewer[ply]
    offset = members.boxes.centres[joints.member[joint]] - rows.point[row]
    along, aside = (dot(offset, axis[rows.member[row]]) for axis in (members.grain, members.across))
    # One each way from the span's middle is a row of them, and not an opening's header.
    quarter = (row * 2 + (aside > 0)) * 2 + (along.round(3) > 0)
    crossed = marked(quarter[np.abs(along) <= reach], 4 * len(rows.member))
    crossed = crossed.reshape(-1, 2, 2).all(axis=2)
    rest = (rows.bays * ~crossed).sum(axis=1) / 2 / rows.ply_count
    return np.where(crossed.any(axis=1), rest, rows.spacing)


def carried_sag(structure: Structure, line_load: Floats, joists: Mask, beams: Mask) -> Floats:
    """EI times each row's mid-span sag under the joists or rafters on it and on its plies.

    Each joist's reaction is spread over its spacing, so an even floor gives 5wL⁴/384 exactly.
    """
    members, rows, supports = structure.members, structure.rows, structure.supports
    loaded, carrier = _past_ledgers(structure)
    keep = joists[supports.joints.member[loaded]] & beams[carrier]
    keep &= supports.joints.kind[loaded] != Kind.BRACED
    loaded, carrier = loaded[keep], carrier[keep]
    joints, stretch = supports.joints[loaded], supports.stretch_of[loaded]
    main_row = np.zeros(len(members), int)
    main_row[rows.member[rows.longest]] = rows.longest
    joist_row = main_row[joints.member]
    reaction = line_load[joist_row] * _tributary_length(structure)[loaded]
    reaction *= members.run[joints.member]

    ply, joint = matching(rows.plies.seen, carrier)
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
    return group_sum(row, reaction[joint] / spread * influence, len(rows.member)) / rows.ply_count


def _past_ledgers(structure: Structure) -> tuple[Indices, Indices]:
    """Each joint and its carrier; one on a ledger also loads what the ledger is nailed along."""
    joints = structure.supports.joints
    along = structure.members.parallel(joints.member, joints.carrier)
    seated = structure.mark(joints.member[joints.kind == Kind.BEARS])[joints.member]
    nailed = joints[(joints.kind == Kind.THREADED) & along & ~seated]
    joint, ledger = matching(joints.carrier, nailed.member)
    return np.r_[np.arange(len(joints)), joint], np.r_[joints.carrier, nailed.carrier[ledger]]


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
