"""Reads the rooms back from their objects, as a user has moved and edited them."""

from typing import Any

import bpy
import shapely

from ...validation.layout.geometry import SPECK, polygons
from ...validation.layout.plan import PlanError
from .. import stage
from ..units import unit
from .objects import LEVEL, SHIFT, TYPE, rooms

DECIMALS = 5  # Blender's floats hold no more of a metre, at a house's size


def room_data() -> list[dict[str, Any]]:
    """Returns the scene's rooms in our plan format."""
    stage.leave_edit_mode()
    graph = bpy.context.evaluated_depsgraph_get()
    return [
        {"id": id, "type": room.get(TYPE), "level": room.get(LEVEL, 0)}
        | {"polygon": _outline(id, room, graph)}
        for id, room in rooms().items()
    ]


def _outline(id: str, room: Any, graph: Any) -> list[tuple[float, float]]:
    """Returns a room's outline as seen from above."""
    if room.type != "MESH":
        raise PlanError(f"Room {id!r} is no longer a mesh. Convert it back, or delete it.")
    mesh = room.evaluated_get(graph).data if room.modifiers else room.data
    # A room that is disabled in the viewport keeps the world matrix that it last had.
    matrix, (dx, dy) = (
        room.matrix_world if room.parent else room.matrix_basis,
        room.get(SHIFT, (0, 0)),
    )
    matrix = room.matrix_world if room.constraints else matrix
    points = [matrix @ vertex.co * unit() for vertex in mesh.vertices]
    flat = [(round(p.x - dx, DECIMALS), round(p.y - dy, DECIMALS)) for p in points]
    faces = [[flat[n] for n in face.vertices] for face in mesh.polygons]
    if len(faces) <= 1:
        return faces[0] if faces else []
    parts = polygons(shapely.union_all([shapely.make_valid(shapely.Polygon(f)) for f in faces]))
    if len(parts) != 1 or any(shapely.Polygon(ring).area > SPECK for ring in parts[0].interiors):
        raise PlanError(f"Room {id!r} is not one piece without holes. Join its faces, or split it.")
    return [(x, y) for x, y, *_ in parts[0].exterior.coords]
