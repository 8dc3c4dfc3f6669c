"""A task's house in the user's scene, among things that are the user's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.boxes import FACES, Boxes
from . import stage
from .export import export_frame, is_default_cube, objects_of
from .undo import viewports
from .units import unit

# A collection's name when it was added. One that is renamed or copied becomes the user's.
GIVEN_NAME = "housewright_name"
NO_COLLECTION = "\0"  # a name that no collection can have


def scene_frame(task: str, or_own: bool = True) -> Frame:
    """The members as they stand: what scripts made, and what was added to the task's collection."""
    wanted = stage.in_task_collections(task) | _made_for(task)
    objects = [each for each in bpy.context.scene.objects if each in wanted]
    if not objects and or_own:
        others = {each.get(stage.TAG) for each in bpy.context.scene.objects} - {None}
        taken = {each for other in others for each in _made_for(other)}
        objects = [
            each
            for each in bpy.context.scene.objects
            if each not in taken and not is_default_cube(each)
        ]
    return export_frame(objects, task)


def frame_of(objects: list[str] | None, collection: str | None) -> Frame:
    """The members among objects of these names, or in this collection, whatever they are called."""
    home = bpy.data.collections.get(collection or "")
    wanted = set(objects or []) | set(home.all_objects.keys() if home else [])
    return export_frame(
        [each for each in bpy.context.scene.objects if each.name in wanted], NO_COLLECTION
    )


def selected_names() -> list[str]:
    return [each.name for each in bpy.context.view_layer.objects.selected]


def select(members: list[str]) -> int:
    """Selects the objects that these members came from, and returns how many there are."""
    stage.leave_edit_mode()
    layer = bpy.context.view_layer
    owners = set(objects_of(members))
    chosen = [each for each in layer.objects if each in owners]
    stage.deselect_all()
    for each in chosen:
        each.select_set(True)
    if chosen:
        layer.objects.active = chosen[0]
    return len(chosen)


def own_shape(task: str) -> list[Any]:
    """Returns a value that changes when the user edits what the task's scripts made."""
    stage.leave_edit_mode()
    made = _made_for(task)
    return [
        (each.name, each.matrix_basis.copy(), _vertices(each), each.modifiers.keys())
        for each in bpy.context.scene.objects
        if each in made
    ]


def _vertices(member: Any) -> bytes:
    if member.type != "MESH":
        return b""
    places = np.empty(3 * len(member.data.vertices), np.float32)
    member.data.vertices.foreach_get("co", places)
    return places.tobytes()


def save_own_house(path: Path, task: str) -> None:
    """Writes what the task's scripts made, as it stands after any edits by hand."""
    stage.leave_edit_mode()
    made, root = _made_for(task), bpy.context.scene.collection
    collections = [each for each in root.children_recursive if each in made]
    outermost = made - {
        child for found in collections for child in (*found.children, *found.objects)
    }
    kinds = (
        [each for each in kind if each in outermost] for kind in (root.all_objects, collections)
    )
    with stage.scratch_scene(*kinds) as scene:
        units = (each[stage.SCRIPTS_UNIT] for each in made if stage.SCRIPTS_UNIT in each)
        scene[stage.SCRIPTS_UNIT] = next(units, 1.0)
        stage.save_house(path, scene)


def replace_house(path: Path, task: str) -> None:
    """Swaps what the task's scripts made for the house in the file."""
    remove_house(task)
    for collection in stage.add_house(path):
        collection[GIVEN_NAME] = collection.name
    _remove_leftovers(task)
    _show_only_this_house(task)


def replace_with_boxes(frame: Frame, task: str) -> None:
    """Swaps the task's house for one object per member, each with its origin at its centre."""
    remove_house(task)
    add_boxes(frame.names, frame.boxes, _new_home(task), task)
    bpy.context.view_layer.update()
    _show_only_this_house(task)


