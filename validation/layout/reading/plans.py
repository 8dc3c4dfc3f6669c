"""Reads a plan from text or data, in any of its formats."""

import re
from contextlib import suppress
from typing import Any

import shapely

from ....base import limits
from ....base.errors import HousewrightError
from ....base.formats import require_readable
from ..plan import FORMAT_VERSION, Plan, PlanError, Point, Room
from ..room_types import named, squashed, type_of
from . import literals, values
from .rooms import (
    ADJOINING,
    OUTSIDE,
    Links,
    outlined_room,
    require_no_feet,
    require_valid_rooms,
    with_unique_ids,
)

SHAPE = 'an object with "rooms", each with an "id", a "type", and a "polygon" or a "rect"'
_POLYGONS = ("polygon", "vertices", "corners", "points")
_SHAPES = (*_POLYGONS, "rect", "x")
# What marks a block as the plan, the surest first.
_MARKS = (
    r"(?s)\A(?=.*rooms\W{0,2}:).*(polygon|rect)\W{0,2}:",
    r"(polygon|rect)\W{0,2}:",
    r"(rooms|nodes)\W{0,2}:",
)

SAME_WALL = 0.02  # m between the two records of one wall, whose ids are rounded to 0.01
OPENING = 0.1  # m that two open walls run together; less is a corner

Table = dict[str, Any]


def plan_in(text: str) -> Any:
    """The data of the last plan in the text, since drafts come before the answer."""
    limits.PLAN_SIZE.enforce(len(text) / limits.MEGABYTE, "The plan", PlanError)
    found = list(literals.blocks(text))
    for mark in _MARKS:
        if marked := [block for block in found if re.search(mark, block.text, re.IGNORECASE)]:
            whole = [block for block in marked if not literals.is_elided(block)] or marked
            try:
                return literals.parse(whole[-1])
            except HousewrightError as error:
                raise PlanError(str(error)) from None
    raise PlanError(f"It holds no plan. Give {SHAPE}, as JSON.")


def read_plan(data: Any) -> Plan:
    try:
        require_readable(data, FORMAT_VERSION, "plan")
        return _any_format(_unwrapped(data))
    except HousewrightError as error:
        raise PlanError(str(error)) from None


def _unwrapped(data: Any) -> dict[str, Any]:
    """Finds the plan's table. It may be a bare list of rooms, or under a key like `floor_plan`."""
    table = values.fields({"rooms": data} if isinstance(data, list) else data, "the plan")
    if "rooms" in table or "nodes" in table:
        return table
    if isinstance(floors := values.first(table, "levels", "floors", "storeys", "stories"), list):
        return table | _of_floors(floors, table)
    inner = [values.fields(each, "the plan") for each in table.values() if isinstance(each, dict)]
    if len(plans := [each for each in inner if "rooms" in each or "nodes" in each]) != 1:
        raise PlanError(f"It holds no plan. Give {SHAPE}.")
    require_readable({"format_version": plans[0].get("formatversion")}, FORMAT_VERSION, "plan")
    return table | plans[0]


def _of_floors(floors: list[Any], table: dict[str, Any]) -> dict[str, Any]:
    """Flattens `{"levels": [{"level": 0, "rooms": […], "doors": […]}, …]}`."""
    limits.PLAN_ROOMS.enforce(len(floors), "The list of levels")
    rooms, doors = [], _doors(table, "doors")
    for number, each in enumerate(floors):
        floor = values.fields(each, "a level")
        level = {"level": values.first(floor, *values.LEVEL_KEYS, default=number)}
        rooms += [level | room for room in _listed(floor, "rooms")]
        doors += _doors(floor, "doors")
    return {"rooms": rooms, "doors": doors}


