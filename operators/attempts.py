"""Run folders, their attempts, and submissions."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..base.wording import counted
from .reporting import perform
from .running import Idle


class HOUSEWRIGHT_OT_load_run(Idle, Operator):
    """Open a run folder, ours or DreamHouse's, and show its last house"""

    bl_idname = "housewright.load_run"
    bl_label = "Open Run"
    bl_options = {"UNDO"}

    directory: StringProperty(subtype="DIR_PATH")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import attempts

        folder = Path(bpy.path.abspath(self.directory))
        return perform(self, lambda: f"Opened {counted(attempts.open_run(folder), 'attempt')}")


class HOUSEWRIGHT_OT_load_attempt(Idle, Operator):
    """Load this attempt's members and open its code, at the failing line if it raised"""

    bl_idname = "housewright.load_attempt"
    bl_label = "Load Attempt"
    bl_options = {"UNDO"}

    index: IntProperty(name="Attempt", description="Its place in the list, from 0")

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import attempts

        return perform(self, lambda: attempts.load_attempt(self.index))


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


CLASSES = (
    HOUSEWRIGHT_OT_load_run,
    HOUSEWRIGHT_OT_load_attempt,
    HOUSEWRIGHT_OT_save_attempt,
    HOUSEWRIGHT_OT_import_members,
    HOUSEWRIGHT_OT_export_members,
)
