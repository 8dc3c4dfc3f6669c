"""Walls that face each other, and widths. Nothing here depends on how a plan is turned."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry
from shapely.geometry.polygon import orient

from .thresholds import LENGTH_NOISE, MOST_SKEW, OVERLAP_NOISE, THICKEST_WALL

SPECK = (LENGTH_NOISE / 10) ** 2  # m²
MITRE = 12  # times the offset; a corner under 10° would reach further, and is blunted

Array = NDArray[np.float64]
Edges = Array  # (n, 2, 2): starts and ends, with the floor on the left


@dataclass(frozen=True)
class Stretch:
    """A straight piece of a room's wall, with the room on its left."""

    start: Array
    end: Array
    thickness: float  # m to what it faces

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)


def polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    """Offsets a shape outward with mitred corners, so that growing undoes shrinking."""
    with np.errstate(divide="ignore", invalid="ignore"):  # GEOS mitres corners of 180° too
        return shape.simplify(LENGTH_NOISE / 10).buffer(by, join_style="mitre", mitre_limit=MITRE)


def shrunk(shape: BaseGeometry, by: float) -> BaseGeometry:
    """Offsets a shape inward. At some angles, `buffer` loses a room that is just wide enough."""
    if not len(edges := edges_of(shape)):
        return shapely.Polygon()
    left = shapely.MultiPolygon(polygons(shape)) - shapely.union_all(_band(edges, by))
    return shapely.MultiPolygon([part for part in polygons(left) if part.area > SPECK])


def is_as_wide(shape: BaseGeometry, width: float) -> bool:
    """Whether the shape is at least this wide anywhere."""
    reach = (width - LENGTH_NOISE) / 2
    if _is_plainly_wide(shape, reach) or _has_depth(shape, MITRE * reach):
        return True
    return not shrunk(shape, reach).is_empty


def width_of(shape: BaseGeometry, under: float) -> float:
    """Returns the greatest width, to the millimetre, of a shape that is narrower than `under`."""
    fits, fails = 0, math.ceil(under * 1000)
    while fails - fits > 1:
        middle = (fits + fails) // 2
        fits, fails = (middle, fails) if is_as_wide(shape, middle / 1000) else (fits, middle)
    return fits / 1000


def without_slivers(shape: BaseGeometry, width: float) -> BaseGeometry:
    """Returns the parts of the shape that are at least this wide."""
    reach = (width - LENGTH_NOISE) / 2
    if _is_plainly_wide(shape, reach):
        return shape
    opened = grown(shrunk(shape, reach), reach + LENGTH_NOISE / 5)
    return shape if opened.covers(shape) else shapely.MultiPolygon(polygons(opened & shape))


def edges_of(shape: BaseGeometry) -> Edges:
    found = [np.empty((0, 2, 2))]
    for polygon in map(orient, polygons(shape.simplify(LENGTH_NOISE / 10))):
        for ring in (polygon.exterior, *polygon.interiors):
            points = shapely.get_coordinates(ring)
            found.append(np.stack([points[:-1], points[1:]], axis=1))
    edges = np.concatenate(found)
    return edges[np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1) > 0]


def facing(own: Edges, other: Edges) -> list[Stretch]:
    """The stretches of `own` that have `other` straight across a wall."""
    if not (len(own) and len(other)):
        return []
    lengths = np.linalg.norm(own[:, 1] - own[:, 0], axis=1)
    along = (own[:, 1] - own[:, 0]) / lengths[:, None]
    near = shapely.STRtree(np.asarray(shapely.linestrings(other))).query(
        shapely.linestrings(own), "dwithin", THICKEST_WALL + LENGTH_NOISE
    )
    mine, ends = near[0], other[near[1]][:, ::-1] - own[near[0], :1]
    # Each near edge in the frame of ours: how far along its ends are, and how far out.
    s, gap = (np.einsum("nij,nj->ni", ends, axis[mine]) for axis in (along, _outward(own)))
    run, rise = s[:, 1] - s[:, 0], gap[:, 1] - gap[:, 0]
    is_parallel = np.abs(rise) < run * math.tan(math.radians(MOST_SKEW))
    mine, s, gap, run, rise = (each[is_parallel] for each in (mine, s, gap, run, rise))
    slope = np.where(np.abs(rise) < 1e-12, 1e-12, rise) / run
    reach = np.array([-OVERLAP_NOISE, THICKEST_WALL + LENGTH_NOISE])
    within = np.sort(s[:, :1] + (reach - gap[:, :1]) / slope[:, None], axis=1)
    low = np.maximum(np.maximum(s[:, 0], within[:, 0]), 0)
    high = np.minimum(np.minimum(s[:, 1], within[:, 1]), lengths[mine])
    thickness = gap[:, 0] + slope * ((low + high) / 2 - s[:, 0])
    return [
        Stretch(own[n, 0] + along[n] * a, own[n, 0] + along[n] * b, max(float(thick), 0.0))
        for n, a, b, thick in zip(mine, low, high, thickness, strict=True)
        if b - a > LENGTH_NOISE / 10
    ]


def length_of(stretches: list[Stretch]) -> float:
    return sum(stretch.length for stretch in stretches)


def _outward(edges: Edges) -> Array:
    along = edges[:, 1] - edges[:, 0]
    return along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1)[:, None]


def _is_plainly_wide(shape: BaseGeometry, reach: float) -> bool:
    """A quick test of width for convex rooms, which most are."""
    if not isinstance(shape, shapely.Polygon) or shape.convex_hull.area - shape.area > SPECK:
        return False
    return not shape.is_empty and shape.centroid.distance(shape.exterior) > reach


def _has_depth(shape: BaseGeometry, depth: float) -> bool:
    """A quick test for small widths: whether a point lies more than `depth` inside the shape."""
    return any(part.point_on_surface().distance(part.boundary) > depth for part in polygons(shape))


def _band(edges: Edges, by: float) -> list[BaseGeometry]:
    """A strip inside each edge, and a mitre at each inner corner, where the strips part."""
    starts, ends, inward = edges[:, 0], edges[:, 1], _outward(edges) * -by
    strips = [starts, starts + inward, ends + inward, ends, ends - inward, starts - inward]
    band = list(shapely.polygons(np.stack(strips, axis=1)))
    leaving = defaultdict(list)
    for start, after in zip(map(tuple, starts), inward, strict=True):
        leaving[start].append(after)
    for corner, before in zip(ends, inward, strict=True):
        for after in leaving[tuple(corner)]:
            if before[0] * after[1] < before[1] * after[0]:
                spread = 1 + before @ after / by**2
                tip = (before + after) / (spread if spread > 2 / MITRE**2 else 2)
                points = corner + np.array([(0, 0), before, tip, after])
                band.append(shapely.convex_hull(shapely.multipoints(points)))
    return band
