"""Splits meshes into their separate timbers, and boxes each one. NumPy only."""

from dataclasses import dataclass

import numpy as np

from ..validation.frame.geometry.arrays import Floats, Indices, components
from ..validation.frame.geometry.boxes import Boxes
from ..validation.frame.geometry.fitting import box_cuboids, box_mesh

WELD = 1e-4  # m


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
    pieces = []
    for part in np.split(triangles[order], np.flatnonzero(np.diff(labels[order])) + 1):
        used, renumbered = np.unique(part, return_inverse=True)
        pieces.append(Piece(points[used], renumbered.reshape(-1, 3)))
    return pieces


def box(pieces: list[Piece]) -> Boxes:
    count = len(pieces)
    centres, axes, half = (
        np.full((count, 3), np.nan),
        np.tile(np.eye(3), (count, 1, 1)),
        np.ones((count, 3)),
    )
    todo = np.array([np.isfinite(piece.points).all() for piece in pieces], bool)
    # Most pieces are plain cuboids, and those are boxed all at once.
    eights = np.flatnonzero(todo & np.array([len(piece.points) == 8 for piece in pieces], bool))
    cuboids, exact = box_cuboids(np.reshape([pieces[i].points for i in eights], (-1, 8, 3)))
    centres[eights], axes[eights], half[eights] = cuboids.centres, cuboids.axes, cuboids.half
    todo[eights[exact]] = False
    for i in np.flatnonzero(todo):
        fitted = box_mesh(pieces[i].points, pieces[i].triangles)
        centres[i], axes[i], half[i] = fitted.centres[0], fitted.axes[0], fitted.half[0]
    return Boxes(centres, axes, half)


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
