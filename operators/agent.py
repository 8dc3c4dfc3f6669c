"""Running an agent, and cancelling it."""

import time
from typing import TYPE_CHECKING, Any

import bpy

from ..scene.properties import state
from .reporting import fail, push_undo_step, redraw

if TYPE_CHECKING:
    from ..harness.frame.workbench import AgentRun

TICK = 0.1  # s
GRABS = {"PRESS", "CLICK", "DOUBLE_CLICK", "CLICK_DRAG"}

_running: list["AgentRun"] = []  # at most one


def status() -> str | None:
    return _running[0].status if _running else None


def stop() -> None:
    while _running:
        _running.pop().close()


class HOUSEWRIGHT_OT_run_agent(bpy.types.Operator):
    """Ask the agent for a script, run it here, and feed the failures back"""

    bl_idname = "housewright.run_agent"
    bl_label = "Run Agent"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not _running

    def execute(self, context: Any) -> set[Any]:
        outcome = self._start()
        while "RUNNING_MODAL" in outcome:
            time.sleep(TICK)
            outcome = self._advance()
        return outcome

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if bpy.app.background:
            return self.execute(context)
        if "RUNNING_MODAL" in (outcome := self._start()):
            self._user_is_busy = False
            self._timer = context.window_manager.event_timer_add(TICK, window=context.window)
            context.window_manager.modal_handler_add(self)
        return outcome

    def modal(self, context: Any, event: Any) -> set[Any]:
        if not event.type.startswith("TIMER"):
            # A drag, a menu or a text field swallows all that follows the press which began it,
            # and holds pointers into the scene that a script is about to empty.
            self._user_is_busy = event.value in GRABS and not event.type.startswith("WHEEL")
        if event.type != "TIMER" or (self._user_is_busy and _running):
            return {"PASS_THROUGH"}
        outcome = self._advance() if _running else {"CANCELLED"}
        if "RUNNING_MODAL" in outcome:
            return {"PASS_THROUGH"}
        self.cancel(context)
        return outcome

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        stop()

    def _start(self) -> set[Any]:
        from ..harness.frame.workbench import AgentRun

        try:
            state().error = ""
            _running.append(AgentRun())
        except Exception as error:
            return fail(self, error)
        redraw()
        return {"RUNNING_MODAL"}

    def _advance(self) -> set[Any]:
        before = status()
        try:
            over = _running[0].advance()
        except Exception as error:
            stop()
            return fail(self, error)
        if over or status() != before:
            push_undo_step("Housewright Attempt")
            redraw()
        if over:
            stop()
        return {"FINISHED" if over else "RUNNING_MODAL"}


class HOUSEWRIGHT_OT_cancel(bpy.types.Operator):
    """Stop the agent. What it has built stays"""

    bl_idname = "housewright.cancel"
    bl_label = "Cancel"

    def execute(self, context: Any) -> set[Any]:
        stop()
        redraw()
        return {"FINISHED"}


CLASSES = (HOUSEWRIGHT_OT_run_agent, HOUSEWRIGHT_OT_cancel)
