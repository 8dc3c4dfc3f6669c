"""The home track: going through the samples, and running an agent on one."""

from typing import Any

import bpy

from .reporting import perform
from .running import ActiveRun, Idle, Running


class HOUSEWRIGHT_OT_home_step(Idle, bpy.types.Operator):
    """Show the next or the previous sample"""

    bl_idname = "housewright.home_step"
    bl_label = "Another Sample"
    bl_options = {"INTERNAL"}

    by: bpy.props.IntProperty(default=1, options={"SKIP_SAVE"})

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import home

        return perform(self, lambda: home.step(self.by))


class HOUSEWRIGHT_OT_home_run(Running, bpy.types.Operator):
    """Give the agent the request and the tools, and score its commands"""

    bl_idname = "housewright.home_run"
    bl_label = "Run"

    def new_run(self) -> ActiveRun:
        from ..sidebar import home

        return home.start()


CLASSES = (HOUSEWRIGHT_OT_home_step, HOUSEWRIGHT_OT_home_run)
