"""The scene that a script works in, and the .blend file that carries a house between scenes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import bpy

from .units import rescale, unit

# On all that a task's scripts made; its value is the name of the task's collection.
TAG = "housewright_task"
START_UP = "housewright_start_up"
# On a house in the user's scene: the unit that its scripts count in, unless it is the metre.
SCRIPTS_UNIT = "housewright_unit"
KINDS = (
    "objects",
    "collections",
    "meshes",
    "materials",
    "curves",
    "cameras",
    "lights",
    "node_groups",
    "worlds",
)
USE_FILES = {
    *("CLOTH", "DYNAMIC_PAINT", "FLUID", "OCEAN", "PARTICLE_SYSTEM", "SOFT_BODY"),
    *("MESH_CACHE", "MESH_SEQUENCE_CACHE"),
}
_OPERATORS: Any = bpy.ops  # while a script runs, `bpy.ops` is a stand-in


def all_data() -> list[Any]:
    """The data of the kinds that scripts make."""
    return [each for kind in KINDS for each in getattr(bpy.data, kind)]


def set_up(base: Path | None = None) -> None:
    """Empties Blender and switches to a new scene, or to the one in `base`.

    In the user's own Blender, only ever between an undo step and its undo.
    """
    leave_edit_mode()
    bpy.data.batch_remove(all_data())
    _switch_to(_append_scene(base) if base else bpy.data.scenes.new("Scene"))
    scene = bpy.context.scene
    scene.name = "Scene"
    if scripts_unit := scene.pop(SCRIPTS_UNIT, None):
        rescale(bpy.data.objects, unit() / scripts_unit)
        scene.unit_settings.system, scene.unit_settings.scale_length = "METRIC", scripts_unit
    bpy.context.view_layer.update()
    # A house from the user's scene drags along what they put in its collections or tied it to.
    remove({each for each in (*bpy.data.objects, *bpy.data.collections) if TAG not in each})
    if not scene.world:
        scene.world = bpy.data.worlds.new("World")
        if not scene.world.node_tree:  # from Blender 5, it comes with one
            scene.world.use_nodes = True


def reset_to_blank_scene() -> None:
    """Leaves one blank scene, and so no queued notifier that points at what an undo frees."""
    leave_edit_mode()
    bpy.data.batch_remove(all_data())
    _switch_to(bpy.data.scenes.new("Blank"))


def _switch_to(scene: Any) -> None:
    """Shows this scene in every window, and deletes the others; emptying them is not enough.

    Now and then, undo drops a surviving scene's link to a collection that it restores, probably
    when an address is reused. That has not been seen with a scene that undo must read anew.
    """
    for window in bpy.context.window_manager.windows:
        window.scene = scene
    bpy.data.batch_remove([other for other in bpy.data.scenes if other != scene])


def add_start_up_objects() -> None:
    """Adds a new file's cube, camera and light. None is a member, unless a script renames it."""
    data, scene, layer = bpy.data, bpy.context.scene, bpy.context.view_layer
    home = data.collections.new("Collection")
    scene.collection.children.link(home)
    layer.active_layer_collection = layer.layer_collection.children[home.name]
    scene.camera = data.objects.new("Camera", data.cameras.new("Camera"))
    home.objects.link(scene.camera)
    home.objects.link(data.objects.new("Light", data.lights.new("Light", "POINT")))
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.data.materials.append(data.materials.new("Material"))
    for each in home.objects:
        each[START_UP] = each.name


def remove_start_up_objects() -> None:
    if left := {each for each in bpy.data.objects if each.get(START_UP) == each.name}:
        bpy.context.view_layer.update()  # for where their children are
        remove(left)


def leave_edit_mode() -> None:
    if (active := bpy.context.view_layer.objects.active) and active.mode != "OBJECT":
        active.hide_viewport = False
        active.hide_set(False)
        bpy.ops.object.mode_set(mode="OBJECT")


def deselect_all() -> None:
    for each in list(bpy.context.view_layer.objects.selected):
        each.select_set(False)


def remove(doomed: set[Any]) -> None:
    """Deletes objects and collections. Whatever was parented to them stays in place."""
    for each in bpy.data.objects:
        if each.parent in doomed and each not in doomed:
            world = each.matrix_world.copy()
            each.parent = None
            each.matrix_world = world
    bpy.data.batch_remove(doomed)


