"""The outside of a house as arrays, measured from a frame or taken from an envelope."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import shapely

from ..building.outlines import Shape, grown, patches, shared, wider_than
from ..building.storeys import Level, storeys
from ..geometry.arrays import Floats, Mask, Table, unit
from ..model.bays import CELL
from ..model.surfaces import Use
from ..structure import Structure, once
from .envelope import Envelope

GRID = 0.25  # m between the points at which roofs are compared
NARROWEST = 0.63  # m clear; studs may be 0.66 m apart on centre with no opening between them
PROBE = 1.6  # m above the floor, a height that every door and window spans
HIGHEST_HEAD = 3.0  # m above the floor
IN_A_WALL = 0.08  # m between the centre lines of one wall's members
LARGEST_STAIRWELL = 8.0  # m², which is less than any wing
OUTER_WALL = 0.35  # m in from the outline


@dataclass(frozen=True, eq=False)
class Edges(Table):
    """The outlines of floors, each running anticlockwise."""

    ends: Floats  # (n, 2, 2)
    height: Floats
    walled: Mask  # a wall stands on it; else it bounds the whole floor, porches included


@dataclass(frozen=True, eq=False)
class RoofPoints(Table):
    place: Floats  # (n, 2)
    height: Floats
    rise: Floats  # (n, 2), for each metre along X and along Y; NaN where it is not known


@dataclass(frozen=True, eq=False)
class Apertures(Table):
    """Doors and windows."""

    place: Floats  # (n, 2)
    facing: Floats  # (n, 2)
    width: Floats
    floor: Floats
    sill: Floats  # above its floor, as the head is
    head: Floats


@dataclass(frozen=True)
class Exterior:
    edges: Edges
    roof: RoofPoints
    openings: Apertures

    def mapped(self, matrix: Floats, shift: Floats) -> Self:
        """In plan, each point becomes `point @ matrix + shift`."""
        edges, roof, openings = self.edges, self.roof, self.openings
        normals = np.linalg.inv(matrix).T
        return replace(
            self,
            edges=replace(edges, ends=edges.ends @ matrix + shift),
            roof=replace(roof, place=roof.place @ matrix + shift, rise=roof.rise @ normals),
            openings=replace(
                openings,
                place=openings.place @ matrix + shift,
                facing=unit(openings.facing @ normals),
            ),
        )

    @property
    def bounds(self) -> Floats:
        """The lowest and the highest corner of its walls, or failing those of its floors."""
        edges = self.edges[self.edges.walled] if self.edges.walled.any() else self.edges
        points = edges.ends.reshape(-1, 2) if len(edges) else np.zeros((1, 2))
        return np.stack([points.min(axis=0), points.max(axis=0)])


@once
def measured(structure: Structure) -> Exterior:
    """In the world's coordinates."""
    members, levels = structure.members, storeys(structure).floors
    edges, found = [_no_edges()], []
    for level in levels:
        indoors = _indoors(level)
        # A floor may stop short of its walls, as a slab does between their footings.
        to_walls = shared(grown(indoors, OUTER_WALL / 2), level.walled)
        found += _openings(structure, level.height, to_walls)
        is_walled = indoors.area > level.floor.area / 4 or level.lowest
        edges.append(_edges(indoors if is_walled else level.floor, level.height, True))
        edges.append(_edges(level.floor, level.height, False))
    own = Exterior(Edges.joined(edges), _roof(structure), _apertures(found))
    origin, *axes = members.in_world(np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]))[:, :2]
    return own.mapped(axes - origin, origin)


def as_drawn(envelope: Envelope) -> Exterior:
    edges = [_no_edges()]
    for height in sorted({floor.height for floor in envelope.floors}):
        for walled in (True, False):
            boxes = [
                shapely.box(floor.x[0], floor.y[0], floor.x[1], floor.y[1])
                for floor in envelope.floors
                if floor.height == height and (floor.kind == "storey" or not walled)
            ]
            edges.append(_edges(shapely.union_all(boxes, grid_size=1e-3), height, walled))
    openings = [
        (*each.centre, *each.facing, each.width, each.floor, each.sill, each.head)
        for each in envelope.openings
    ]
    return Exterior(Edges.joined(edges), roof_points(envelope)[0], _apertures(openings))


def roof_points(envelope: Envelope) -> tuple[RoofPoints, Floats]:
    """The highest plane over each point of the grid, and that plane's number."""
    quads = np.array([plane.corners for plane in envelope.roofs]).reshape(-1, 4, 3)
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    rises = -normals[:, :2] / normals[:, 2:]
    rows = [np.empty((0, 4))]
    for number, (quad, rise, normal) in enumerate(zip(quads, rises, normals, strict=True)):
        corners = quad[:, :2]
        low, high = np.floor(corners.min(axis=0) / GRID), np.ceil(corners.max(axis=0) / GRID)
        points = (np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T + 0.5) * GRID
        inward = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (-1, 1) * np.sign(normal[2])
        points = points[(points @ inward.T >= (corners * inward).sum(axis=1) - 1e-9).all(axis=1)]
        heights = quad[0, 2] + (points - corners[0]) @ rise
        rows.append(np.c_[points, heights, np.full(len(points), number)])
    table = np.concatenate(rows)
    table = table[np.argsort(-table[:, 2], kind="stable")]
    table = table[np.unique(table[:, 0] * 1e4 + table[:, 1], return_index=True)[1]]
    plane = table[:, 3].astype(int)
    return RoofPoints(table[:, :2], table[:, 2], rises[plane]), plane