def _listed(table: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """A list of rooms, or an object of them by id."""
    given = table.get(key)
    if isinstance(given, dict) and all(isinstance(room, dict) for room in given.values()):
        given = [{"id": id} | room for id, room in given.items()]
    listed = values.items(given, f'"{key}"')
    limits.PLAN_ROOMS.enforce(len(listed), "The plan")
    return [values.fields(room, f"room {n}") for n, room in enumerate(listed, 1)]


def _doors(table: dict[str, Any], key: str) -> list[Any]:
    doors = table.get(key) or []
    return list(doors) if isinstance(doors, list | tuple) else [doors]


def _any_format(table: dict[str, Any]) -> Plan:
    key = "rooms" if "rooms" in table else "nodes"
    rooms = _listed(table, key)
    if any("floorpolygon" in room for room in rooms):
        return procthor_plan(table, rooms)
    unit = values.first(table, "units", "unit")
    scale = values.unit_length(unit) if unit else None
    if key == "nodes" and not any("polygon" in room or "rect" in room for room in rooms):
        return graph_plan(table, rooms, scale or 1.0)
    return _our_plan(table, rooms, scale)


def _our_plan(table: dict[str, Any], listed: list[dict[str, Any]], scale: float | None) -> Plan:
    rooms = with_unique_ids(
        [_room(room, n, scale or 1.0) for n, room in enumerate(listed, 1) if not _is_outside(room)]
    )
    require_valid_rooms(rooms)
    if not scale:
        require_no_feet(rooms)
    links = Links(rooms)
    for key in ("doors", "openings"):
        for door in _doors(table, key):
            if ends := links.ends(door, "door"):
                said = values.fields(door, "a door").get("open") if isinstance(door, dict) else None
                links.add(ends, "door", key == "openings" or said in (True, "true"))
    return Plan(rooms, tuple(links.doors.values()), strays=links.strays)


def _is_outside(room: dict[str, Any]) -> bool:
    """Whether this entry is the outside, listed only so that a door can name it."""
    return str(room.get("id")).casefold() in OUTSIDE and room.keys().isdisjoint(_SHAPES)


def _room(room: dict[str, Any], number: int, scale: float) -> Room:
    id, kind, level = values.identity(room, number)
    polygon = values.first(room, *_POLYGONS)
    if "rect" in room and not polygon:
        corners = _rectangle(room["rect"], f"the rect of room {id!r}")
    elif polygon is not None:
        listed = values.items(polygon, f"the polygon of room {id!r}")
        limits.PLAN_CORNERS.enforce(len(listed), f"Room {id!r}")
        corners = [_corner(each, f"a corner of room {id!r}") for each in listed]
    elif "x" in room:
        corners = _rectangle(room, f"the rect of room {id!r}")
    else:
        raise PlanError(f'Room {id!r} has no shape. Give it a "polygon" or a "rect".')
    return outlined_room(id, kind, level, [(x * scale, y * scale) for x, y in corners])


def _corner(corner: Any, what: str) -> Point:
    both = corner
    if isinstance(corner, dict) and "z" not in (table := values.fields(corner, what)):
        both = [table.get("x"), table.get("y")]
    if not isinstance(both, list | tuple) or len(both) != 2:
        raise values.wrong(what, corner, "[x, y]")
    return values.number(both[0], f"the x of {what}"), values.number(both[1], f"the y of {what}")


def _rectangle(rect: Any, what: str) -> list[Point]:
    four = rect
    if isinstance(rect, dict):
        table = values.fields(rect, what)
        sizes = values.first(table, "width", "w"), values.first(table, "depth", "d", "height", "h")
        four = [table.get("x"), table.get("y"), *sizes]
    if not isinstance(four, list | tuple) or len(four) != 4:
        raise values.wrong(what, rect, "[x, y, width, depth]")
    x, y, width, depth = (values.number(each, f"a value in {what}") for each in four)
    if min(width, depth) < 0:
        raise values.wrong(what, rect, "a width and a depth above 0")
    right, top = round(x + width, 9), round(y + depth, 9)
    return [(x, y), (right, y), (right, top), (x, top)]


def graph_plan(table: dict[str, Any], nodes: list[dict[str, Any]], scale: float) -> Plan:
    rooms: list[Room] = []
    for number, node in enumerate(nodes, 1):
        rooms += _rooms(node, number, scale)
        limits.PLAN_ROOMS.enforce(len(rooms), "The plan")
    require_valid_rooms(rooms)
    links = Links(rooms)
    for edge in values.items(values.first(table, "edges", "links", default=[]), '"edges"'):
        if not (ends := links.ends(edge, "edge")):
            continue
        kind = values.fields(edge, "an edge").get("type") if isinstance(edge, dict) else None
        if kind is None or (isinstance(kind, str) and squashed(kind) in ADJOINING):
            one = links.room(ends[0]) or _of_type(ends[0], rooms, links.room(ends[1]))
            links.add((one, links.room(ends[1]) or _of_type(ends[1], rooms, one)), "edge")
        else:
            said = f"The edge between {ends[0]!r} and {ends[1]!r} is not of the type 'adjacent'."
            links.set_aside({"between": list(ends), "type": "other"}, said)
    pairs = frozenset(frozenset((door.room, door.to)) for door in links.doors.values() if door.to)
    return Plan(tuple(rooms), declared_pairs=pairs, strays=links.strays)


def _rooms(node: dict[str, Any], number: int, scale: float) -> list[Room]:
    id, kind, level = values.identity(node, number)
    area = (
        values.area(node["area"], f"the area of room {id!r}") * scale**2 if "area" in node else None
    )
    if area == 0:
        raise PlanError(f"Room {id!r} has no area. Give its area in m².")
    count = values.whole(node.get("count", 1), f"the count of room {id!r}")
    ids = [id if n == 1 else f"{id} ({n})" for n in range(1, count + 1)]
    return [Room(each, kind, level, declared_area=area) for each in ids]


def _of_type(end: str, rooms: list[Room], other: str | None) -> str:
    """Picks a room for an edge that names a type. Any will do, as the score asks for types."""
    alike = [room for room in rooms if type_of(room.type) == type_of(end) and room.id != other]
    best = min(alike, key=lambda room: (named(room.type) != named(end), room.id), default=None)
    return best.id if best else end


def procthor_plan(house: Table, listed: list[Table]) -> Plan:
    rooms = tuple(_procthor_room(room, number) for number, room in enumerate(listed, 1))
    require_valid_rooms(rooms)
    walls = [values.fields(wall, "a wall") for wall in _procthor_listed(house, "walls")]
    by_id = {wall["id"]: wall for wall in walls if isinstance(wall.get("id"), str)}
    links = Links(rooms)
    for door in _procthor_listed(house, "doors"):
        if ends := links.ends(door, "door"):
            ends = (ends[0], "outside") if ends[0] == ends[1] else ends
            links.add(ends, "door", near=_place(door, by_id))
    for pair in [*_procthor_listed(house, "openroompairs"), *_open_pairs(walls)]:
        if ends := links.ends(pair, "opening"):
            links.add(ends, "opening", is_open=True)
    return Plan(rooms, tuple(links.doors.values()), strays=links.strays)


def _procthor_listed(house: Table, key: str) -> list[Any]:
    found = values.items(house.get(key, []), f'"{key}"')
    limits.PLAN_CORNERS.enforce(len(found), f"The list of {key}")
    return found


def _procthor_room(room: Table, number: int) -> Room:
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
    """Finds the pairs of rooms that form one space: both record the wall between them as empty."""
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
    """Returns a door's position for the drawing, or None, which puts it mid-wall."""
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
