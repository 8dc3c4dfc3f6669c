"""Small changes to a house in the user's scene."""

from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.boxes import Boxes
from . import stage
from .current import add_boxes, home_of
from .export import is_default_cube, objects_of
from .layout.objects import TRIM
from .units import unit

if TYPE_CHECKING:
    from ..validation.frame.repairs.repair import Repair


def can_change(member: str) -> bool:
    found = bpy.context.scene.objects.get(member)
    return bool(found and found.type == "MESH" and not (found.library or found.data.library))


def apply(repair: "Repair", beside: list[str], task: str | None) -> list[str]:
    """Returns the names of the objects. New ones join the collection of the members `beside`."""
    stage.leave_edit_mode()
    count = len(repair.before)
    changes = _placing(repair.after[:count]) @ np.linalg.inv(_placing(repair.before))
    for member, change in zip(objects_of(repair.names[:count]), changes, strict=True):
        _transform(member, change)
    names = list(repair.names[:count])
    if count < len(repair.names):
        neighbour = next(filter(None, objects_of(beside)), None)
        home = (
            home_of(task)
            if task
            else neighbour.users_collection[0]
            if neighbour
            else bpy.context.collection
        )
        names += add_boxes(repair.names[count:], repair.after[count:], home, task)
    bpy.context.view_layer.update()
    return names


def outsiders(frame: Frame) -> list[Any]:
    """The user's visible, solid objects that lie wholly in or at the house, and are no members."""
    if not len(frame):
        return []
    own, boxes = set(objects_of(frame.names)), frame.boxes
    low, high = (boxes.centres - boxes.reach).min(axis=0), (boxes.centres + boxes.reach).max(axis=0)

    def is_in_it(each: Any) -> bool:
        corners = np.array([each.matrix_world @ Vector(c) for c in each.bound_box]) * unit()
        return min(each.dimensions) > 0 and bool(((corners > low - 1) & (corners < high + 1)).all())

    return [
        each
        for each in bpy.context.view_layer.objects
        if each not in own
        and each.type == "MESH"
        and not (each.get(stage.TAG) or each.get(TRIM))
        and each.visible_get()
        if each.display_type not in ("WIRE", "BOUNDS")
        and not is_default_cube(each)
        and is_in_it(each)
    ]


def move_into(home: Any, objects: list[Any]) -> None:
    for each in objects:
        if each.name not in home.objects:
            home.objects.link(each)
    bpy.context.view_layer.update()


def _placing(boxes: Boxes) -> Any:
    """For each box, the matrix that takes a cube of side 2 to it, in the scene's units."""
    matrices = np.tile(np.eye(4), (len(boxes), 1, 1))
    matrices[:, :3, :3] = (boxes.axes * boxes.half[:, :, None]).transpose(0, 2, 1) / unit()
    matrices[:, :3, 3] = boxes.centres / unit()
    return matrices


def _transform(member: Any, change: Any) -> None:
    """A resize goes into the mesh, since an object's own scale follows only its own axes."""
    world, wanted = member.matrix_world, Matrix(change.tolist())
    if np.allclose(change[:3, :3], np.eye(3), atol=1e-6) and not (member.children or member.parent):
        member.matrix_world = wanted @ world
        return
    if member.data.users > 1:
        member.data = member.data.copy()
    member.data.transform(world.inverted() @ wanted @ world)
    member.data.update()
