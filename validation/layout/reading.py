"""Reads a plan from text or data, in any of its formats."""

import re
from typing import Any

from ...base import limits
from ...base.errors import HousewrightError
from ...base.formats import require_readable
from . import literals, values
from .graphs import graph_plan
from .links import Links
from .outlines import METRES, outlined_room, require_no_feet, require_sense
from .plan import FORMAT_VERSION, Plan, PlanError, Point, Room
from .procthor import procthor_plan

SHAPE = 'an object with "rooms", each with an "id", a "type", and a "polygon" or a "rect"'
_UNITS = {"metre": "m", "meter": "m", "centimetre": "cm", "centimeter": "cm", "feet": "ft"}
_UNITS |= {"millimetre": "mm", "millimeter": "mm", "foot": "ft", "inch": "in", "inche": "in"}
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
            try:
                return literals.parse(marked[-1])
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
    inner = [values.fields(each, "the plan") for each in table.values() if isinstance(each, dict)]
    for candidates in ([table], inner):
        plans = [each for each in candidates if "rooms" in each or "nodes" in each]
        if len(plans) == 1:
            return plans[0]
    raise PlanError(f"It holds no plan. Give {SHAPE}.")


def _any_format(table: dict[str, Any]) -> Plan:
    key = "rooms" if "rooms" in table else "nodes"
    listed = values.items(table[key], f'"{key}"')
    limits.PLAN_ROOMS.enforce(len(listed), "The plan")
    rooms = [values.fields(room, f"room {n}") for n, room in enumerate(listed, 1)]
    if any("floorpolygon" in room for room in rooms):
        return procthor_plan(table, rooms)
    if key == "nodes" and not any("polygon" in room or "rect" in room for room in rooms):
        return graph_plan(table, rooms)
    return _our_plan(table, rooms)


def _our_plan(table: dict[str, Any], listed: list[dict[str, Any]]) -> Plan:
    unit = values.first(table, "units", "unit")
    scale = _metres_in(unit) if unit else 1.0
    rooms = tuple(_room(room, n, scale) for n, room in enumerate(listed, 1))
    require_sense(rooms)
    if not unit:
        require_no_feet(rooms)
    links = Links(rooms)
    for key in ("doors", "openings"):
        for door in values.items(table.get(key, []), f'"{key}"'):
            if ends := links.ends(door, "door"):
                said = values.fields(door, "a door").get("open") if isinstance(door, dict) else None
                links.add(ends, "door", key == "openings" or said in (True, "true"))
    return Plan(rooms, tuple(links.doors.values()), unread_links=tuple(links.unread))


def _metres_in(unit: Any) -> float:
    name = values.name(unit, '"units"').lower().removesuffix("s")
    if (scale := METRES.get(_UNITS.get(name, name))) is None:
        raise values.wrong('"units"', unit, f"one of {', '.join(METRES)}")
    return scale


def _room(room: dict[str, Any], number: int, scale: float) -> Room:
    id, kind, level = values.identity(room, number)
    if "polygon" in room:
        listed = values.items(room["polygon"], f"the polygon of room {id!r}")
        limits.PLAN_CORNERS.enforce(len(listed), f"Room {id!r}")
        corners = [_corner(each, f"a corner of room {id!r}") for each in listed]
    elif "rect" in room:
        corners = _rectangle(room["rect"], f"the rect of room {id!r}")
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
