"""Makes a plan's objects: a floor for each room, with its walls, doors and label as children."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import shapely
from mathutils import Color, Euler, Matrix, Vector
from mathutils.geometry import tessellate_polygon
from shapely.geometry.base import BaseGeometry
from shapely.geometry.polygon import orient

from ...drawing import floor_plan
from ...validation.layout.geometry import polygons
from ...validation.layout.room_types import OUTDOOR
from ...validation.layout.survey import Survey
from .. import stage
from ..units import unit
from . import objects
from .objects import LEVEL, ROOM, SHIFT, TRIM, TYPE

WALL, RAIL = 0.7, 0.25  # m high: cut off low, as in a section, so that floors can be seen
LETTER, SMALLEST_LETTER = 0.5, 0.15  # m
FLOOR, INK = 0.005, 0.08  # m up: from afar, what lies closer below would show through
TILT = 0.5  # radians from straight above, so that the labels read
SENSOR = 72.0  # mm, of a viewport's longer side
LANDSCAPE = 100.0  # m across
COLOURS = {"wall": "#fbfaf7", "ink": "#14181c", "door": "#6b4420"}


def replace_rooms(survey: Survey) -> None:
    """Replaces the plan's rooms. The levels stand in a row, clear of the user's objects."""
    stage.leave_edit_mode()
    objects.remove(objects.tagged(ROOM) + objects.tagged(TRIM))
    if survey.plan.is_graph or not survey.rooms:
        return
    shifts, start = floor_plan.level_shifts(survey), _first_free_x(*floor_plan.extent(survey))
    for id, room in survey.rooms.items():
        middle, (dx, dy) = room.shape.centroid, shifts[room.level]
        ring = room.corners if shapely.LinearRing(room.corners).is_ccw else room.corners[::-1]
        corners = [Vector((x - middle.x, y - middle.y, 0)) / unit() for x, y in ring]
        made = _object(
            id, _mesh(id, corners, [range(len(corners))]), floor_plan.colour_of(survey.types[id])
        )
        made.location = Vector((middle.x + dx + start, middle.y + dy, FLOOR)) / unit()
        made[ROOM], made[TYPE], made[LEVEL], made[SHIFT] = (
            id,
            room.type,
            room.level,
            (dx + start, dy),
        )
    objects.reveal()
    bpy.context.view_layer.update()


def redraw_trim(survey: Survey) -> None:
    objects.remove(objects.tagged(TRIM))
    doorways, rooms = floor_plan.doorways(survey), objects.rooms()
    for id, room in survey.rooms.items():
        floor, kind = rooms[id], survey.types[id]
        if floor.data.materials[:1] and floor.data.materials[0] and TRIM in floor.data.materials[0]:
            floor.data.materials[0] = _material(floor_plan.colour_of(kind))
        walls = floor_plan.walls_of(survey, id, doorways)
        _attach(
            floor, _prism(f"{id} walls", walls, RAIL if kind in OUTDOOR else WALL, floor), "wall"
        )
        swings = [shapely.LineString(d.swing) for d in doorways if d.room == id and d.swing]
        if swings:
            lines = shapely.union_all(shapely.buffer(swings, 0.015, quad_segs=1))
            _attach(floor, _prism(f"{id} doors", lines, INK, floor), "door")
        spot, width, depth = floor_plan.label_spot(survey, id)
        text = [*floor_plan.name_lines(room), f"{survey.area(id):.1f} m²"]
        size, is_turned = floor_plan.lettering(text, width, depth, LETTER)
        label = bpy.data.curves.new(f"{id} label", "FONT")
        label.body, label.size = "\n".join(text), max(size, SMALLEST_LETTER) / unit()
        label.align_x = label.align_y = "CENTER"
        made = _attach(floor, label, "ink")
        made.location = _placed(spot, INK, floor)
        made.rotation_euler.z = math.pi / 2 * is_turned


def look_at_plan() -> None:
    if (screen := bpy.context.screen) and (rooms := objects.tagged(ROOM)):
        low, high = _bounds(rooms)
        for area in (each for each in screen.areas if each.type == "VIEW_3D"):
            view = area.spaces.active.region_3d
            # The share that the sidebar covers, and the width that leaves the plan clear of it.
            covered = min(sum(r.width for r in area.regions if r.type == "UI") / area.width, 0.5)
            width = (1.1 * (high - low).length + 1) / (1 - covered)
            view.view_rotation = Euler((TILT, 0, 0)).to_quaternion()
            view.view_location = (low + high) / 2 + Vector((width * covered / 2, 0, 0))
            view.view_distance = (
                width
                * area.spaces.active.lens
                / SENSOR
                * max(area.height / area.width, (area.width / area.height) ** 0.5)
            )


def _first_free_x(width: float, depth: float) -> float:
    """Returns the first x at which a plan of this size clears the user's meshes, terrain aside."""
    meshes = (
        each for each in bpy.context.scene.objects if each.type == "MESH" and each.visible_get()
    )
    start = 0.0
    boxes = ([end * unit() for end in _bounds([each])] for each in meshes)
    for low, high in sorted(boxes, key=lambda box: box[0].x):
        is_in_the_way = low.x < start + width and high.x > start and low.y < depth and high.y > 0
        if is_in_the_way and (high - low).length < LANDSCAPE:
            start = math.ceil(high.x) + floor_plan.GAP
    return start


