"""A plan with no geometry: rooms with their areas, and edges between those that adjoin."""

from typing import Any

from ....base import limits
from ..plan import Plan, PlanError, Room
from ..room_types import named, squashed, type_of
from . import values
from .links import ADJOINING, Links
from .outlines import require_sense


def graph_plan(table: dict[str, Any], nodes: list[dict[str, Any]], scale: float) -> Plan:
    rooms: list[Room] = []
    for number, node in enumerate(nodes, 1):
        rooms += _rooms(node, number, scale)
        limits.PLAN_ROOMS.enforce(len(rooms), "The plan")
    require_sense(rooms)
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
    """An edge may name a type. Any room of it will do, as the score asks for types."""
    alike = [room for room in rooms if type_of(room.type) == type_of(end) and room.id != other]
    best = min(alike, key=lambda room: (named(room.type) != named(end), room.id), default=None)
    return best.id if best else end
