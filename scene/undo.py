"""Builds in the user's own Blender, and leaves all that is theirs as it was.

`bpy.data.objects.remove` cannot be intercepted, so the script gets an emptied Blender between an
undo step and its undo. No reference to Blender's data is held across that.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..base.errors import HousewrightError
from ..sandbox.job import Build, Job
from . import stage
from .build import build, versions

FEWEST_UNDO_STEPS = 4


def can_restore() -> bool:
    """Whether an undo brings back everything; if not, the script must run elsewhere."""
    context, edit = bpy.context, bpy.context.preferences.edit
    return (
        edit.use_global_undo
        and edit.undo_steps >= FEWEST_UNDO_STEPS
        and not edit.undo_memory_limit
        and bool(context.window and context.screen)  # a timer has neither
        and not (bpy.app.is_job_running("RENDER") or bpy.app.is_job_running("OBJECT_BAKE"))
        and not bpy.data.libraries
        and not bpy.data.actions  # changes that are not yet keyed would be lost
        and not any(image.is_dirty for image in bpy.data.images)
        and not any(view.local_view or view.use_local_camera for view in viewports())
    )


def build_and_undo(job: Job, recovery: Path) -> Build:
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
    with _restoring_what_undo_misses():
        bpy.ops.ed.undo_push(message="Before Housewright")
        try:
            result = build(job)
        finally:
            stage.reset_to_blank_scene()
            bpy.ops.ed.undo_push(message="Housewright script")
            bpy.ops.ed.undo()
        if _inventory() != before:
            raise HousewrightError(
                f"Undo did not bring your scene back. Open its copy, {recovery}."
            )
    return replace(result, versions=versions(), unconfined="It ran in Blender's own process.")


@contextmanager
def _restoring_what_undo_misses() -> Iterator[None]:
    """Restores what undo does not: cursors, tool settings and what each window shows."""
    windows = bpy.context.window_manager.windows
    shown = [(window, window.scene.name, window.view_layer.name) for window in windows]
    views = [(view.region_3d, view.region_3d.view_perspective) for view in viewports()]
    settings = {
        (scene.name, part): _values(getattr(scene, part))
        for scene in bpy.data.scenes
        for part in ("cursor", "tool_settings")
    }
    yield
    for window, scene, layer in shown:
        window.scene = bpy.data.scenes[scene]
        window.view_layer = window.scene.view_layers[layer]
    for view, perspective in views:
        view.view_perspective = perspective
    for (scene, part), values in settings.items():
        owner = getattr(bpy.data.scenes[scene], part)
        if part == "cursor":  # first, since changing the mode converts the angles
            owner.rotation_mode = values["rotation_mode"]
        now = _values(owner)
        for name in (name for name in values if now[name] != values[name]):
            setattr(owner, name, values[name])


def viewports() -> list[Any]:
    areas = (area for window in bpy.context.window_manager.windows for area in window.screen.areas)
    return [area.spaces.active for area in areas if area.type == "VIEW_3D"]


def _values(owner: Any) -> dict[str, Any]:
    """Copies of a struct's plain, writable properties."""
    values = {}
    for each in owner.bl_rna.properties:
        # The matrix is derived, and Blender warns when an annotation setting is read.
        derived = each.identifier.startswith(("matrix", "annotation"))
        if not (each.is_readonly or each.type == "POINTER" or derived):
            value = getattr(owner, each.identifier)
            values[each.identifier] = tuple(value) if getattr(each, "is_array", False) else value
    return values


def _inventory() -> list[set[str]]:
    kinds = [getattr(bpy.data, kind) for kind in (*stage.KINDS, "scenes")]
    return [set(kind.keys()) for kind in (*kinds, *(scene.objects for scene in bpy.data.scenes))]
