"""Builds in the user's own Blender, and leaves all that is theirs as it was.

`bpy.data.objects.remove` cannot be intercepted, so the script gets an emptied scene between an
undo step and its undo. What it built comes back through a file. No reference to Blender's data
is held across that.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..base.errors import HousewrightError
from ..validation.frame.frame import Frame
from . import stage
from .build import build
from .export import export_frame, is_default_cube, object_name
from .job import Build, Job

FEWEST_UNDO_STEPS = 4


def undo_can_restore() -> bool:
    """Whether an undo brings back everything; if not, the script must run elsewhere."""
    edit = bpy.context.preferences.edit
    return (
        edit.use_global_undo
        and bool(bpy.context.window and bpy.context.screen)  # a timer has neither
        and not any(map(bpy.app.is_job_running, ("RENDER", "OBJECT_BAKE")))
        and edit.undo_steps >= FEWEST_UNDO_STEPS
        and not edit.undo_memory_limit
        and not bpy.data.libraries
        and not any(image.is_dirty for image in bpy.data.images)
    )


def build_under_undo(job: Job, recovery: Path) -> Build:
    stage.leave_edit_mode()
    try:
        recovery.parent.mkdir(parents=True, exist_ok=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(recovery), copy=True, check_existing=False)
    except (OSError, RuntimeError):
        raise HousewrightError(
            f"Cannot save a recovery copy at {recovery}, so the script was not run. "
            "Set HOUSEWRIGHT_HOME to a writable folder, or run scripts isolated."
        ) from None
    before = _inventory()
    with _undone():
        result = build(job)
    if _inventory() != before:
        raise HousewrightError(f"Undo did not bring your scene back. Open its copy, {recovery}.")
    return result


def scene_frame(collection: str) -> Frame:
    """The task's members as they stand now: what its scripts made, and what was added by hand."""
    inside = {each for found in stage.task_collections(collection) for each in found.all_objects}
    objects = [
        each
        for each in bpy.context.scene.objects
        if each.get(stage.TAG) == collection or each in inside
    ]
    if not objects:
        objects = [
            each
            for each in bpy.context.scene.objects
            if not each.get(stage.TAG) and not is_default_cube(each)
        ]
    return export_frame(objects, collection)


def select(members: list[str]) -> int:
    """Selects the objects that these members came from, and returns how many there are."""
    stage.leave_edit_mode()
    layer = bpy.context.view_layer
    names = {object_name(member) for member in members}
    chosen = [each for each in layer.objects if each.name in names]
    for each in bpy.context.selected_objects:
        each.select_set(False)
    for each in chosen:
        each.select_set(True)
    if chosen:
        layer.objects.active = chosen[0]
    return len(chosen)


def save_own_house(path: Path, collection: str) -> None:
    """Writes what the task's scripts made, as it stands after any edits by hand."""
    stage.leave_edit_mode()
    objects, collections = _made_for(collection)
    nested = {child for found in collections for child in (*found.children, *found.objects)}
    stage.save_house(
        path, *([each for each in made if each not in nested] for made in (objects, collections))
    )


def replace_house(path: Path, collection: str) -> None:
    """Swaps what the task's scripts made for the house in the file."""
    stage.leave_edit_mode()
    objects, collections = _made_for(collection)
    _rescue_users_things({*objects, *collections})
    bpy.data.batch_remove([*objects, *collections])
    for kind in (bpy.data.meshes, bpy.data.materials):
        bpy.data.batch_remove(
            [each for each in kind if each.get(stage.TAG) == collection and not each.users]
        )
    stage.load_house(path)


def _made_for(collection: str) -> tuple[list[Any], list[Any]]:
    root = bpy.context.scene.collection
    return (
        [each for each in root.all_objects if each.get(stage.TAG) == collection],
        [each for each in root.children_recursive if each.get(stage.TAG) == collection],
    )


def _rescue_users_things(doomed: set[Any]) -> None:
    """What the user put in the task's collections, or parented to its members, stays in place."""
    root = bpy.context.scene.collection
    for collection in (each for each in doomed if isinstance(each, bpy.types.Collection)):
        for kind in ("objects", "children"):
            place = getattr(root, kind)
            for each in getattr(collection, kind):
                if each not in doomed and each.name not in place:
                    place.link(each)
    for each in bpy.data.objects:
        if each.parent in doomed and each not in doomed:
            world = each.matrix_world.copy()
            each.parent = None
            each.matrix_world = world


@contextmanager
def _undone() -> Iterator[None]:
    scene = bpy.context.scene.name
    # Blender's undo leaves these as they are, on purpose.
    settings = {
        part: _values(getattr(bpy.context.scene, part)) for part in ("cursor", "tool_settings")
    }
    bpy.ops.ed.undo_push(message="Before Housewright")
    try:
        yield
    finally:
        stage.leave_edit_mode()
        bpy.ops.ed.undo_push(message="Housewright script")
        bpy.ops.ed.undo()
        bpy.context.window.scene = bpy.data.scenes[scene]
        for part, values in settings.items():
            owner = getattr(bpy.context.scene, part)
            now = _values(owner)
            for name in (name for name in values if now[name] != values[name]):
                setattr(owner, name, values[name])


def _values(owner: Any) -> dict[str, Any]:
    """Copies of a struct's plain, writable properties."""
    plain = (
        p
        for p in owner.bl_rna.properties
        if not p.is_readonly and p.type != "POINTER" and p.identifier != "matrix"
    )
    return {
        p.identifier: tuple(getattr(owner, p.identifier))
        if getattr(p, "is_array", False)
        else getattr(owner, p.identifier)
        for p in plain
    }


def _inventory() -> list[set[str]]:
    data = bpy.data
    return [
        set(kind.keys())
        for kind in (data.objects, data.collections, data.meshes, data.materials, data.scenes)
    ]
