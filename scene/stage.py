"""The scene that a script works in, and the .blend file that carries a house between scenes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

# On every object and collection that a task's scripts made; its value is the task's collection.
TAG = "housewright_task"
# The tool settings that change what an operator builds.
FACTORY_TOOLS = {
    "transform_pivot_point": "MEDIAN_POINT",
    "use_keyframe_insert_auto": False,
    "use_mesh_automerge": False,
    "use_transform_data_origin": False,
    "use_transform_pivot_point_align": False,
    "use_transform_skip_children": False,
}


def clear() -> None:
    """Empties Blender. In the user's own, only ever between an undo step and its undo."""
    leave_edit_mode()
    data, scene = bpy.data, bpy.context.scene
    data.batch_remove([*data.objects, *data.collections, *data.meshes, *data.materials])
    scene.cursor.location = scene.cursor.rotation_euler = (0, 0, 0)
    scene.unit_settings.scale_length = 1
    for name, value in FACTORY_TOOLS.items():
        setattr(scene.tool_settings, name, value)
    # Scripts expect the start-up file's world.
    scene.world = data.worlds.get("World") or data.worlds.new("World")
    scene.world.use_nodes = True


def leave_edit_mode() -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def task_collections(name: str | None) -> list[Any]:
    """The collections called `name` or `name.001`; with no name, those of any task."""

    def is_named(collection: Any) -> bool:
        wanted = name or collection.get(TAG)
        return isinstance(wanted, str) and bool(
            re.fullmatch(rf"{re.escape(wanted)}(\.\d{{3,}})?", collection.name)
        )

    return [collection for collection in bpy.data.collections if is_named(collection)]


def link_task_collections(name: str | None) -> None:
    """Scripts often fill their collection and forget to put it in the scene."""
    root = bpy.context.scene.collection
    for collection in task_collections(name):
        if collection not in root.children_recursive:
            root.children.link(collection)


def tag_everything(name: str) -> None:
    for made in (*bpy.data.objects, *bpy.data.collections, *bpy.data.meshes, *bpy.data.materials):
        made[TAG] = name


def remove_untagged() -> None:
    """A saved house drags along what the user put in its collections, or made it depend on."""
    bpy.data.batch_remove(
        [each for each in (*bpy.data.objects, *bpy.data.collections) if TAG not in each]
    )


@contextmanager
def scratch_scene(objects: Iterable[Any], collections: Iterable[Any] = ()) -> Iterator[Any]:
    scene = bpy.data.scenes.new("Housewright")
    try:
        scene.frame_current = bpy.context.scene.frame_current
        for collection in collections:
            scene.collection.children.link(collection)
        for member in objects:
            scene.collection.objects.link(member)
        yield scene
    finally:
        bpy.data.scenes.remove(scene)


def save_house(path: Path, objects: Iterable[Any], collections: Iterable[Any]) -> None:
    """Writes a .blend with one scene of just these, and leaves the open file as it is."""
    with scratch_scene(objects, collections) as scene:
        scene.view_layers[0].update()  # writing a layer that is out of date crashes Blender
        bpy.data.libraries.write(str(path), {scene})


def load_house(path: Path) -> None:
    """Adds what `save_house` wrote to the current scene."""
    libraries = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(path)) as (stored, loaded):
        loaded.scenes = stored.scenes[:1]
    house, root = loaded.scenes[0], bpy.context.scene.collection
    for collection in house.collection.children:
        root.children.link(collection)
    for member in house.collection.objects:
        root.objects.link(member)
    bpy.data.batch_remove([house, *(set(bpy.data.libraries) - libraries)])
    bpy.context.view_layer.update()
