"""Running a script with no agent, and copying text for a chat window."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ImportHelper

from ..base.files import read_text
from ..base.limits import SCRIPT_SIZE
from ..scene.preferences import blend_folder
from ..scene.properties import state
from . import consent
from .reporting import perform
from .running import ActiveRun, Idle, Running, stop


def _run(text: str, source: str, file: Path, keep: bool) -> str:
    from ..sidebar import building

    return building.run_script(text, source, file, keep).headline


class HOUSEWRIGHT_OT_run_script(Idle, Operator, ImportHelper):
    """Run a script file and judge what it builds. Your own objects are left as they are"""

    bl_idname = "housewright.run_script"
    bl_label = "Run Script"

    filter_glob: StringProperty(default="*.py;*.txt;*.md", options={"HIDDEN"})
    keep: BoolProperty(
        name="Keep Members", description="Run on top of the task's members", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> Any:
        self.keep = state().keep
        return (
            consent.ask("run_script")
            if consent.is_needed()
            else ImportHelper.invoke(self, context, event)
        )

    def execute(self, context: Any) -> set[Any]:
        path, keep = Path(bpy.path.abspath(self.filepath)), self.keep
        return perform(
            self,
            lambda: _run(read_text(path, SCRIPT_SIZE), path.name, path, keep),
            "Housewright Script",
        )


class HOUSEWRIGHT_OT_run_text(Idle, Operator):
    """Run the chosen Text Editor block and judge what it builds"""

    bl_idname = "housewright.run_text"
    bl_label = "Run Text"

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return consent.ask("run_text") if consent.is_needed() else self.execute(context)

    def execute(self, context: Any) -> set[Any]:
        text = state().text.as_string() if state().text else ""
        # A text lies where it was opened from, or else beside the .blend file.
        opened = bpy.path.abspath(state().text.filepath) if state().text else ""
        file = Path(opened) if opened else (blend_folder() or Path(bpy.app.tempdir)) / "text.py"
        return perform(
            self, lambda: _run(text, "The text block", file, state().keep), "Housewright Script"
        )


class HOUSEWRIGHT_OT_run_clipboard(Running, Operator):
    """Run the script on the clipboard, bare or as a whole reply from a chat window"""

    bl_idname = "housewright.run_clipboard"
    bl_label = "Run Clipboard"

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if consent.is_needed(for_agent=True):
            return consent.ask("run_clipboard")
        return Running.invoke(self, context, event)

    def new_run(self) -> ActiveRun:
        from ..sidebar.building import PastedRun

        return PastedRun(bpy.context.window_manager.clipboard, state().keep)

    def _start(self) -> set[Any]:
        stop()  # an agent that is paused
        return Running._start(self)


class HOUSEWRIGHT_OT_copy_prompt(Operator):
    """Copy the task's prompt, and save its views to attach"""

    bl_idname = "housewright.copy_prompt"
    bl_label = "Copy Prompt"

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import tasks

        def copy() -> str:
            context.window_manager.clipboard, views = tasks.prompt()
            return f"Copied. Attach the views from {views}" if views else "Copied"

        return perform(self, copy)


class HOUSEWRIGHT_OT_copy_feedback(Operator):
    """Copy the feedback on the last script, and keep the members for the next one"""

    bl_idname = "housewright.copy_feedback"
    bl_label = "Copy Feedback"

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging

        def copy() -> str:
            context.window_manager.clipboard = judging.feedback_text()
            return "Copied"

        return perform(self, copy)


CLASSES = (
    HOUSEWRIGHT_OT_run_script,
    HOUSEWRIGHT_OT_run_text,
    HOUSEWRIGHT_OT_run_clipboard,
    HOUSEWRIGHT_OT_copy_prompt,
    HOUSEWRIGHT_OT_copy_feedback,
)
