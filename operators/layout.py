"""Generating, loading, scoring, framing and saving a floor plan."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..base.wording import counted
from .reporting import perform
from .running import ActiveRun, Idle, Running


class HOUSEWRIGHT_OT_layout_run(Running, Operator):
    """Ask the agent for a floor plan, show it in place of the last one, and score it"""

    bl_idname = "housewright.layout_run"
    bl_label = "Generate"

    def new_run(self) -> ActiveRun:
        from ..sidebar import layout

        return layout.start()


class HOUSEWRIGHT_OT_layout_design(Running, Operator):
    """Ask the agent for a livable plan for your brief, frame it, and judge the frame"""

    bl_idname = "housewright.layout_design"
    bl_label = "Design"

    def new_run(self) -> ActiveRun:
        from ..sidebar import layout

        return layout.start_design()


class HOUSEWRIGHT_OT_layout_frame(Idle, Operator):
    """Build a timber frame for the rooms as they stand now, and judge it"""

    bl_idname = "housewright.layout_frame"
    bl_label = "Frame This Plan"

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import layout

        return perform(self, lambda: layout.frame().headline, "Housewright Frame")


class HOUSEWRIGHT_OT_layout_load(Idle, Operator, ImportHelper):
    """Show and score a plan from a file: rooms, a graph, or a ProcTHOR or Holodeck house"""

    bl_idname = "housewright.layout_load"
    bl_label = "Load Plan"

    filter_glob: StringProperty(default="*.json;*.yaml;*.yml;*.txt;*.md;*.py", options={"HIDDEN"})

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import layout

        file = Path(bpy.path.abspath(self.filepath))
        return perform(self, lambda: layout.load(file).headline, "Housewright Plan")


class HOUSEWRIGHT_OT_layout_reference(Idle, Operator):
    """Show a plan that meets this case in full"""

    bl_idname = "housewright.layout_reference"
    bl_label = "Reference"

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import layout

        return perform(self, lambda: layout.show_reference().headline, "Housewright Plan")


class HOUSEWRIGHT_OT_layout_score(Idle, Operator):
    """Score the rooms as they stand now, and draw their walls, doors and labels again"""

    bl_idname = "housewright.layout_score"
    bl_label = "Score Again"

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import layout

        return perform(self, lambda: layout.score_again().headline, "Housewright Score")


class HOUSEWRIGHT_OT_layout_select_finding(Operator):
    """Select the rooms that this finding names"""

    bl_idname = "housewright.layout_select_finding"
    bl_label = "Select Finding"
    bl_options = {"UNDO"}

    index: IntProperty(name="Finding", description="Its place among the score's findings, from 0")

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import layout

        return perform(
            self, lambda: f"Selected {counted(layout.select_finding(self.index), 'room')}"
        )


class HOUSEWRIGHT_OT_layout_save(Operator, ExportHelper):
    """Write the rooms as they stand now to a plan's file"""

    bl_idname = "housewright.layout_save"
    bl_label = "Save Plan"

    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import layout

        file = Path(bpy.path.abspath(self.filepath))
        return perform(self, lambda: f"Saved {layout.save(file)}")


CLASSES = (
    HOUSEWRIGHT_OT_layout_run,
    HOUSEWRIGHT_OT_layout_design,
    HOUSEWRIGHT_OT_layout_frame,
    HOUSEWRIGHT_OT_layout_load,
    HOUSEWRIGHT_OT_layout_reference,
    HOUSEWRIGHT_OT_layout_score,
    HOUSEWRIGHT_OT_layout_select_finding,
    HOUSEWRIGHT_OT_layout_save,
)
