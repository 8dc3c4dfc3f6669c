"""How an operator's outcome reaches the panel, the status bar and the undo history."""

from collections.abc import Callable
from typing import Any

import bpy

from ..base.errors import HarnessError, HousewrightError
from ..base.keys import redact
from ..scene.properties import state


def perform(operator: Any, work: Callable[[], str], undo_step: str = "") -> set[Any]:
    """Reports the line that `work` returns, or its error."""
    try:
        state().error = ""
        operator.report({"INFO"}, work())
    except Exception as error:
        return fail(operator, error)
    if undo_step:
        push_undo_step(undo_step)
    redraw()
    return {"FINISHED"}


def fail(operator: Any, error: Exception) -> set[Any]:
    known = error if isinstance(error, HousewrightError) else HarnessError.caught()
    state().error = message = redact(str(known))
    operator.report({"ERROR"}, message)
    redraw()
    return {"CANCELLED"}


def push_undo_step(name: str) -> None:
    """Pushes an undo step. An operator that itself undoes cannot rely on its `UNDO` option."""
    if bpy.ops.ed.undo_push.poll():
        bpy.ops.ed.undo_push(message=name)


def redraw(sidebar_only: bool = False) -> None:
    areas = (area for window in bpy.context.window_manager.windows for area in window.screen.areas)
    for region in (region for area in areas if area.type == "VIEW_3D" for region in area.regions):
        if region.type == "UI" or not sidebar_only:
            region.tag_redraw()