def _bounds(things: Sequence[Any]) -> tuple[Any, Any]:
    corners = [each.matrix_world @ Vector(corner) for each in things for corner in each.bound_box]
    low, high = (Vector([end(axis) for axis in zip(*corners, strict=True)]) for end in (min, max))
    return low, high


def _placed(point: Sequence[float], height: float, floor: Any) -> tuple[float, float, float]:
    dx, dy = floor.get(SHIFT, (0, 0))
    x, y, z = (metres / unit() for metres in (point[0] + dx, point[1] + dy, height))
    return x, y, floor.matrix_world.translation.z + z


def _prism(name: str, shape: BaseGeometry, height: float, floor: Any) -> Any:
    points: list[Any] = []
    faces: list[Sequence[int]] = []
    for polygon in map(orient, polygons(shape)):
        rings = [list(ring.coords[:-1]) for ring in (polygon.exterior, *polygon.interiors)]
        tops = [[_placed(point, height, floor) for point in ring] for ring in rings]
        first, count = len(points), sum(map(len, rings))
        faces += [[first + n for n in triangle] for triangle in tessellate_polygon(tops)]
        for ring in tops:
            at = range(len(points), len(points) + len(ring))
            faces += [(at[n], at[n - 1], at[n - 1] + count, at[n] + count) for n in range(len(at))]
            points += ring
        points += [_placed(point, 0, floor) for ring in rings for point in ring]
    return _mesh(name, points, faces)


def _mesh(name: str, points: Sequence[Any], faces: Sequence[Any]) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], [list(face) for face in faces])
    return mesh


def _object(name: str, data: Any, colour: str) -> Any:
    data.materials.append(_material(colour))
    made = bpy.data.objects.new(name, data)
    objects.home().objects.link(made)
    return made


def _attach(floor: Any, data: Any, colour: str) -> Any:
    """Makes an unselectable child of the floor, so that a click on it selects the floor."""
    made = _object(data.name, data, COLOURS[colour])
    made.parent, made.matrix_parent_inverse = floor, floor.matrix_world.inverted(Matrix())
    made[TRIM], made.hide_select = True, True
    if made.type == "MESH":  # Blender draws a dashed line from a child's origin to its parent's
        made.location = floor.matrix_world.translation
        data.transform(Matrix.Translation(-made.location))
    return made


def _material(colour: str) -> Any:
    if found := next((each for each in bpy.data.materials if each.get(TRIM) == colour), None):
        return found
    material = bpy.data.materials.new(f"Floor Plan {colour}")
    shade = Color([byte / 255 for byte in bytes.fromhex(colour[1:])]).from_srgb_to_scene_linear()
    material[TRIM], material.diffuse_color, material.roughness = colour, (*shade, 1), 1
    return material
