"""Validating, and going to what failed."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Operator

from ..base.wording import counted
from ..scene import trust
from ..scene.properties import state
from .reporting import perform
from .running import Idle

NEIGHBOURS = 0.45  # m; what a loose end could be meant to meet


def _go_to(operator: Any, select: Callable[[], int]) -> set[Any]:
    """Selects a finding and looks at it; in local view, isolates it instead."""
    from ..sidebar import judging

    def work() -> str:
        if isolated := _in_viewport() and bpy.context.space_data.local_view:
            _view_operator("localview", frame_selected=False)
        if not (count := select()):
            return "None of its members is in the scene"
        _isolate() if isolated else judging.show_finding()
        return f"Selected {counted(count, 'object')}"

    return perform(operator, work)


def _isolate() -> None:
    from ..scene import current
    from ..sidebar import judging

    current.select(judging.neighbours(NEIGHBOURS))
    _view_operator("localview")
    judging.step_finding(0)


def _in_viewport() -> bool:
    return bool(bpy.context.area and bpy.context.area.type == "VIEW_3D")


def _view_operator(name: str, **options: Any) -> None:
    if _in_viewport():
        region = next(region for region in bpy.context.area.regions if region.type == "WINDOW")
        with bpy.context.temp_override(region=region):
            getattr(bpy.ops.view3d, name)(**options)


class HOUSEWRIGHT_OT_validate(Operator):
    """Check the members, as they stand, against the chosen rules"""

    bl_idname = "housewright.validate"
    bl_label = "Validate"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging

        return perform(self, lambda: judging.validate().headline)


class HOUSEWRIGHT_OT_allow_rules(Operator):
    """Let this scene's rules file run, with your rights, until Blender closes"""

    bl_idname = "housewright.allow_rules"
    bl_label = "Allow"

    def execute(self, context: Any) -> set[Any]:
        trust.allow(state().rules)
        return perform(self, lambda: f"Allowed {state().rules}")


class HOUSEWRIGHT_OT_select_finding(Operator):
    """Select and frame the members that this finding names"""

    bl_idname = "housewright.select_finding"
    bl_label = "Select Finding"
    bl_options = {"UNDO"}

    index: IntProperty(name="Finding", description="Its place among the verdict's findings, from 0")

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging

        return _go_to(self, lambda: judging.select_finding(self.index))


class HOUSEWRIGHT_OT_step_finding(Operator):
    """Go to the next or the previous finding"""

    bl_idname = "housewright.step_finding"
    bl_label = "Next Finding"
    bl_options = {"UNDO"}

    step: IntProperty(default=1)

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging

        return _go_to(self, lambda: judging.step_finding(self.step))


class HOUSEWRIGHT_OT_isolate(Operator):
    """Show only the finding's members and their neighbours, in local view; or show all again"""

    bl_idname = "housewright.isolate"
    bl_label = "Isolate"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _in_viewport()

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging

        def toggle() -> str:
            if context.space_data.local_view:
                _view_operator("localview")
            elif judging.step_finding(0):
                _isolate()
            return "Isolated" if context.space_data.local_view else "Showing everything"

        return perform(self, toggle)


class HOUSEWRIGHT_OT_select_member(Operator):
    """Select this member"""

    bl_idname = "housewright.select_member"
    bl_label = "Select Member"
    bl_options = {"UNDO"}

    member: StringProperty()

    def execute(self, context: Any) -> set[Any]:
        from ..scene import current

        number = self.member.rpartition("#")[2]
        state().piece = int(number) if number.isdecimal() else 1
        return perform(self, lambda: f"Selected {counted(current.select([self.member]), 'object')}")


class HOUSEWRIGHT_OT_show_example(Idle, Operator):
    """Build a small house with one joist that is too shallow, and go to it"""

    bl_idname = "housewright.show_example"
    bl_label = "Show an Example"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import building, judging

        def show() -> str:
            headline = building.show_example().headline
            judging.select_finding(0)
            judging.show_house()
            return headline

        return perform(self, show)


CLASSES = (
    HOUSEWRIGHT_OT_validate,
    HOUSEWRIGHT_OT_allow_rules,
    HOUSEWRIGHT_OT_select_finding,
    HOUSEWRIGHT_OT_step_finding,
    HOUSEWRIGHT_OT_isolate,
    HOUSEWRIGHT_OT_select_member,
    HOUSEWRIGHT_OT_show_example,
)