def add_boxes(names: Sequence[str], boxes: Boxes, home: Any, task: str | None) -> list[str]:
    """Returns the objects' names, which Blender changes if they are taken."""
    boxes, given = boxes.right_handed(), []
    for name, centre, corners in zip(names, boxes.centres, boxes.corners(), strict=True):
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(((corners - centre) / unit()).tolist(), [], FACES.tolist())
        member = bpy.data.objects.new(name, mesh)
        member.location = centre / unit()
        if task:
            mesh[stage.TAG] = member[stage.TAG] = task
        home.objects.link(member)
        given.append(member.name)
    return given


def has_house(task: str) -> bool:
    return bool(_made_for(task) or stage.in_task_collections(task))


def home_of(task: str) -> Any:
    """The collection whose objects are members. If the script made none, the house moves to one."""
    root = bpy.context.scene.collection
    if homes := [each for each in stage.task_collections(task) if each in root.children_recursive]:
        return next((each for each in homes if each.get(GIVEN_NAME) == each.name), homes[0])
    members = filter(None, objects_of(scene_frame(task).names))
    home = _new_home(task)
    for each in set(members):
        home.objects.link(each)
        if each.get(stage.TAG) == task and each.name in root.objects:
            root.objects.unlink(each)
    return home


def _new_home(task: str) -> Any:
    home = bpy.data.collections.new(task)
    home[stage.TAG], home[GIVEN_NAME] = task, home.name
    bpy.context.scene.collection.children.link(home)
    return home


def _show_only_this_house(task: str) -> None:
    """Hides what stands on the same spot: other tasks' houses, and a new file's cube."""
    view_layer = bpy.context.view_layer
    for layer in view_layer.layer_collection.children:
        home = layer.collection
        if home.get(GIVEN_NAME) == home.name and home.get(stage.TAG) != task:
            layer.hide_viewport = home.hide_render = True
    for each in bpy.context.scene.collection.objects:
        if each.get(stage.TAG, task) != task:
            each.hide_render = True
            each.hide_set(True)
    if (cube := view_layer.objects.get("Cube")) and is_default_cube(cube):
        cube.hide_set(True)
    made = [each for each in view_layer.objects if each.get(stage.TAG) == task]
    for view in (view for view in viewports() if view.local_view):
        for each in made:
            each.local_view_set(view, True)


def remove_house(task: str) -> None:
    stage.leave_edit_mode()
    made, root = _made_for(task), bpy.context.scene.collection
    others = [scene.collection for scene in bpy.data.scenes if scene.collection != root]
    shared = {each for other in others for each in (*other.all_objects, *other.children_recursive)}
    for kind in ("objects", "children"):
        top = getattr(root, kind)
        for home in (each for each in root.children_recursive if each in made):
            for each in getattr(home, kind):
                if each not in made and each.name not in top:
                    top.link(each)  # the user put it there
        for each in [each for each in top if each in made and each in shared]:
            top.unlink(each)  # another scene keeps it
    stage.remove(made - shared)
    _remove_leftovers(task)


def _made_for(task: str) -> set[Any]:
    """Returns the task's objects and collections, except those moved to a user's own collection."""
    made: set[Any] = set()
    put_away: set[Any] = set()

    def visit(home: Any, is_ours: bool) -> None:
        tagged = {each for each in home.objects if each.get(stage.TAG) == task}
        (made if is_ours else put_away).update(tagged)
        for child in home.children:
            if stage.TAG not in child:
                visit(child, is_ours=False)
            elif child[stage.TAG] == task and child.get(GIVEN_NAME) == child.name:
                made.add(child)
                visit(child, is_ours=True)

    visit(bpy.context.scene.collection, is_ours=True)
    return made - put_away


def _remove_leftovers(task: str) -> None:
    while unused := [
        each for each in stage.all_data() if not each.users and each.get(stage.TAG) == task
    ]:
        bpy.data.batch_remove(unused)
