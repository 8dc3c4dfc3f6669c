"""Reads the members out of Blender: evaluated, in world space, one per piece of timber."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..base.errors import FrameError
from ..base.limits import MEMBERS
from ..validation.frame.frame import Frame, solid_frame
from ..validation.frame.roles import named_roles
from . import pieces, stage

# Empties count for the collections that they instance.
SOURCES = {"MESH", "CURVE", "EMPTY"}


def export_frame(
    objects: Iterable[Any], collection: str | None, warnings: Iterable[str] = ()
) -> Frame:
    """The members among `objects`, for the task whose collection has this name."""
    by_object = _read_pieces(_timber(list(objects), collection))
    names = [
        name if len(found) == 1 else f"{name}#{n}"
        for name, found in by_object.items()
        for n in range(1, len(found) + 1)
    ]
    boxes = pieces.box([piece for found in by_object.values() for piece in found])
    return solid_frame(names, boxes, warnings=tuple(warnings))


def object_name(member: str) -> str:
    """The object that a member came from: `Joists#3` from `Joists`, `Wing/Stud` from `Wing`."""
    candidates = (member, member.rpartition("#")[0], member.partition("/")[0])
    return next((name for name in candidates if name in bpy.data.objects), member)


def is_default_cube(candidate: Any) -> bool:
    return (
        candidate.name == "Cube"
        and stage.TAG not in candidate
        and np.allclose(candidate.matrix_world, np.eye(4))
        and np.allclose(candidate.dimensions, 2)
    )


def _timber(objects: list[Any], collection: str | None) -> list[Any]:
    bpy.context.view_layer.update()
    tools = _tools(objects)
    objects = [each for each in objects if each.type in SOURCES and each not in tools]
    inside = stage.in_task_collections(collection)
    if not any(each in inside and (each.type != "EMPTY" or each.is_instancer) for each in objects):
        return objects
    return [each for each in objects if each in inside or named_roles(each.name)]


def _tools(objects: list[Any]) -> set[Any]:
    """Boolean cutters and hidden prototypes. A visible plate that notches rafters is timber."""
    cutters, prototypes = set(), set()
    for each in objects:
        if each.instance_type == "COLLECTION" and each.instance_collection:
            prototypes |= set(each.instance_collection.all_objects)
        for modifier in (modifier for modifier in each.modifiers if modifier.type == "BOOLEAN"):
            cutters |= (
                set(modifier.collection.all_objects) if modifier.collection else {modifier.object}
            )
    cutters.discard(None)
    return (
        {each for each in objects if "cutter" in each.name.lower()}
        | {
            each
            for each in cutters
            if not named_roles(each.name) or each.hide_render or each.display_type == "WIRE"
        }
        | {each for each in cutters | prototypes if not each.visible_get()}
    )


def _read_pieces(objects: list[Any]) -> dict[str, list[pieces.Piece]]:
    found: dict[str, list[pieces.Piece]] = defaultdict(list)
    count, wanted = 0, set(objects)
    with _evaluated(objects) as depsgraph:
        for instance in depsgraph.object_instances:
            shown, owner = (
                instance.object,
                instance.parent if instance.is_instance else instance.object,
            )
            if owner.original not in wanted:
                continue
            if shown.type != "MESH" or (not instance.is_instance and _only_instances(shown)):
                continue
            if not len(shown.data.vertices) and (shown.modifiers or not named_roles(owner.name)):
                continue  # it only scatters instances, or is a leftover; an empty `Stud` is a fault
            name = owner.name
            if shown.name != name:
                name = f"{name}/{shown.name}"
            parts = pieces.split(*_world_mesh(shown.data, instance.matrix_world))
            found[name] += parts
            count += len(parts)
            MEMBERS.enforce(count, "The frame", FrameError)
    return dict(sorted(found.items()))


def _only_instances(candidate: Any) -> bool:
    """A mesh whose vertices or faces place copies of its child, or that child."""
    family = (candidate, candidate.parent)
    return any(each and each.instance_type in ("VERTS", "FACES") for each in family)


def _world_mesh(mesh: Any, matrix: Any) -> tuple[Any, Any]:
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", points.ravel())
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    world = np.array(matrix, float)
    with np.errstate(all="ignore"):  # `Frame` names the members that are not finite
        return points @ world[:3, :3].T + world[:3, 3], triangles.astype(int)


@contextmanager
def _evaluated(objects: list[Any]) -> Iterator[Any]:
    """A depsgraph that holds these objects, hidden or not."""
    if all(each.visible_get() and each.mode != "EDIT" for each in objects):
        yield bpy.context.evaluated_depsgraph_get()
        return
    for each in objects:
        if each.mode == "EDIT":
            each.update_from_editmode()
    hidden = [each for each in objects if each.hide_viewport]
    try:
        for each in hidden:
            each.hide_viewport = False
        with stage.scratch_scene(objects) as scene:
            layer = scene.view_layers[0]
            layer.update()
            yield layer.depsgraph
    finally:
        for each in hidden:
            each.hide_viewport = True
