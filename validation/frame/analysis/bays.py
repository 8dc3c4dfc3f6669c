"""Finds the bays of floors and roofs that lack a joist or rafter."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import (
    Floats,
    Indices,
    Mask,
    Table,
    components,
    dot,
    group_max,
    marked,
    matching,
)
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..roles import SLOPED
from ..thresholds import SLACK, Limits
from .contacts import exists, near_ends
from .joints import Kind
from .rows import SIDES
from .structure import Structure

SHORTEST_SPAN = 0.3  # m; a shorter one is two bearings side by side, not a bay
HEADER_PLAY = 0.2  # m between a header's length and the width of its opening
SPLIT_LEVEL = 1.5  # m; a floor this far up or down still fills the bay
HIGHEST_ROOF = 50.0  # m


@dataclass(frozen=True, eq=False)
class Gaps(Table):
    member: Indices  # the joist, rafter or plate from which it was seen
    borders: Indices  # (n, 2): the members each side, or -1
    width: Floats  # on centre
    point: Floats  # its middle


def open_bays(structure: Structure, limits: Limits) -> Gaps:
    members, rows = structure.members, structure.rows
    # A header, with its plies, lies across the row that it carries.
    beams = structure.mark(rows.member[rows.plies.viewer[structure.beams[rows.plies.seen]]])
    looking = structure.joists & ~beams & ~structure.beams | structure.rafters
    looking &= ~_headers(structure) & structure.supports.held
    real = (rows.span >= SHORTEST_SPAN) | marked(rows.longest, len(rows.member))
    wide = (looking[rows.member] & real)[:, None] & (rows.next_distance > limits.max_gap + SLACK)
    row, side = np.nonzero(wide)
    member = rows.member[row]
    outward = members.across[member] * SIDES[side, None]

    # With no neighbour close by, the bay is as wide as both supports run on.
    alone = np.isinf(rows.next_distance[row, side])
    run_on, mated = _run_on(structure, row, outward, limits)
    far = np.flatnonzero(alone & (run_on > limits.max_gap + SLACK))
    reach = group_max(row[far], run_on[far] + limits.max_gap, len(rows.member))
    viewers = np.unique(row[far])
    far_distance, far_member = rows.nearest(rows.look(viewers, reach[viewers]))
    distance = np.where(alone, far_distance[row, side], rows.next_distance[row, side])
    beyond = np.where(alone, far_member[row, side], rows.next_member[row, side])
    width = np.where(alone, np.minimum(distance, run_on), distance)
    width = np.where(width > limits.max_gap + SLACK, width, 0)

    middle = rows.point[row] + outward * width[:, None] / 2
    first_missing = rows.point[row] + outward * np.minimum(width, limits.neighbourhood)[:, None] / 2
    on_floor = ~structure.rafters[member]
    open_end = structure.open_ended[member] & ~((beyond >= 0) & structure.joists[beyond])
    roofed = _within(structure, middle, members.are(*SLOPED), limits.rafter_cover, 0, HIGHEST_ROOF)
    excused = (
        alone & (open_end | on_floor & ~roofed | mated & (beyond < 0))
        | _framed(structure, row, outward, width, limits)
        | np.where(on_floor, *_filled_otherwise(structure, first_missing, limits))
    )
    gaps = Gaps(member, np.stack([member, beyond], axis=1), width, middle)
    return gaps[(width > 0) & ~excused]


def _headers(structure: Structure) -> Mask:
    members = structure.members
    return members.say("header") & members.level


def _run_on(
    structure: Structure, row: Indices, outward: Floats, limits: Limits
) -> tuple[Floats, Mask]:
    """How far both supports of each span go on outward, and whether one is only another rafter."""
    members, rows, supports = structure.members, structure.rows, structure.supports
    before = rows.stretch_before[row]
    # Both ends of every span, as one list.
    end, joint = matching(np.r_[before, np.where(before < 0, -1, before + 1)], supports.stretch_of)
    bay, carrier = end % max(len(row), 1), supports.joints.carrier[joint]
    tips = _line_ends(structure, limits)[carrier] - rows.point[row[bay], None]
    reach = dot(tips, outward[bay, None]).max(axis=1, initial=0)
    mate = structure.rafters[carrier] & (supports.joints.kind[joint] == Kind.BRACED)
    reach = np.where(members.upright[carrier], 0, reach)
    each = group_max(end, reach, 2 * len(row), empty=0).reshape(2, -1)
    # Where rafters meet with no ridge board, the ridge line runs on as far as the eave does.
    ridgeless = marked(end[mate], 2 * len(row)).reshape(2, -1) & (each <= limits.max_gap)
    return np.where(ridgeless.any(axis=0), each.max(axis=0), each.min(axis=0)), ridgeless.any(
        axis=0
    )


def _line_ends(structure: Structure, limits: Limits) -> Floats:
    """The two ends of each member, with the pieces that continue it in line."""
    members, boxes = structure.members, structure.members.boxes
    a, b = structure.contacts.member, structure.contacts.other
    offset = boxes.centres[b] - boxes.centres[a]
    aside = np.linalg.norm(np.cross(offset, members.grain[a]), axis=1)
    in_line = members.parallel(a, b) & ~members.upright[a] & (aside <= 2 * limits.contact)
    line = components(len(members), a[in_line], b[in_line])
    along = boxes[line].along(boxes.centres)
    reach = [group_max(line, sign * along + boxes.half[:, 0], len(line))[line] for sign in SIDES]
    return np.stack([boxes[line].at(-reach[0]), boxes[line].at(reach[1])], axis=1)


def _framed(
    structure: Structure, row: Indices, outward: Floats, width: Floats, limits: Limits
) -> Mask:
    """Bays that a header crosses from side to side, within the span."""
    members, rows, contacts = structure.members, structure.rows, structure.contacts
    joints = structure.supports.joints
    tails = (structure.joists | structure.rafters)[joints.member]
    headers = _headers(structure) | structure.mark(joints.carrier[tails])
    at_end = np.logical_or(
        *near_ends(contacts.middle, members.length[contacts.member], limits.hanger_reach)
    )
    hung = contacts[headers[contacts.member] & exists(contacts.middle) & at_end]
    bay, contact = matching(rows.member[row], hung.other)
    header, span = hung.member[contact], rows.spans[row[bay]]
    offset = members.boxes.centres[header] - rows.point[row[bay]]
    crosses = np.abs(dot(offset, outward[bay]) - width[bay] / 2) <= HEADER_PLAY / 2
    crosses &= np.abs(members.length[header] - width[bay]) <= HEADER_PLAY
    inside = np.abs(dot(offset, members.grain[span.line])) <= span.length / 2
    return marked(bay[crosses & inside], len(row))


def _filled_otherwise(structure: Structure, points: Floats, limits: Limits) -> tuple[Mask, Mask]:
    """Where joists run another way or at another level, and where a dormer or wing roofs it."""
    reach = limits.max_gap / 2 - SLACK
    joists = structure.joists & ~structure.beams
    return (
        _within(structure, points, joists, reach, -SPLIT_LEVEL, SPLIT_LEVEL),
        _within(structure, points, structure.rafters, reach, -SHORTEST_SPAN, HIGHEST_ROOF),
    )


def _within(
    structure: Structure, points: Floats, which: Mask, reach: float, low: float, high: float
) -> Mask:
    """Which points have such a member within `reach` to the side, and `low` to `high` above."""
    members, among = structure.members, np.flatnonzero(which)
    columns = Boxes.upright(points + (0, 0, (low + high) / 2), (reach, reach, (high - low) / 2))
    point, found = near_pairs(columns, members.boxes[among])
    member = among[found]
    offset = points[point] - members.boxes.centres[member]
    along = (
        dot(offset[:, :2], members.grain[member, :2]) / np.maximum(members.run[member], 1e-3) ** 2
    )
    above = along * members.grain[member, 2] - offset[:, 2]
    beside = (np.abs(dot(offset, members.across[member])) <= reach) & (
        np.abs(along) <= members.length[member] / 2
    )
    return marked(point[beside & (low <= above) & (above <= high)], len(points))
