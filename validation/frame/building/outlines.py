"""Members as shapes in plan."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..geometry.arrays import Floats, Mask
from ..geometry.intervals import Intervals
from ..model.members import Members

Shape = BaseGeometry
ENDS, EDGES = [0, 0, 1, 1], [0, 1, 1, 0]  # once round a rectangle


def plan_of(
    members: Members,
    which: Mask,
    *,
    heights: tuple[float, float] = (-np.inf, np.inf),
    beyond: float = 0.0,
) -> Shape:
    """The union of these members' parts between two heights, each grown by `beyond` all round."""
    low, high = heights
    rows = np.flatnonzero(which & (members.top > low) & (members.bottom < high))
    boxes, across = members.boxes[rows], members.across[rows]
    ahead = np.cross(across, (0, 0, 1.0))
    half, rise = boxes.half[:, :1], np.maximum(boxes.axes[:, 0, 2:], 1e-6)
    thick = boxes.reach[:, 2:] - half * rise
    along = (np.array(heights) + thick * (-1, 1) - boxes.centres[:, 2:]) / rise
    along = np.clip(along, -half, half) * members.run[rows, None]
    section = [
        (np.abs(boxes.axes[:, 1:] @ way[:, :, None])[..., 0] * boxes.half[:, 1:]).sum(axis=1)
        for way in (ahead, across)
    ]
    along = along + (section[0][:, None] + beyond) * (-1, 1)
    sides = (section[1][:, None] + beyond) * (-1, 1)
    corners = along[:, ENDS, None] * ahead[:, None] + sides[:, EDGES, None] * across[:, None]
    return _union((boxes.centres[:, None] + corners)[..., :2].round(4))


def _union(corners: Floats) -> Shape:
    low, high = corners.min(axis=1), corners.max(axis=1)
    square = ((corners == low[:, None]) | (corners == high[:, None])).all(axis=(1, 2))
    skew = shapely.polygons(corners[~square])
    return shapely.union_all([rectangles(np.stack([low, high], axis=2)[square]), *skew])


def rectangles(bounds: Floats) -> Shape:
    """The union of (n, 2, 2) ranges of X and Y. Joining their rows first spares the slow union."""
    bounds = in_rows(in_rows(bounds))
    return shapely.union_all(shapely.box(*bounds[:, :, 0].T, *bounds[:, :, 1].T))


def in_rows(bounds: Floats) -> Floats:
    """Joins the rectangles of one first range that meet along their second, and swaps the two."""
    bounds = bounds.round(3)
    _, row = np.unique(
        bounds[:, 0, 0] * 1e4 + np.diff(bounds[:, 0])[:, 0] / 1e3, return_inverse=True
    )
    runs, run_of = Intervals(row, *bounds[:, 1].T).merged()
    joined = np.empty((len(runs), 2, 2))
    joined[:, 0], joined[run_of, 1] = np.c_[runs.start, runs.end], bounds[:, 0]
    return joined


def grown(shape: Shape, by: float) -> Shape:
    with np.errstate(all="ignore"):  # GEOS divides by zero at a sliver, and recovers
        return shapely.buffer(shape, by, join_style="mitre")


def wider_than(shape: Shape, width: float) -> Shape:
    return grown(grown(shape, -width / 2), width / 2)


def closed(shape: Shape, gap: float) -> Shape:
    """The shape with its narrower gaps filled."""
    return grown(grown(shape, gap / 2), -gap / 2)


def shared(one: Shape, other: Shape) -> Shape:
    """Their common area. Where they only touch they also share lines, which GEOS trips over."""
    return shapely.MultiPolygon(list(patches(one & other)))


def filled(shape: Shape) -> Shape:
    """The shape without its holes."""
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(patches(shape))))


def patches(shape: Shape) -> Floats:
    """The shape's polygons, the largest first."""
    parts = shapely.get_parts(shape)
    parts = parts[shapely.area(parts) > 0]
    return parts[np.argsort(-shapely.area(parts), kind="stable")]
