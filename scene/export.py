"""Reads the members out of Blender: evaluated, in world space, one per piece of timber."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..validation.frame.frame import Frame, solid_frame
from ..validation.frame.keywords import named_roles
from . import stage
from .meshes import read_boxes

# Empties count for the collections that they instance.
SOURCES = {"MESH", "CURVE", "EMPTY"}
INSTANCING = {"NODES", "PARTICLE_SYSTEM"}


def export_frame(
    objects: Iterable[Any], collection: str | None, warnings: Iterable[str] = ()
) -> Frame:
    """The members among `objects`, for the task whose collection has this name."""
    owners, boxes, notches = read_boxes(_timber(list(objects), collection))
    order = sorted(range(len(owners)), key=owners.__getitem__)
    names = [
        name if count == 1 else f"{name}#{n + 1}"
        for name, count in Counter(owners[i] for i in order).items()
        for n in range(count)
    ]
    cut = {name: notches[i] for name, i in zip(names, order, strict=True) if i in notches}
    return solid_frame(names, boxes[np.array(order, int)], warnings=tuple(warnings), notches=cut)


def objects_of(members: Iterable[str]) -> list[Any]:
    """Where each came from, or None: `Joists#3` from `Joists`, `Wing/Stud` from `Wing`."""
    find = dict(bpy.context.scene.objects.items()).get  # Blender's own look-up goes through all
    return [
        find(name) or find(name.rpartition("#")[0]) or find(name.partition("/")[0])
        for name in members
    ]


def is_default_cube(candidate: Any) -> bool:
    return (
        candidate.name == "Cube"
        and stage.TAG not in candidate
        and np.allclose(candidate.matrix_world, np.eye(4))
        and np.allclose(candidate.dimensions, 2)
    )


def _timber(objects: list[Any], collection: str | None) -> list[Any]:
    tools = _tools(objects)
    objects = [each for each in objects if each.type in SOURCES and each not in tools]
    inside = stage.in_task_collections(collection)
    if not any(each in inside and (each.type != "EMPTY" or each.is_instancer) for each in objects):
        return objects
    return [each for each in objects if each in inside or named_roles(each.name)]


def _tools(objects: list[Any]) -> set[Any]:
    """Boolean cutters and hidden prototypes. A visible plate that notches rafters is timber."""
    cutters: set[Any] = set()
    prototypes: set[Any] = set()
    for each in objects:
        if each.instance_type == "COLLECTION" and each.instance_collection:
            prototypes |= set(each.instance_collection.all_objects)
        for modifier in each.modifiers.values():
            if modifier.type == "BOOLEAN":
                home = modifier.collection
                cutters.update(home.all_objects if home else [modifier.object])
    cutters.discard(None)
    if any(kind.type in INSTANCING for each in objects for kind in each.modifiers.values()):
        prototypes |= _instanced()
    if cutters or prototypes:
        bpy.context.view_layer.update()  # for what is visible
    return (
        {each for each in objects if "cutter" in each.name.lower()}
        | {
            each
            for each in cutters
            if not named_roles(each.name) or each.hide_render or each.display_type == "WIRE"
        }
        | {each for each in cutters | prototypes if each.hide_render or not each.visible_get()}
    )


def _instanced() -> set[Any]:
    """What geometry nodes or particles refer to, by itself or by its collection."""
    found: set[Any] = set()
    for used, users in bpy.data.user_map(key_types={"OBJECT", "COLLECTION"}).items():
        if any(_instances(user, used) for user in users):
            found.update(getattr(used, "all_objects", [used]))
    return found


def _instances(user: Any, used: Any) -> bool:
    if isinstance(user, bpy.types.Object):  # by an input of its modifier
        return user.parent != used and any(each.type == "NODES" for each in user.modifiers)
    return isinstance(user, bpy.types.NodeTree | bpy.types.ParticleSettings)
