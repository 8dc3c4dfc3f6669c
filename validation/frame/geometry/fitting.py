"""Finds the box that follows a piece of timber's grain, from its vertices alone or its faces."""

import numpy as np

from .arrays import Floats, Indices, Mask, dot, unit
from .boxes import CORNER_SIGNS, Boxes

CORNER_ERROR = 3e-4  # m; Blender's single precision a kilometre from the origin
SAME_DIRECTION = 0.9999  # cosine
MOST_DIRECTIONS = 8


def box_corners(corners: Floats) -> Boxes:
    """Boxes around (n, 8, 3) corners: in any order if square, else in Blender's order."""
    boxes, square = box_cuboids(corners)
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


def box_mesh(points: Floats, triangles: Indices) -> Boxes:
    """The smallest box that lies along one of a mesh's main edges and one of its main faces."""
    centred = points - points.mean(axis=0)
    sides = centred[triangles] - centred[np.roll(triangles, 1, axis=1)]
    normals = _main_directions(np.cross(sides[:, 0], sides[:, 1]))
    # A triangulated face's diagonals outweigh its edges, so faces' meeting lines are tried too.
    creases = unit(np.cross(normals[:, None], normals[None]).reshape(-1, 3))
    edges = np.concatenate([_main_directions(sides.reshape(-1, 3)), creases])
    edge, face = np.nonzero((np.abs(edges @ normals.T) < 0.05) & edges.any(axis=1)[:, None])
    fallbacks = [np.eye(3), np.linalg.eigh(centred.T @ centred)[1].T]
    candidates = np.concatenate([_frames(edges[edge], normals[face]), fallbacks])
    sizes = np.array([np.ptp(centred @ axes.T, axis=0) for axes in candidates])
    volumes = (sizes + CORNER_ERROR).prod(axis=1)
    # The first of the near ties, so that rounding does not choose among a round post's faces.
    best = np.argmax(volumes <= volumes.min() * 1.001)
    return Boxes.around(points[None], candidates[best][None])


def _main_directions(vectors: Floats) -> Floats:
    """The distinct directions of the longest vectors."""
    lengths = np.linalg.norm(vectors, axis=1)
    order = np.argsort(-lengths.round(5), kind="stable")
    left = unit(vectors[order[lengths[order] > 1e-9]])
    found: list[Floats] = []
    while len(left) and len(found) < MOST_DIRECTIONS:
        found.append(left[0])
        left = left[np.abs(left @ left[0]) < SAME_DIRECTION]
    return np.reshape(found, (-1, 3))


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
