"""Run folders, their attempts, and submissions."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..base.wording import counted
from ..scene.properties import state
from .reporting import perform
from .running import Idle


class Replacing(Idle):
    """A mixin that asks before a house that the user has edited is replaced."""

    def invoke(self, context: Any, event: Any) -> set[Any]:
        from ..sidebar import attempts

        if bpy.app.background or not attempts.has_mends():
            return self.execute(context)
        return context.window_manager.invoke_confirm(
            self,
            event,
            title="Discard your changes to this house?",
            message="Save as Attempt keeps them.",
            confirm_text="Discard",
        )


class HOUSEWRIGHT_OT_load_run(Idle, Operator):
    """Open a run's folder and show its house, or a batch's and list its failures"""

    bl_idname = "housewright.load_run"
    bl_label = "Open Run or Batch"
    bl_options = {"UNDO"}

    directory: StringProperty(subtype="DIR_PATH")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import attempts

        return perform(self, lambda: attempts.open_run(Path(bpy.path.abspath(self.directory))))


class HOUSEWRIGHT_OT_load_episode(Replacing, Operator):
    """Open this episode"""

    bl_idname = "housewright.load_episode"
    bl_label = "Open Episode"
    bl_options = {"UNDO"}

    index: IntProperty()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        row = state().episodes[properties.index]
        return f"{row.agent} on {row.task}: {row.cause}"

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import attempts

        state().episode = self.index
        return perform(self, lambda: attempts.open_run(Path(state().episodes[self.index].name)))


class HOUSEWRIGHT_OT_load_attempt(Replacing, Operator):
    """Load this attempt's members"""

    bl_idname = "housewright.load_attempt"
    bl_label = "Load Attempt"
    bl_options = {"UNDO"}

    index: IntProperty(name="Attempt", description="Its place in the list, from 0")

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import attempts

        return perform(self, lambda: attempts.load_attempt(self.index))


class HOUSEWRIGHT_OT_show_code(Operator):
    """Open this attempt's script in a Text Editor, at the failing line if it raised"""

    bl_idname = "housewright.show_code"
    bl_label = "Show Code"

    index: IntProperty()

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import attempts

        return perform(
            self, lambda: "Opened" if attempts.show_code(self.index, True) else "It has no script"
        )


class HOUSEWRIGHT_OT_save_attempt(Idle, Operator):
    """Save the members as a new attempt, marked as mended by hand"""

    bl_idname = "housewright.save_attempt"
    bl_label = "Save as Attempt"

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import attempts

        return perform(self, lambda: f"Saved {attempts.save_mended()}")


class HOUSEWRIGHT_OT_import_members(Idle, Operator, ImportHelper):
    """Replace the task's members with those of a submission"""

    bl_idname = "housewright.import_members"
    bl_label = "Import Submission"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import building

        path = Path(bpy.path.abspath(self.filepath))
        return perform(self, lambda: building.import_submission(path).headline)


class HOUSEWRIGHT_OT_export_members(Operator, ExportHelper):
    """Write the members as a submission"""

    bl_idname = "housewright.export_members"
    bl_label = "Export Submission"

    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging

        path = Path(bpy.path.abspath(self.filepath))
        return perform(self, lambda: f"Exported {counted(judging.export_members(path), 'member')}")


class HOUSEWRIGHT_OT_export_cut_list(Operator, ExportHelper):
    """Write the timber by section and length, as CSV"""

    bl_idname = "housewright.export_cut_list"
    bl_label = "Export Cut List"

    filename_ext = ".csv"
    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging

        path = Path(bpy.path.abspath(self.filepath))
        return perform(self, lambda: f"Listed {counted(judging.export_cut_list(path), 'member')}")


CLASSES = (
    HOUSEWRIGHT_OT_load_episode,
    HOUSEWRIGHT_OT_show_code,
    HOUSEWRIGHT_OT_export_cut_list,
    HOUSEWRIGHT_OT_load_run,
    HOUSEWRIGHT_OT_load_attempt,
    HOUSEWRIGHT_OT_save_attempt,
    HOUSEWRIGHT_OT_import_members,
    HOUSEWRIGHT_OT_export_members,
)
