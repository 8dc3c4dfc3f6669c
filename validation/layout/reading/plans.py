"""Reads a plan from text or data, in any of its formats."""

import re
from typing import Any

from ....base import limits
from ....base.errors import HousewrightError
from ....base.formats import require_readable
from ..plan import FORMAT_VERSION, Plan, PlanError, Point, Room
from . import literals, values
from .graphs import graph_plan
from .links import OUTSIDE, Links
from .outlines import outlined_room, require_no_feet, require_sense, told_apart
from .procthor import procthor_plan

SHAPE = 'an object with "rooms", each with an "id", a "type", and a "polygon" or a "rect"'
_POLYGONS = ("polygon", "vertices", "corners", "points")
_SHAPES = (*_POLYGONS, "rect", "x")
# What marks a block as the plan, the surest first.
_MARKS = (
    r"(?s)\A(?=.*rooms\W{0,2}:).*(polygon|rect)\W{0,2}:",
    r"(polygon|rect)\W{0,2}:",
    r"(rooms|nodes)\W{0,2}:",
)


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
    """A bare list of rooms reads too, and a plan under one key, as in `{"floor_plan": …}`."""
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
    """From `{"levels": [{"level": 0, "rooms": […], "doors": […]}, …]}`."""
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
    rooms = told_apart(
        [_room(room, n, scale or 1.0) for n, room in enumerate(listed, 1) if not _is_outside(room)]
    )
    require_sense(rooms)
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
    """Listed only so that a door can name it."""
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
