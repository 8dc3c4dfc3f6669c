"""Does the roof cover the floor?"""

from collections.abc import Iterator

import numpy as np
import shapely

from ..analysis.members import Members
from ..analysis.rows import SIDES
from ..analysis.structure import Structure
from ..geometry.arrays import Floats
from ..geometry.rectangles import most_bare_share
from ..roles import SLOPED, Role
from ..thresholds import SLACK, Limits
from ..verdict import Finding, Mark
from .reporting import finding, mark, place

ALONG, ASIDE = np.array([[-1, -1, 1, 1], [-1, 1, 1, -1]])[:, :, None]  # once round a rectangle
INSCRIBED = 0.95  # of a circle's radius lies within the few sides that stand for it


def roof_coverage(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Most of the footprint lies near a rafter, hip, valley or ridge in plan."""
    members, needed = structure.members, limits.min_roof_coverage
    floor, corners = _footprint(structure)
    if most_bare_share(corners, _strips(structure, limits)) < 1 - needed:
        return  # plainly covered, as most are; measuring it takes ten times as long
    outlines = _outlines(corners)
    footprint = shapely.union_all(outlines)
    if footprint.is_empty:
        message = "There is no footprint to cover: no sill, beam, rim or joist."
        yield finding(members, floor, 0, needed, "share", message, "Build the floor, then roof it.")
        return
    roof = np.flatnonzero(members.are(*SLOPED, Role.RIDGE))
    covers = shapely.buffer(
        _outlines(members.boxes[roof].corners()), limits.rafter_cover, quad_segs=4
    )
    bare = footprint.difference(shapely.union_all(covers))
    covered = max(1 - bare.area / footprint.area, 0)
    if covered < needed:
        patch = max(shapely.get_parts(bare), key=lambda part: part.area)
        x, y = patch.representative_point().coords[0]
        shapely.prepare(bare)
        covered = round(covered, 4)  # as `measured` is, so that the two read alike
        message = (
            f"The roof covers {covered:.1%} of the {footprint.area:.1f} m² footprint, and must "
            f"cover {needed:.0%}. The largest bare patch, {patch.area:.1f} m², is around "
            f"{place(members, np.array([x, y, 0.0]))}."
        )
        fix = f"Add rafters over it, at most {limits.widest_spacing * 1000:.0f} mm apart."
        height = members.top[floor[shapely.intersects(bare, outlines)]].max(initial=0)
        # The floor is not at fault: the roof is, where it stops.
        edge = roof[shapely.dwithin(bare, covers, SLACK)]
        patches = sorted(shapely.get_parts(bare), key=lambda part: -part.area)
        marks = (_outline(members, part, height) for part in patches if part.area > patch.area / 10)
        yield finding(members, edge, covered, needed, "share", message, fix, marks)


def _strips(structure: Structure, limits: Limits) -> Floats:
    """The corners of a rectangle along each rafter that lies within its cover."""
    members, rafters = structure.members, np.flatnonzero(structure.rafters)
    along = (members.grain * members.length[:, None] / 2)[rafters, None] * ALONG
    aside = members.across[rafters, None] * ASIDE * INSCRIBED * limits.rafter_cover
    return members.boxes.centres[rafters, None] + along + aside


def _outline(members: Members, patch: shapely.Polygon, height: float) -> Mark:
    ring = shapely.get_coordinates(patch.exterior.simplify(0.02))
    return mark(members, np.c_[ring, np.full(len(ring), height)], f"{patch.area:.1f} m² bare")


def _footprint(structure: Structure) -> tuple[Floats, Floats]:
    """The sills, beams, rims and joists, and their corners with each joist widened."""
    members, rows = structure.members, structure.rows
    sills = members.are(Role.SILL) & ~structure.window_sills
    floor = np.flatnonzero(sills | structure.beams | members.are(Role.RIM, Role.JOIST))
    widening = np.zeros((len(members), 2))
    main = rows.longest[structure.joists[rows.member[rows.longest]]]
    widening[rows.member[main]] = np.nan_to_num(rows.next_distance[main], posinf=0) * SIDES
    shifts = widening[floor, :, None, None] * members.across[floor, None, None]
    corners = members.boxes[floor].corners()[:, None] + shifts
    return floor, corners.reshape(-1, 16, 3)


def _outlines(corners: Floats) -> Floats:
    if not len(corners):
        return np.empty(0, object)
    return shapely.convex_hull(shapely.linestrings(corners[:, :, :2].round(5)))
