"""Turns the fat, world-aligned boxes of DreamHouse's exporter back into sloped members."""

from dataclasses import replace
from itertools import compress, product

import numpy as np

from ...base.wording import counted, listed
from .frame import Frame
from .geometry.arrays import Floats, Indices, Mask, dot, group_min, unit
from .geometry.boxes import Boxes
from .geometry.index import near_pairs
from .roles import Role, named_roles
from .thresholds import Limits

ASSUMED_DEPTH = 0.184  # m, a 2x8
ASSUMED_HIP = (0.089, 0.286)  # m; a hip or valley is a beam
DEEPEST_TIMBER = 0.3  # m; a level box that is taller hides a slope
WIDEST_TIMBER = 0.2  # m; one that is wider both ways also runs diagonally in plan
EAVE = 1.2  # m; an end further than this from everything is simply loose
FOOT_WEIGHT = 0.25  # a foot may hang free as an eave, so the head says more


def recover_slopes(frame: Frame, limits: Limits) -> Frame:
    boxes = frame.boxes
    aligned = (np.abs(boxes.axes[:, :, 2]).max(axis=1) > 0.9999) & (
        2 * boxes.reach[:, 2] > DEEPEST_TIMBER
    )
    aligned &= 2 * boxes.reach[:, :2].max(axis=1) > WIDEST_TIMBER
    roles = np.full(len(frame), Role.NONE)
    roles[aligned] = [(*named_roles(name), Role.NONE)[0] for name in compress(frame.names, aligned)]
    hips, rafters = (roles == Role.HIP) | (roles == Role.VALLEY), roles == Role.RAFTER
    if not (hips | rafters).any():
        return frame
    # Hips first: their fat boxes swallow the jacks that must find them.
    boxes = _recover(boxes, hips, ~hips & ~rafters, limits)
    boxes = _recover(boxes, rafters, np.ones(len(frame), bool), limits)
    names = [frame.names[i] for i in np.flatnonzero(hips | rafters)]
    warning = (
        f"{counted(len(names), 'sloped member')} came as upright boxes ({listed(names, 3)}). "
        "Their slope was recovered from what they touch, and a depth of "
        f"{ASSUMED_DEPTH * 1000:.0f} mm is assumed, or {ASSUMED_HIP[1] * 1000:.0f} mm for a hip. "
        "Export with Housewright to have their true "
        "section judged."
    )
    return replace(frame, boxes=boxes, oriented=True, warnings=(*frame.warnings, warning))


def _recover(boxes: Boxes, fat: Mask, landmarks: Mask, limits: Limits) -> Boxes:
    if not len(rows := np.flatnonzero(fat)):
        return boxes
    plan, height = _plan_axes(boxes[rows])
    diagonal = np.linalg.norm(plan[:, 1], axis=1) > WIDEST_TIMBER / 2
    centres, up = boxes.centres[rows], height[:, None] * (0, 0, 1.0)
    runs = np.stack(
        [a * plan[:, 0] + b * diagonal[:, None] * plan[:, 1] for a, b in product((1, -1), repeat=2)]
    )
    ends = centres + np.stack([runs + up, -runs - up])
    heads, feet = _clearances(boxes, rows, plan[:, 0], ends, fat, landmarks, limits)
    scores = heads + FOOT_WEIGHT * feet
    scores[:, diagonal] -= _jacks_met(boxes, centres[diagonal], (runs + up)[:, diagonal])
    run = runs[np.argmin(scores, axis=0), np.arange(len(rows))]
    width = np.where(diagonal, ASSUMED_HIP[0] / 2, np.linalg.norm(plan[:, 1], axis=1))
    depth = np.where(diagonal, ASSUMED_HIP[1], ASSUMED_DEPTH)
    index = np.arange(len(boxes))
    index[rows] = len(boxes) + np.arange(len(rows))
    return Boxes.joined([boxes, _inscribed(centres, run, height, width, depth)])[index]


def _plan_axes(boxes: Boxes) -> tuple[Floats, Floats]:
    """Each box's two level half edges, the longer first, and its half height."""
    edges = boxes.axes * boxes.half[:, :, None]
    order = np.argsort(-np.linalg.norm(edges[:, :, :2], axis=2), axis=1)
    return np.take_along_axis(edges, order[:, :2, None], axis=1), boxes.reach[:, 2]


def _clearances(
    boxes: Boxes,
    rows: Indices,
    run: Floats,
    ends: Floats,
    fat: Mask,
    landmarks: Mask,
    limits: Limits,
) -> Floats:
    """From each end of each row to the nearest member that is not in the same row of rafters."""
    points, among = ends.reshape(-1, 3), np.flatnonzero(landmarks)
    way, reach = unit(run), np.linalg.norm(run, axis=1)
    result, todo = np.empty(len(points)), np.arange(len(points))
    # Most ends touch something, so only the others need the wide search.
    for margin in (min(limits.contact, EAVE), EAVE):
        point, found = near_pairs(Boxes.upright(points[todo], (0, 0, 0)), boxes[among], margin)
        row, other = todo[point] % len(rows), among[found]
        offset = boxes.centres.take(other, 0) - boxes.centres.take(rows[row], 0)
        keep = ~(fat[other] & (np.abs(dot(offset, way.take(row, 0))) < reach[row]))
        distance = boxes[other[keep]].distance(points.take(todo[point[keep]], 0))
        result[todo] = group_min(point[keep], distance, len(todo), empty=EAVE)
        todo = todo[result[todo] > margin]
    return result.reshape(ends.shape[:-1])


def _jacks_met(boxes: Boxes, centres: Floats, half_diagonals: Floats) -> Floats:
    """How many members have a corner on each diagonal: the jacks of a hip or valley end there."""
    sloped = 2 * boxes.reach[:, 2] > DEEPEST_TIMBER
    jacks = boxes[sloped & (2 * boxes.reach[:, :2].max(axis=1) > WIDEST_TIMBER)]
    counts = []
    for half in half_diagonals:
        own, other = near_pairs(Boxes.upright(centres, np.abs(half)), jacks)
        offsets = jacks[other].corners() - centres[own, None]
        aside = np.linalg.norm(np.cross(offsets, unit(half)[own, None]), axis=2)
        counts.append(np.bincount(own[aside.min(axis=1) < ASSUMED_DEPTH], minlength=len(centres)))
    return np.array(counts)


def _inscribed(
    centres: Floats, run: Floats, rise: Floats, half_width: Floats, depth: Floats
) -> Boxes:
    """The square-ended timber of the assumed depth that has this half run and half rise."""
    reach = np.linalg.norm(run, axis=1)
    depth = np.minimum(depth / 2, np.minimum(reach, rise) / 2)
    pitch = np.arctan2(rise, reach)
    for _ in range(8):
        sides = rise - depth * np.cos(pitch), reach - depth * np.sin(pitch)
        pitch = np.arctan2(*sides)
    grain = unit(run) * np.cos(pitch)[:, None] + np.sin(pitch)[:, None] * (0, 0, 1.0)
    across = unit(np.cross((0, 0, 1.0), grain))
    axes = np.stack([grain, across, np.cross(grain, across)], axis=1)
    return Boxes(centres, axes, np.stack([np.hypot(*sides), half_width, depth], axis=1))
