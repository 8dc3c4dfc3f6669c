"""Could anyone live in it?"""

from collections.abc import Iterator

import numpy as np
import shapely

from ..building.outlines import filled, grown, wider_than
from ..building.storeys import Level, storeys
from ..structure import Structure
from ..thresholds import Limits
from ..verdict import Finding
from .reporting import NOBODY, finding, largest, mark, outlined, place


def enclosure(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Each storey has a floor, walls all round, and room to stand and move."""
    members, house = structure.members, storeys(structure)
    if not (lowest := [level for level in house.floors if level.lowest]):
        message = "There is no floor: no row of level joists over 1.2 m wide and long."
        fix = f"Lay joists at most {limits.widest_spacing * 1000:.0f} mm apart on the sills."
        yield finding(members, NOBODY, 0, limits.room_area, "m²", message, fix)
        return
    upper = [
        [level]
        for level in house.floors
        if not level.lowest and (level.needs_walls or house.is_storey(level))
    ]
    # The lowest floors are judged together, so that a porch may lie a step down.
    for levels in (lowest, *upper):
        yield from list(_walls(structure, levels)) or _room(structure, levels)
    bare = house.walled - shapely.union_all([level.floor for level in lowest])
    # An upper storey may reach out over open ground, on its own joists.
    bare -= house.floored - shapely.union_all([level.walled for level in lowest])
    bare = wider_than(bare, limits.max_gap)
    if bare.area > (1 - limits.min_floored) * house.walled.area:
        share, height = 1 - bare.area / house.walled.area, lowest[0].height
        message = (
            f"Joists cover {share:.0%} of the area within the walls, and must cover "
            f"{limits.min_floored:.0%}. The largest hole is {largest(members, bare, height)}."
        )
        marks = outlined(members, bare, height, "with no floor")
        fix = "Lay joists from wall to wall."
        yield finding(members, NOBODY, share, limits.min_floored, "share", message, fix, marks)


def _walls(structure: Structure, levels: list[Level]) -> Iterator[Finding]:
    members, limits, height = structure.members, structure.limits, levels[0].height
    # An upper floor may run on past its walls, into the attic of a lean-to or wing.
    roof = storeys(structure).roof
    floors = [level.floor & roof if level.lowest else level.high for level in levels]
    outdoors = shapely.union_all(shapely.difference(floors, [level.walled for level in levels]))
    indoors = sum(level.indoors.area for level in levels)
    share = indoors / max(indoors + outdoors.area, 1e-9)
    fix = (
        f"Close every side with studs over {limits.headroom} m tall, at most "
        f"{limits.widest_spacing * 1000:.0f} mm apart, and a header over each opening."
    )
    if share < limits.min_walled and not outdoors.is_empty:
        message = (
            f"Walls enclose {share:.0%} of the floor at z = {height:.2f} m, and must enclose "
            f"{limits.min_walled:.0%}. Open to the weather: {largest(members, outdoors, height)}."
        )
        marks = outlined(members, outdoors, height, "not walled")
        yield finding(members, NOBODY, share, limits.min_walled, "share", message, fix, marks)
        return
    outlines = [shapely.boundary(filled(level.walled)) for level in levels if level.walled]
    walls = [level.walls for level in levels if level.walled]
    studded = shapely.length(shapely.intersection(outlines, walls)).sum()
    if outlines and (share := studded / shapely.length(outlines).sum()) < limits.min_studded:
        message = (
            f"The outer walls of the floor at z = {height:.2f} m are {1 - share:.0%} openings; "
            f"{1 - limits.min_studded:.0%} is allowed."
        )
        yield finding(members, NOBODY, share, limits.min_studded, "share", message, fix)
        return
    # The studs were grown to close their wall, which took as much from each opening.
    for opening in shapely.get_parts(shapely.line_merge(shapely.difference(outlines, walls))):
        if (width := opening.length + limits.max_gap) > limits.widest_opening:
            points = np.c_[line := shapely.get_coordinates(opening), np.full(len(line), height)]
            message = (
                f"The outer wall is open for {width:.1f} m, from {place(members, points[0])} to "
                f"{place(members, points[-1])}; {limits.widest_opening:g} m is allowed."
            )
            shown = [mark(members, points[[0, -1]], f"{width:.1f} m open")]
            yield finding(members, NOBODY, width, limits.widest_opening, "m", message, fix, shown)


def _room(structure: Structure, levels: list[Level]) -> Iterator[Finding]:
    members, limits, height = structure.members, structure.limits, levels[0].height
    indoors = shapely.union_all([level.indoors for level in levels])
    room = shapely.union_all([storeys(structure).room(level) for level in levels])
    needed = max(limits.min_room * indoors.area, limits.room_area * levels[0].lowest)
    if room.area < needed:
        inside = shapely.intersects_xy(
            grown(indoors, -limits.max_gap) - room, *members.boxes.centres[:, :2].T
        )
        in_the_way = (members.bottom < height + limits.room_height) & (members.top > height + 1)
        message = (
            f"The floor at z = {height:.2f} m has {room.area:.1f} m² of clear space that is "
            f"{limits.room_height} m high and {limits.room_width} m wide each way; it needs "
            f"{needed:.1f} m²."
        )
        fix = "Build at full size, in metres, and carry loads on beams, not on a thicket of posts."
        blamed, marks = (
            np.flatnonzero(inside & in_the_way),
            outlined(members, indoors - room, height, "cramped"),
        )
        yield finding(members, blamed, room.area, needed, "m²", message, fix, marks)