def _indoors(level: Level) -> Shape:
    """With its stairwells, which may lie against an outside wall."""
    holes = patches(wider_than(level.walled - level.floor, NARROWEST))
    wells = grown(shapely.union_all(holes[shapely.area(holes) < LARGEST_STAIRWELL]), 0.01)
    return level.indoors if wells.is_empty else shared(level.floor | wells, level.walled)


def _roof(structure: Structure) -> RoofPoints:
    """Where sheathing would lie. A bay between a hip, valley or ridge and another has no slope."""
    surfaces = structure.model.surfaces
    roof = surfaces.patches[(surfaces.use == Use.ROOF) & surfaces.loaded[surfaces.patches.bay]]
    sides = surfaces.bays.members[roof.bay]
    faces, is_common = surfaces.faces[sides], structure.model.common[sides]
    face = faces[np.arange(len(roof)), (faces[:, :, 2] - is_common).argmin(axis=1)]
    rise = np.where(is_common.any(axis=1)[:, None], -face[:, :2] / face[:, 2:].clip(0.05), np.nan)
    return RoofPoints((roof.place + 0.5) * CELL, roof.height, rise)


def _edges(shape: Shape, height: float, walled: bool) -> Edges:
    parts = patches(shapely.simplify(shape, 0.03))
    rings = (ring for part in shapely.normalize(parts) for ring in shapely.get_rings(part))
    lines = [shapely.get_coordinates(ring)[::-1] for ring in rings]
    ends = np.concatenate([np.empty((0, 2, 2)), *(np.stack([p[:-1], p[1:]], 1) for p in lines)])
    return Edges(ends, np.full(len(ends), height), np.full(len(ends), walled))


def _no_edges() -> Edges:
    return _edges(shapely.Polygon(), 0, False)


def _apertures(rows: Sequence[tuple[float, ...]]) -> Apertures:
    table = np.array(rows, float).reshape(-1, 8)
    return Apertures(table[:, :2], table[:, 2:4], *table[:, 4:].T)


def _openings(structure: Structure, floor: float, walled: Shape) -> list[tuple[float, ...]]:
    """The wide gaps between an outer wall's studs that have a header over them."""
    members = structure.members
    centres, reach = members.boxes.centres, members.boxes.reach
    low, high = centres - reach, centres + reach
    near = (members.top > floor) & (members.bottom < floor + HIGHEST_HEAD)
    uprights = (
        near & members.plumb & (members.bottom < floor + PROBE) & (members.top > floor + PROBE)
    )
    lying = near & members.level & ~members.sheets & ~structure.model.common
    shapely.prepare(walled)
    found: list[tuple[float, ...]] = []
    for along, across in ((0, 1), (1, 0)):
        rails = lying & (np.abs(members.grain[:, along]) > 0.99)
        headers = rails & (members.bottom > floor + PROBE)
        for line in np.unique((centres[headers, across] / IN_A_WALL * 2).round()) * IN_A_WALL / 2:
            in_line = np.abs(centres[:, across] - line) < IN_A_WALL
            studs = np.flatnonzero(uprights & in_line)
            studs = studs[np.argsort(low[studs, along])]
            starts, ends = np.maximum.accumulate(high[studs, along])[:-1], low[studs, along][1:]
            if not (wide := np.flatnonzero(ends - starts > NARROWEST)).size:
                continue
            middle, own = (starts + ends)[wide, None] / 2, np.flatnonzero(rails & in_line)
            spans = (low[own, along] < middle) & (high[own, along] > middle)
            is_above = members.bottom[own] > floor + PROBE
            head = np.where(spans & is_above, members.bottom[own], np.inf).min(
                axis=1, initial=np.inf
            )
            sill = np.where(spans & ~is_above, members.top[own], floor).max(axis=1, initial=floor)
            place, way = np.empty((len(wide), 2)), np.eye(2)[across]
            place[:, along], place[:, across] = middle[:, 0], centres[studs[wide], across]
            before, at, beyond = (
                shapely.intersects_xy(walled, *(place + way * step).T)
                for step in (-OUTER_WALL, 0, OUTER_WALL)
            )
            for n in np.flatnonzero(at & (before != beyond) & np.isfinite(head)):
                facing, width = way * (1 if before[n] else -1), (ends - starts)[wide[n]]
                offsets = centres[uprights, :2] - place[n]
                behind = np.abs(offsets @ facing + OUTER_WALL / 2) < OUTER_WALL / 2
                across_it = offsets[behind & (np.abs(offsets[:, along]) < width / 2), along]
                if len(across_it) and np.ptp(across_it) > OUTER_WALL:
                    continue  # a bay between a porch's posts, with the wall's studs behind it
                if all(np.abs(place[n] - other[:2]).max() > OUTER_WALL for other in found):
                    found.append(
                        (*place[n], *facing, width, floor, sill[n] - floor, head[n] - floor)
                    )
    return found
