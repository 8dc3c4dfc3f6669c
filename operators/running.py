"""What every track's Run shares: one agent at a time, advanced by a timer, and Cancel."""

import time
from typing import Any, Protocol

import bpy

from ..scene.properties import state
from .reporting import fail, push_undo_step, redraw

TICK = 0.1  # s
PRESS_EVENTS = {"PRESS", "CLICK", "DOUBLE_CLICK", "CLICK_DRAG"}


class ActiveRun(Protocol):
    @property
    def over(self) -> bool: ...
    @property
    def thinking(self) -> bool: ...
    @property
    def status(self) -> str: ...
    def ask(self) -> None: ...
    def advance(self) -> bool: ...
    def close(self) -> None: ...


_running: list[ActiveRun] = []  # at most one


def status() -> str | None:
    return _running[0].status if _running else None


def is_thinking() -> bool:
    return bool(_running and _running[0].thinking)


def stop() -> None:
    while _running:
        _running.pop().close()


class Idle:
    """A mixin that disables an operator while an agent is working on the scene."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Wait for the agent, or cancel it")
        return not is_thinking()


class Running:
    """A mixin for an operator that runs an agent. In background mode it runs to the end.

    Its button stays enabled, since one that is disabled under the pointer is dead until that moves.
    """

    def new_run(self) -> ActiveRun:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        if is_thinking():
            return {"CANCELLED"}
        outcome = self._start()
        while "RUNNING_MODAL" in outcome:
            time.sleep(TICK)
            outcome = self._advance()
        return outcome

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if bpy.app.background or is_thinking():
            return self.execute(context)
        if "RUNNING_MODAL" in (outcome := self._start()):
            self._user_is_busy, self._scene = False, context.scene.name
            self._timer = context.window_manager.event_timer_add(TICK, window=context.window)
            context.window_manager.modal_handler_add(self)
        return outcome

    def modal(self, context: Any, event: Any) -> set[Any]:
        if not event.type.startswith("TIMER"):
            # A menu or a text field swallows all that follows the press which began it.
            self._user_is_busy = event.value in PRESS_EVENTS and not event.type.startswith("WHEEL")
        outcome = {"RUNNING_MODAL"} if self._run in _running else {"CANCELLED", "PASS_THROUGH"}
        if "RUNNING_MODAL" in outcome and event.type == "TIMER" and not self._must_wait(context):
            outcome = self._advance()
        if "RUNNING_MODAL" in outcome:
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self._timer)
        return outcome

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        stop()

    def _must_wait(self, context: Any) -> bool:
        """Whether the user is in a tool, a field or another scene, which a script would disturb."""
        running = (
            each for window in context.window_manager.windows for each in window.modal_operators
        )
        in_a_tool = any(type(each) in (bpy.types.Operator, bpy.types.Macro) for each in running)
        elsewhere = context.scene.name != self._scene and self._scene in bpy.data.scenes
        return bool(self._user_is_busy or in_a_tool or elsewhere)

    def _start(self) -> set[Any]:
        try:
            state().error = ""
            if not _running:
                _running.append(self.new_run())
            self._run = _running[0]
            self._run.ask()
        except Exception as error:
            stop()
            return fail(self, error)
        return {"RUNNING_MODAL"}

    def _advance(self) -> set[Any]:
        redraw(sidebar_only=True)
        try:
            if not self._run.advance():
                return {"RUNNING_MODAL"}
            push_undo_step("Housewright Attempt")
            redraw()
            if self._run.over:
                stop()
            elif not getattr(self, "step", False):
                self._run.ask()
                return {"RUNNING_MODAL"}
        except Exception as error:
            stop()
            return fail(self, error)
        return {"FINISHED"}


class HOUSEWRIGHT_OT_cancel(bpy.types.Operator):
    """Stop the agent. What it has built stays"""

    bl_idname = "housewright.cancel"
    bl_label = "Cancel"

    def execute(self, context: Any) -> set[Any]:
        stop()
        redraw()
        return {"FINISHED"}


CLASSES = (HOUSEWRIGHT_OT_cancel,)