def task_collections(name: str | None) -> list[Any]:
    """The collections called `name` or `name.001`; with no name, those of any task."""

    def is_named(collection: Any) -> bool:
        wanted = name or collection.get(TAG)
        return isinstance(wanted, str) and bool(
            re.fullmatch(rf"{re.escape(wanted)}(\.\d{{3,}})?", collection.name)
        )

    return [collection for collection in bpy.data.collections if is_named(collection)]


def in_task_collections(name: str | None) -> set[Any]:
    return {each for found in task_collections(name) for each in found.all_objects}


def link_task_collections(name: str | None) -> None:
    """Links the task's new collections, as scripts often forget to. Old ones stay unlinked."""
    root = bpy.context.scene.collection
    for collection in task_collections(name):
        if TAG not in collection and collection not in root.children_recursive:
            root.children.link(collection)


@contextmanager
def scratch_scene(objects: Iterable[Any], collections: Iterable[Any] = ()) -> Iterator[Any]:
    scene = bpy.data.scenes.new("Housewright")
    try:
        scene.frame_current = bpy.context.scene.frame_current
        scene.unit_settings.scale_length = unit()
        for collection in collections:
            scene.collection.children.link(collection)
        for member in objects:
            scene.collection.objects.link(member)
        yield scene
    finally:
        bpy.data.scenes.remove(scene)


def save_house(path: Path, scene: Any) -> None:
    """Writes a .blend of just this scene, and leaves the open file as it is."""
    _sync_layers(scene)
    bpy.data.libraries.write(str(path), {scene}, compress=True)  # about a twentieth of the size


def save_everything(path: Path) -> bool:
    """Saves the whole file, twice as fast as `save_house`, which copies. False if it cannot."""
    options = {"filepath": str(path), "copy": True, "compress": True}
    # Called in the usual way, an operator first evaluates the scene, which takes longer still.
    with suppress(RuntimeError):
        if (
            "_op_call" in vars(_OPERATORS)
            and len(bpy.data.scenes) == 1
            and not bpy.data.use_autopack
        ):
            _sync_layers(bpy.context.scene)
            return "FINISHED" in _OPERATORS._op_call("wm.save_as_mainfile", options)
    return False


def _sync_layers(scene: Any) -> None:
    """Refreshes each layer's list of objects by reading it: Blender cannot write a stale one."""
    for layer in scene.view_layers:
        len(layer.objects)


def add_house(path: Path) -> list[Any]:
    """Adds what `save_house` wrote to the current scene, and returns the new collections."""
    before = _everything()
    house, root = _append_scene(path), bpy.context.scene.collection
    added = _everything() - before
    for each in added:
        _strip_code_and_file_access(each)
    objects = [each for each in added if isinstance(each, bpy.types.Object)]
    scripts_unit = unit(house)
    rescale(objects, scripts_unit / unit())
    for each in objects:
        if scripts_unit == 1:
            each.pop(SCRIPTS_UNIT, None)
        else:
            each[SCRIPTS_UNIT] = scripts_unit
    collections = house.collection.children_recursive
    for collection in house.collection.children:
        root.children.link(collection)
    for member in house.collection.objects:
        root.objects.link(member)
    bpy.data.scenes.remove(house)
    bpy.context.view_layer.update()
    return collections


def _everything() -> set[Any]:
    kinds = (each for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    return {each for kind in kinds for each in getattr(bpy.data, kind.identifier)}


def _strip_code_and_file_access(data: Any) -> None:
    """Strips from a script's data whatever could run code or reach files in the user's Blender."""
    for owner in (data, getattr(data, "node_tree", None)):
        if animation := getattr(owner, "animation_data", None):
            for curve in list(animation.drivers):
                if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression:
                    animation.drivers.remove(curve)
    if isinstance(data, bpy.types.Text):
        data.use_module = False
    elif isinstance(data, bpy.types.Object):
        for modifier in [each for each in data.modifiers if each.type in USE_FILES]:
            data.modifiers.remove(modifier)
    elif isinstance(data, bpy.types.NodeTree):
        for node in [each for each in data.nodes if "NodeImport" in each.bl_idname]:
            data.nodes.remove(node)


def _append_scene(path: Path) -> Any:
    libraries = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(path)) as (stored, loaded):
        loaded.scenes = stored.scenes[:1]
    scene = loaded.scenes[0]
    bpy.data.batch_remove(set(bpy.data.libraries) - libraries)
    return scene
