"""A floor plan, whichever format it came in. Lengths are metres."""

import json
from dataclasses import dataclass
from typing import Any

from shapely import Polygon

from ...base.errors import HousewrightError

FORMAT_VERSION = 1

Point = tuple[float, float]


class PlanError(HousewrightError):
    """The plan cannot be scored."""


@dataclass(frozen=True)
class Room:
    id: str
    type: str  # as it was written
    level: int = 0
    corners: tuple[Point, ...] = ()  # none in a graph
    shape: Polygon = Polygon()  # noqa: RUF009 (it is immutable)
    declared_area: float | None = None  # only in a graph
    namesake: str | None = None  # the id that it was given, where another room has that too


@dataclass(frozen=True)
class Door:
    room: str
    to: str | None  # None is the outside
    is_open: bool = False  # no wall at all, as in an open plan
    near: Point | None = None  # where to draw it, if the plan says


@dataclass(frozen=True)
class Stray:
    """A door or an edge that joins no two rooms."""

    rooms: tuple[str, ...]
    fault: str
    written: Any  # kept in the plan's JSON, so that reading that finds the fault again


@dataclass(frozen=True)
class Plan:
    rooms: tuple[Room, ...]
    doors: tuple[Door, ...] = ()
    declared_pairs: frozenset[frozenset[str]] | None = None  # a graph's edges
    strays: tuple[Stray, ...] = ()

    @property
    def is_graph(self) -> bool:
        return self.declared_pairs is not None

    def to_json(self) -> dict[str, Any]:
        strays = [stray.written for stray in self.strays]
        if self.declared_pairs is not None:
            nodes = [
                {"id": room.id, "type": room.type, "level": room.level, "area": room.declared_area}
                for room in self.rooms
            ]
            edges = [{"from": a, "to": b} for a, b in sorted(map(sorted, self.declared_pairs))]
            return {"format_version": FORMAT_VERSION, "nodes": nodes, "edges": edges + strays}
        rooms = [
            {"id": room.id, "type": room.type, "level": room.level}
            | {"polygon": [list(corner) for corner in room.corners]}
            for room in self.rooms
        ]
        doors = [
            {"between": [door.room, door.to or "outside"]}
            | ({"open": True} if door.is_open else {})
            for door in self.doors
        ] + strays
        return {"format_version": FORMAT_VERSION, "units": "m", "rooms": rooms, "doors": doors}

    def to_text(self) -> str:
        """Formats the plan as JSON with one room or door a line, to be edited by hand."""

        def text(value: Any) -> str:
            if not (isinstance(value, list) and value):
                return json.dumps(value)
            return (
                "[\n"
                + ",\n".join(f"    {json.dumps(v, ensure_ascii=False)}" for v in value)
                + "\n  ]"
            )

        lines = (f'  "{key}": {text(value)}' for key, value in self.to_json().items())
        return "{\n" + ",\n".join(lines) + "\n}\n"
