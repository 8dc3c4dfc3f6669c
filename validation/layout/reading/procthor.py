"""A ProcTHOR or Holodeck house. Its floor lies in x and z, in metres."""

from contextlib import suppress
from typing import Any

import shapely

from ....base import limits
from ....base.errors import HousewrightError
from ..plan import Plan, Point, Room
from . import values
from .links import Links
from .outlines import outlined_room, require_sense

SAME_WALL = 0.02  # m between the two records of one wall, whose ids are rounded to 0.01
OPENING = 0.1  # m that two open walls run together; less is a corner

Table = dict[str, Any]


def procthor_plan(house: Table, listed: list[Table]) -> Plan:
    rooms = tuple(_room(room, number) for number, room in enumerate(listed, 1))
    require_sense(rooms)
    walls = [values.fields(wall, "a wall") for wall in _listed(house, "walls")]
    by_id = {wall["id"]: wall for wall in walls if isinstance(wall.get("id"), str)}
    links = Links(rooms)
    for door in _listed(house, "doors"):
        if ends := links.ends(door, "door"):
            ends = (ends[0], "outside") if ends[0] == ends[1] else ends
            links.add(ends, "door", near=_place(door, by_id))
    for pair in [*_listed(house, "openroompairs"), *_open_pairs(walls)]:
        if ends := links.ends(pair, "opening"):
            links.add(ends, "opening", is_open=True)
    return Plan(rooms, tuple(links.doors.values()), strays=links.strays)


def _listed(house: Table, key: str) -> list[Any]:
    found = values.items(house.get(key, []), f'"{key}"')
    limits.PLAN_CORNERS.enforce(len(found), f"The list of {key}")
    return found


def _room(room: Table, number: int) -> Room:
    id, kind, level = values.identity(room, number)
    return outlined_room(id, kind, level, _on_floor(room.get("floorpolygon"), f"room {id!r}"))


def _on_floor(polygon: Any, owner: str) -> list[Point]:
    what = f"a corner of {owner}"
    points = [
        values.fields(each, what) for each in values.items(polygon, f"the polygon of {owner}")
    ]
    return [
        (
            values.number(p.get("x"), f"the x of {what}"),
            values.number(p.get("z"), f"the z of {what}"),
        )
        for p in points
    ]


def _open_pairs(walls: list[Table]) -> list[tuple[str, str]]:
    """Each room has its own record of a wall. Where both are empty, the rooms are one space."""
    empty = [wall for wall in walls if wall.get("empty") in (True, "true") and "roomid" in wall]
    limits.PLAN_ROOMS.enforce(len(empty) / 4, "The list of open walls")
    rooms = [values.name(wall["roomid"], "the room of a wall") for wall in empty]
    lines = [shapely.MultiPoint(_on_floor(w.get("polygon"), "a wall")).convex_hull for w in empty]
    strips = [line.buffer(SAME_WALL) for line in lines]
    near = shapely.STRtree(lines).query(strips).T.tolist() if lines else []
    return sorted(
        {
            (rooms[one], rooms[other])
            for one, other in near
            if rooms[one] < rooms[other] and strips[one].intersection(lines[other]).length > OPENING
        }
    )


def _place(door: Any, walls: dict[str, Table]) -> Point | None:
    """Only the drawing uses it, so a door that does not say plainly goes mid-wall."""
    with suppress(HousewrightError, LookupError, TypeError, ValueError):
        table = values.fields(door, "a door")
        if "doorsegment" in table:  # Holodeck's
            xs, zs = zip(*table["doorsegment"], strict=True)
            return values.number(sum(xs) / len(xs), "x"), values.number(sum(zs) / len(zs), "z")
        start, end = _on_floor(table["holepolygon"], "a door")
        left, right, *_ = _on_floor(walls[table["wall0"]]["polygon"], "a wall")
        middle = shapely.LineString([left, right]).interpolate((start[0] + end[0]) / 2)
        return middle.x, middle.y
    return None
