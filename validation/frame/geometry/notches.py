"""Finds where a mesh has less section than its box: notches, holes, tapers and round posts."""

import numpy as np

from .arrays import Floats, Indices, group_sum
from .boxes import Boxes

WHOLE = 0.9  # of its box's strength; a section with more is not cut, as a bevelled one is not
THINNEST_CUT = 0.002  # m along the member
MOST_STRETCHES = 24  # between a mesh's vertices; the longest are looked at
END_CUT = 1.5  # depths from an end, within which a taper is only the shape of a joint
THIRDS = np.array([1, 3, 5]) / 6
LINES = (np.arange(9) + 0.503) / 9 * 2 - 1  # across a section, clear of any round number


def find_notches(points: Floats, triangles: Indices, boxes: Boxes) -> tuple[Indices, Boxes]:
    """Boxes that are as strong as what is left, and the mesh that each is of.

    The meshes are of one size: (n, points, 3) and (n, triangles, 3).
    """
    order = (np.arange(len(boxes))[:, None], np.argsort(-boxes.half, axis=1, kind="stable"))
    boxes = Boxes(boxes.centres, boxes.axes[order], boxes.half[order].clip(1e-6))
    local = (points - boxes.centres[:, None]) @ boxes.axes.transpose(0, 2, 1)
    stations = np.sort(local[:, :, 0], axis=1)
    lengths = np.diff(stations, axis=1)
    longest = np.argsort(np.argsort(-lengths, axis=1, kind="stable"), axis=1) < MOST_STRETCHES
    mesh, stretch = np.nonzero(longest & (lengths > THINNEST_CUT))
    length = lengths[mesh, stretch, None]
    middles = stations[mesh, stretch, None] + length * THIRDS

    corners = (local / (boxes.half * (0, 1, 1) + (1, 0, 0))[:, None])[
        order[0][..., None], triangles
    ]
    left = np.stack([_section(corners[mesh], each) for each in middles.T], axis=1)
    tapers = np.ptp(left, axis=1).max(axis=1, keepdims=True) > 0.02
    half = boxes.half[mesh]
    at_an_end = half[:, :1] - np.abs(middles) < END_CUT * 2 * half[:, 1:2]
    cut = (left[..., 0] ** 2 * left[..., 1] < WHOLE) & np.where(tapers, ~at_an_end, THIRDS == 0.5)
    row, third = np.nonzero(cut)
    own, reach = boxes[mesh[row]], length[row] / np.where(tapers[row], 6, 2)
    sizes = np.c_[reach, own.half[:, 1:] * left[row, third]]
    return mesh[row], Boxes(own.at(middles[row, third]), own.axes, sizes)


def _section(corners: Floats, at: Floats) -> Floats:
    """The shares of depth and width in a rectangle that bends as each mesh does at `at`.

    Lines are drawn through the section, and are inside it between every other crossing.
    """
    past = corners[..., 0] > at[:, None, None]
    crosses = past != np.roll(past, -1, axis=2)
    row, triangle, edge = np.nonzero(crosses)
    one, other = corners[row, triangle, edge], corners[row, triangle, (edge + 1) % 3]
    met = one + (other - one) * ((at[row] - one[:, 0]) / (other - one)[:, 0])[:, None]
    (row, _), (start, end) = row.reshape(-1, 2).T, met.reshape(-1, 2, 3).transpose(1, 0, 2)

    side, line = np.nonzero((start[:, 2:] > LINES) != (end[:, 2:] > LINES))
    start, end, line, across = start[side], end[side], row[side] * len(LINES) + line, LINES[line]
    depth = start[:, 1] + (end - start)[:, 1] * (across - start[:, 2]) / (end - start)[:, 2]
    order = np.lexsort((depth, line))
    line, depth = line[order], depth[order]
    sign = (np.arange(len(line)) - np.searchsorted(line, line)) % 2 * 2 - 1
    area, first, second = (
        group_sum(line // len(LINES), sign * depth**power / power, len(at)) / len(LINES) / 2
        for power in (1, 2, 3)
    )
    inertia = 3 * (second - first**2 / area.clip(1e-6)).clip(1e-9)
    deep = np.sqrt(inertia / area.clip(1e-6)).clip(1e-3, 1)
    # A mesh with a face missing has no inside, and is taken as whole.
    closed = (group_sum(line // len(LINES), sign, len(at)) == 0) & (area > 0)
    return np.where(closed[:, None], np.c_[deep, (inertia / deep**3).clip(1e-3, 1)], 1)
