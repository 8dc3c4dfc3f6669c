"""Splits meshes into their separate timbers, and boxes each one. NumPy only."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..validation.frame.geometry.arrays import Floats, Indices, components
from ..validation.frame.geometry.boxes import Boxes
from ..validation.frame.geometry.fitting import box_cuboids, box_meshes
from ..validation.frame.geometry.notches import find_notches

WELD = 1e-4  # m
SIZE_AT_ONCE = 2**13  # points and triangles


@dataclass(frozen=True)
class Piece:
    points: Floats  # in the world
    triangles: Indices


def split(points: Floats, triangles: Indices) -> list[Piece]:
    """One piece per connected part. Closed parts that merely touch stay apart."""
    if not len(points):
        return [Piece(np.zeros((1, 3)), triangles)]
    if len(points) <= 8 or not len(triangles) or not np.isfinite(points).all():
        return [Piece(points, triangles)]
    triangles = _weld_open_edges(points, triangles)
    labels = components(len(points), triangles[:, :2].ravel(), triangles[:, 1:].ravel())[
        triangles[:, 0]
    ]
    order = np.argsort(labels, kind="stable")
    triangles, labels = triangles[order], labels[order]
    # Each part's points, end to end, and its triangles by their places among those.
    used, place = np.unique(labels[:, None] * len(points) + triangles, return_inverse=True)
    label, used = np.divmod(used, len(points))
    triangles = place.reshape(-1, 3) - label.searchsorted(labels)[:, None]
    parts = zip(_cut(points[used], label), _cut(triangles, labels), strict=True)
    return [Piece(*part) for part in parts]


def box(pieces: list[Piece]) -> tuple[Boxes, dict[int, Floats]]:
    """Returns each piece's box and its notches' corners. A non-finite piece gets a NaN box."""
    notches: dict[int, Floats] = {}
    count = len(pieces)
    boxes = Boxes.upright(np.full((count, 3), np.nan), np.ones((count, 3)))
    centres, axes, half = boxes.centres, boxes.axes, boxes.half.copy()

    def put(rows: Indices, fitted: Boxes) -> None:
        centres[rows], axes[rows], half[rows] = fitted.centres, fitted.axes, fitted.half

    for rows in _of_one_size(pieces):
        points = np.array([pieces[i].points for i in rows])
        todo = np.isfinite(points).all(axis=(1, 2))
        if points.shape[1] == 8:  # most are plain cuboids
            cuboids, exact = box_cuboids(points[todo])
            put(rows[todo], cuboids)
            todo[todo] = ~exact
        if todo.any():
            triangles = np.array([pieces[i].triangles for i in rows[todo]])
            put(rows[todo], fitted := box_meshes(points[todo], triangles))
            mesh, left = find_notches(points[todo], triangles, fitted)
            notched = rows[todo][np.unique(mesh)].tolist()
            notches |= dict(zip(notched, _cut(left.corners(), mesh), strict=False))
    return Boxes(centres, axes, half), notches


def _of_one_size(pieces: list[Piece]) -> Iterator[Indices]:
    """Batches of pieces that have as many points and triangles as each other."""
    by_size = defaultdict(list)
    for i, piece in enumerate(pieces):
        by_size[len(piece.points), len(piece.triangles)].append(i)
    for size, rows in by_size.items():
        step = max(SIZE_AT_ONCE // sum(size), 1)
        yield from (np.array(rows[first : first + step]) for first in range(0, len(rows), step))


def _cut(rows: Floats, labels: Indices) -> list[Floats]:
    """Splits the rows wherever the label changes."""
    starts = (np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist()
    return [rows[start:end] for start, end in pairwise([0, *starts, len(rows)])]


def _weld_open_edges(points: Floats, triangles: Indices) -> Indices:
    edges = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2), axis=2).reshape(
        -1, 2
    )
    _, first, uses = np.unique(
        edges[:, 0] * len(points) + edges[:, 1], return_index=True, return_counts=True
    )
    loose = np.unique(edges[first[uses == 1]])
    if not len(loose):
        return triangles
    # Two grids, so that a pair which straddles a cell's edge in one still meets in the other.
    twins = []
    for shift in (0.25, 0.75):
        cells = np.floor(points[loose] / WELD + shift)
        _, first, cell = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        twins.append(loose[first[cell.ravel()]])
    return components(len(points), np.tile(loose, 2), np.concatenate(twins))[triangles]
