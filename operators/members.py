"""Building, judging, selecting and exporting the members in the scene."""

from pathlib import Path
from types import ModuleType
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..base.wording import counted
from . import agent
from .reporting import perform


def _workbench() -> ModuleType:
    """Imported on first use, so that enabling the add-on is instant."""
    from ..harness.frame import workbench

    return workbench


class HOUSEWRIGHT_OT_run_script(Operator, ImportHelper):
    """Run a script that builds a house, and judge it. Your own objects are left as they are"""

    bl_idname = "housewright.run_script"
    bl_label = "Run Script"

    filter_glob: StringProperty(default="*.py;*.txt;*.md", options={"HIDDEN"})
    keep: BoolProperty(
        name="Keep Members",
        description="Run on top of the task's members, as a retry does, instead of replacing them",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return agent.status() is None

    def execute(self, context: Any) -> set[Any]:
        path, keep = Path(bpy.path.abspath(self.filepath)), self.keep
        return perform(
            self, lambda: _workbench().run_script(path, keep).headline, "Housewright Script"
        )


class HOUSEWRIGHT_OT_validate(Operator):
    """Check the task's members, as they stand, against the ten tests"""

    bl_idname = "housewright.validate"
    bl_label = "Validate"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[Any]:
        return perform(self, lambda: _workbench().validate().headline)


class HOUSEWRIGHT_OT_select_finding(Operator):
    """Select the members that this finding names"""

    bl_idname = "housewright.select_finding"
    bl_label = "Select Members"
    bl_options = {"UNDO"}

    index: IntProperty(name="Finding", description="Its place among the verdict's findings, from 0")

    def execute(self, context: Any) -> set[Any]:
        return perform(
            self, lambda: f"Selected {counted(_workbench().select_finding(self.index), 'object')}"
        )


class HOUSEWRIGHT_OT_export_members(Operator, ExportHelper):
    """Write the task's members as a submission"""

    bl_idname = "housewright.export_members"
    bl_label = "Export Members"

    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def execute(self, context: Any) -> set[Any]:
        path = Path(bpy.path.abspath(self.filepath))
        return perform(
            self, lambda: f"Exported {counted(_workbench().export_members(path), 'member')}"
        )


CLASSES = (
    HOUSEWRIGHT_OT_run_script,
    HOUSEWRIGHT_OT_validate,
    HOUSEWRIGHT_OT_select_finding,
    HOUSEWRIGHT_OT_export_members,
)
