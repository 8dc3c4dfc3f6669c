"""A task's views: large, or around the model."""

from typing import Any

from bpy.props import IntProperty, StringProperty
from bpy.types import Operator

from ..base.wording import counted
from ..scene import references
from .reporting import perform

LARGE = 520  # px
UNIT = 20  # px to a unit of an icon's scale


class HOUSEWRIGHT_OT_open_view(Operator):
    """Show this view large"""

    bl_idname = "housewright.open_view"
    bl_label = "View"
    bl_options = {"INTERNAL"}

    icon: IntProperty()
    caption: StringProperty()

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_popup(self, width=LARGE)

    def draw(self, context: Any) -> None:
        self.layout.label(text=self.caption)
        self.layout.template_icon(icon_value=self.icon, scale=LARGE / UNIT)

    def execute(self, context: Any) -> set[Any]:
        return {"FINISHED"}


class HOUSEWRIGHT_OT_place_views(Operator):
    """Stand the four elevations around the model at true scale, or take them away"""

    bl_idname = "housewright.place_views"
    bl_label = "Place Views"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import judging, tasks

        if references.placed():
            references.remove()
            return {"FINISHED"}
        return perform(
            self, lambda: f"Placed {counted(tasks.place_views(judging.task_centre()), 'view')}"
        )


CLASSES = (HOUSEWRIGHT_OT_open_view, HOUSEWRIGHT_OT_place_views)
