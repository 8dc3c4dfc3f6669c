"""Says what it means to run a model's code here, before it first happens."""

from typing import Any

import bpy

from ..scene.preferences import preferences

WARNING = (
    "The script runs inside this Blender, with your rights.",
    "Your objects are protected, and a recovery copy is saved first.",
    "The guards stop accidents, not attacks, and a crash",
    "closes Blender. Isolated scripts run in a separate Blender.",
)


def is_needed() -> bool:
    return not (bpy.app.background or preferences().consented or preferences().isolated)


class HOUSEWRIGHT_OT_consent(bpy.types.Operator):
    """Agree to run a model's code in this Blender"""

    bl_idname = "housewright.consent"
    bl_label = "Run a Model's Code Here?"
    bl_options = {"INTERNAL"}

    # What the user had pressed.
    operator: bpy.props.StringProperty()
    option: bpy.props.StringProperty()

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, width=400, confirm_text="Run")

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for line in WARNING:
            column.label(text=line)
        self.layout.prop(preferences(), "isolated")

    def execute(self, context: Any) -> set[Any]:
        preferences().consented = context.preferences.is_dirty = True
        options = {self.option: True} if self.option else {}
        getattr(bpy.ops.housewright, self.operator)("INVOKE_DEFAULT", **options)
        return {"FINISHED"}


def ask(operator: str, option: str = "") -> set[Any]:
    bpy.ops.housewright.consent("INVOKE_DEFAULT", operator=operator, option=option)
    return {"CANCELLED"}
