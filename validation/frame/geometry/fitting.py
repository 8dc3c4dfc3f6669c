"""Finds the box that follows a piece of timber's grain, from its vertices alone or its faces."""

import numpy as np

from .arrays import Floats, Indices, Mask, dot, group_best, group_min, unit
from .boxes import CORNER_SIGNS, Boxes

CORNER_ERROR = 3e-4  # m; Blender's single precision a kilometre from the origin
SAME_DIRECTION = 0.9999  # cosine
MOST_DIRECTIONS = 8
POINTS_AT_ONCE = 2**15


def box_corners(corners: Floats) -> Boxes:
    """Boxes around (n, 8, 3) corners: in any order if square, else in Blender's order."""
    boxes, square = box_cuboids(corners)
    if square.all():
        return boxes
    sheared = Boxes.around(corners, _axes_along(CORNER_SIGNS.T @ corners))
    rows = np.arange(len(corners))
    return Boxes.joined([boxes, sheared])[np.where(square, rows, rows + len(rows))]


def box_cuboids(points: Floats) -> tuple[Boxes, Mask]:
    """Boxes around (n, 8, 3) points, and which of them are exactly their box's corners."""
    rows = np.arange(len(points))
    spokes = points[:, 1:] - points[:, :1]
    lengths = np.linalg.norm(spokes, axis=2)
    shortest = unit(spokes[rows, lengths.argmin(axis=1)])
    # Of the spokes across the shortest edge, the shortest is another edge.
    across = np.abs(dot(unit(spokes), shortest[:, None])) < 0.05
    second = unit(spokes[rows, np.where(across, lengths, np.inf).argmin(axis=1)])
    rough = np.stack([shortest, second, np.cross(shortest, second)], axis=1)
    centred = points - points.mean(axis=1, keepdims=True)
    signs = np.sign(rough @ centred.transpose(0, 2, 1))
    boxes = Boxes.around(points, _axes_along(signs @ centred))
    local = (points - boxes.centres[:, None]) @ boxes.axes.transpose(0, 2, 1)
    return boxes, (np.abs(np.abs(local) - boxes.half[:, None]) < CORNER_ERROR).all(axis=(1, 2))


def box_meshes(points: Floats, triangles: Indices) -> Boxes:
    """The smallest box that lies along one of a mesh's main edges and one of its main faces.

    The meshes are of one size: (n, points, 3) and (n, triangles, 3).
    """
    rows = np.arange(count := len(points))
    centred = points - points.mean(axis=1, keepdims=True)
    corners = centred[rows[:, None, None], triangles]
    sides = corners - np.roll(corners, 1, axis=2)
    normals = _main_directions(np.cross(sides[:, :, 0], sides[:, :, 1]))
    # A triangulated face's diagonals outweigh its edges, so faces' meeting lines are tried too.
    creases = unit(np.cross(normals[:, :, None], normals[:, None]).reshape(count, -1, 3))
    edges = np.concatenate([_main_directions(sides.reshape(count, -1, 3)), creases], axis=1)
    across = np.abs(edges @ normals.transpose(0, 2, 1)) < 0.05
    mesh, edge, face = np.nonzero(
        across & edges.any(axis=2)[:, :, None] & normals.any(axis=2)[:, None]
    )
    columns = centred.transpose(0, 2, 1)
    principal = np.linalg.eigh(columns @ centred)[1].transpose(0, 2, 1)
    upright = np.broadcast_to(np.eye(3), principal.shape)
    candidates = np.concatenate(
        [_frames(edges[mesh, edge], normals[mesh, face]), upright, principal]
    )
    mesh = np.concatenate([mesh, rows, rows])
    step = max(POINTS_AT_ONCE // points.shape[1], 1)
    parts = (slice(first, first + step) for first in range(0, len(mesh), step))
    sizes = np.concatenate([np.ptp(candidates[p] @ columns[mesh[p]], axis=2) for p in parts])
    volumes = (sizes + CORNER_ERROR).prod(axis=1)
    # The first of the near ties, so that rounding does not choose among a round post's faces.
    best = group_best(mesh, 1.0 * (volumes <= group_min(mesh, volumes, count)[mesh] * 1.001))
    return Boxes.around(points, candidates[best])


def _main_directions(vectors: Floats) -> Floats:
    """The distinct directions of the longest vectors in each row, and then zeros."""
    lengths = np.linalg.norm(vectors, axis=2)
    rows, directions = np.arange(len(vectors)), unit(vectors)
    rank = np.where(lengths > 1e-9, lengths.round(5), -1)
    found = [np.empty((len(rows), 0, 3))]
    while (rank >= 0).any() and len(found) <= MOST_DIRECTIONS:
        best = rank.argmax(axis=1)
        found.append((directions[rows, best] * (rank[rows, best, None] >= 0))[:, None])
        rank[np.abs(dot(directions, found[-1])) >= SAME_DIRECTION] = -1
    return np.concatenate(found, axis=1)


def _axes_along(edges: Floats) -> Floats:
    """Square axes from three edges a box, trusting the longest edge most."""
    order = np.argsort(-np.linalg.norm(edges, axis=2), axis=1, kind="stable")
    edges = np.take_along_axis(edges, order[:, :, None], axis=1)
    return _frames(edges[:, 0], edges[:, 1])


def _frames(first: Floats, second: Floats) -> Floats:
    first = unit(first)
    third = unit(np.cross(first, second))
    axes = np.stack([first, np.cross(third, first), third], axis=1)
    return np.where((dot(third, third) > 0.5)[:, None, None], axes, np.eye(3))
