"""Finds the bays of floors and roofs that lack a joist or rafter."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import (
    Floats,
    Indices,
    Mask,
    Table,
    components,
    counting,
    dot,
    group_best,
    group_max,
    marked,
    matching,
)
from ..roles import SLOPED, Role
from ..thresholds import SLACK, Limits
from .contacts import near_ends
from .joints import Kind
from .openings import Openings, named_headers
from .plan import ANY_HEIGHT, passed_by
from .rows import SHORTEST_SPAN, SIDES
from .structure import Structure

SPLIT_LEVEL = 1.5  # m; a floor this far up or down still fills the bay
HALF_A_BEAM = 0.15  # m; sight along a flush beam passes the ends of its joists
STATIONS_A_HIP = 16


@dataclass(frozen=True, eq=False)
class Gaps(Table):
    member: Indices  # the joist, rafter or plate from which it was seen
    borders: Indices  # (n, 2): the members each side, or -1
    width: Floats  # on centre
    point: Floats  # its middle


def open_bays(structure: Structure, limits: Limits) -> Gaps:
    """Seen sideways from the middle of each clear span."""
    members, rows = structure.members, structure.rows
    row, side = _wide_views(structure, limits)
    member = rows.member[row]
    outward = members.across[member] * SIDES[side, None]

    # With no neighbour close by, the bay is as wide as both supports run on.
    alone = np.isinf(rows.next_distance[row, side])
    run_on = _run_on(structure, row, side, outward, limits)
    far = np.flatnonzero(alone & (run_on > limits.max_gap + SLACK))
    reach = group_max(row[far], run_on[far] + limits.max_gap, len(rows.member))
    viewers = np.unique(row[far])
    far_distance, far_member = rows.nearest(rows.look(viewers, reach[viewers]))
    width = np.where(
        alone, np.minimum(far_distance[row, side], run_on), rows.next_distance[row, side]
    )
    beyond = np.where(alone, far_member[row, side], rows.next_member[row, side])

    middle = rows.point[row] + outward * width[:, None] / 2
    first_missing = rows.point[row] + outward * np.minimum(width, limits.neighbourhood)[:, None] / 2
    open_end = structure.open_ended[member] & ~((beyond >= 0) & structure.joists[beyond])
    unroofed = ~structure.rafters[member] & ~_roofed(structure, middle, limits.rafter_cover)
    excused = (
        alone & (open_end | unroofed)
        | _filled_otherwise(structure, member, first_missing, middle, limits)
        | structure.rafters[member] & ~alone & _laddered(structure, middle, limits)
    )
    gaps = Gaps(member, np.stack([member, beyond], axis=1), width, middle)
    empty = (width > limits.max_gap + SLACK) & ~excused
    gaps = gaps[empty]
    if not len(gaps):
        return gaps
    openings = Openings(structure, limits)
    framed = openings.framed(row[empty], outward[empty], gaps.width)
    return gaps[~framed & ~openings.closing(gaps.member, beyond[empty])]


def bare_slopes(structure: Structure, limits: Limits) -> Gaps:
    """Seen from hips and valleys, since a slope with no rafters has none to look from."""
    members = structure.members
    hips = np.flatnonzero(members.are(Role.HIP, Role.VALLEY))
    hip, station = counting(np.full(len(hips), 2 * STATIONS_A_HIP))
    hip, side = hips[hip], SIDES[station % 2]
    along = ((station // 2 + 0.5) / STATIONS_A_HIP - 0.5) * members.length[hip]
    aside = limits.max_gap + limits.spacing_tolerance
    points = members.boxes[hip].at(along) + members.across[hip] * side[:, None] * aside
    indoors = passed_by(members, structure.joists, points, aside=limits.max_gap / 2)
    bare = indoors & ~_roofed(structure, points, limits.max_gap, lowest=-SPLIT_LEVEL)
    hip, points = hip[bare], points[bare]
    once = group_best(hip * 2 + (side[bare] > 0), -np.abs(along[bare]).round(3))
    borders = np.stack([hip, np.full(len(hip), -1)], axis=1)
    return Gaps(hip, borders, np.full(len(hip), limits.neighbourhood), points)[once]


def _wide_views(structure: Structure, limits: Limits) -> tuple[Indices, Indices]:
    """The rows and sides with no next member close enough."""
    members, rows = structure.members, structure.rows
    # A header, with its plies, lies across the row that it carries.
    beams = structure.mark(rows.member[rows.plies.viewer[structure.beams[rows.plies.seen]]])
    in_a_row = structure.joists & ~beams & ~structure.beams | structure.rafters
    rims = members.are(Role.RIM) & ~structure.beams & ~structure.joists
    able = (~named_headers(structure) & structure.supports.held)[rows.member]
    wide = in_a_row[rows.member, None] & (rows.next_distance > limits.max_gap + SLACK)
    # A floor with no joists has only its rims to look from.
    wide |= rims[rows.member, None] & np.isinf(rows.next_distance)
    row, side = np.nonzero(able[:, None] & wide)
    return row, side


def _run_on(
    structure: Structure, row: Indices, side: Indices, outward: Floats, limits: Limits
) -> Floats:
    """How far both supports of each span go on outward."""
    members, rows, supports = structure.members, structure.rows, structure.supports
    before = rows.stretch_before[row]
    # Both ends of every span, as one list.
    end, joint = matching(np.r_[before, np.where(before < 0, -1, before + 1)], supports.stretch_of)
    carrier = supports.joints.carrier[joint]
    mate = structure.rafters[carrier] & (supports.joints.kind[joint] == Kind.BRACED)
    ridgeless = marked(end[mate], 2 * len(row)).reshape(2, -1)

    # A member that lies along a sill has no span; what crosses at its two ends stands in.
    spanless, contacts = np.flatnonzero(before < 0), structure.contacts
    i, contact = matching(rows.member[row[spanless]], contacts.member)
    touching = contacts[contact]
    beneath = members.bottom[touching.other] < members.bottom[touching.member] + SLACK
    for n, at_end in enumerate(
        near_ends(touching.touch, members.length[touching.member], SHORTEST_SPAN)
    ):
        end = np.r_[end, spanless[i[at_end & beneath]] + n * len(row)]
        carrier = np.r_[carrier, touching.other[at_end & beneath]]

    bay = end % max(len(row), 1)
    tips = _line_ends(structure, limits)[carrier] - rows.point[row[bay], None]
    ahead = dot(tips, outward[bay, None])
    reach = ahead.max(axis=1, initial=0) * ~members.upright[carrier]
    # What starts at a roof's last rafter, and carries none behind it, is of the next roof.
    behind = rows.next_distance[row, 1 - side][bay]
    foreign = np.isfinite(behind) & (-ahead.min(axis=1, initial=np.inf) < behind / 2)
    reach[foreign & ridgeless.any(axis=0)[bay]] = 0
    each = group_max(end, reach, 2 * len(row), empty=0).reshape(2, -1)
    # Where rafters meet with no ridge board, the ridge line runs on as far as the eave does.
    run_on = np.where(ridgeless, np.inf, each).min(axis=0)
    return np.where(ridgeless.all(axis=0), each.max(axis=0), run_on)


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


def _filled_otherwise(
    structure: Structure, member: Indices, first_missing: Floats, middle: Floats, limits: Limits
) -> Mask:
    """Where joists run another way or at another level, or a dormer or wing roofs the bay."""
    members, joists = structure.members, structure.joists & ~structure.beams
    aside, levels = limits.max_gap / 2 - SLACK, (-SPLIT_LEVEL, SPLIT_LEVEL)
    overhead = (-SHORTEST_SPAN, ANY_HEIGHT)
    by_rafters = passed_by(members, structure.rafters, first_missing, aside=aside, heights=overhead)
    by_joists = passed_by(
        members, joists, first_missing, aside=aside, beyond=HALF_A_BEAM, heights=levels
    )
    # A rim asks only whether there is a floor at all; its joists find the gaps in it.
    any_floor = np.logical_or(
        *(
            passed_by(
                members,
                structure.joists,
                points,
                aside=limits.neighbourhood,
                beyond=HALF_A_BEAM,
                heights=levels,
            )
            for points in (first_missing, middle)
        )
    )
    return np.where(
        structure.rafters[member],
        by_rafters,
        np.where(structure.joists[member], by_joists, any_floor),
    )


def _laddered(structure: Structure, points: Floats, limits: Limits) -> Mask:
    """Where lookouts roof the bay, lying across a gable wall in place of its rafter."""
    aside, heights = limits.max_gap / 2, (-SHORTEST_SPAN, SHORTEST_SPAN)
    return passed_by(structure.members, structure.outriggers, points, aside=aside, heights=heights)


def _roofed(structure: Structure, points: Floats, reach: float, lowest: float = 0.0) -> Mask:
    members = structure.members
    roof = members.are(*SLOPED, Role.RIDGE)
    return passed_by(members, roof, points, aside=reach, beyond=reach, heights=(lowest, ANY_HEIGHT))
