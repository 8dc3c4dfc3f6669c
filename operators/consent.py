"""Says what it means to run a script in this Blender, before it first happens."""

from typing import Any

import bpy

from ..scene.preferences import preferences

WARNING = (
    "The script runs inside this Blender, with your rights.",
    "Your objects are protected, and a recovery copy is saved first.",
    "The guards stop accidents, not attacks, and a crash",
    "closes Blender. The other choice confines it in another.",
)


def is_needed(for_agent: bool = False) -> bool:
    runs_here = preferences().agents_here if for_agent else not preferences().isolated
    return runs_here and not (bpy.app.background or preferences().consented)


class HOUSEWRIGHT_OT_consent(bpy.types.Operator):
    """Agree to run scripts in this Blender"""

    bl_idname = "housewright.consent"
    bl_label = "Run the Script Here?"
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
        is_own = self.operator in ("run_script", "run_text")
        self.layout.prop(preferences(), "isolated" if is_own else "agents_here")

    def execute(self, context: Any) -> set[Any]:
        preferences().consented = context.preferences.is_dirty = True
        options = {self.option: True} if self.option else {}
        getattr(bpy.ops.housewright, self.operator)("INVOKE_DEFAULT", **options)
        return {"FINISHED"}


def ask(operator: str, option: str = "") -> set[Any]:
    bpy.ops.housewright.consent("INVOKE_DEFAULT", operator=operator, option=option)
    return {"CANCELLED"}
