"""Run an agent, or a script from elsewhere."""

from typing import Any

from ..operators import running
from ..scene.properties import state
from .widgets import SidebarPanel, agent_fields, run_row


class VIEW3D_PT_housewright_agent(SidebarPanel):
    bl_label = "Agent"

    def draw(self, context: Any) -> None:
        layout = self.layout
        settings = agent_fields(layout)
        for name in ("protocol", "attempts"):
            settings.prop(state(), name)
        run_row(layout, context, "housewright.run_agent", with_step=True)


class VIEW3D_PT_housewright_design(SidebarPanel):
    bl_label = "Feedback and Loads"
    bl_parent_id = "VIEW3D_PT_housewright_agent"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        settings = self.layout.column(align=True)
        settings.enabled = running.status() is None
        settings.row(align=True).prop(state(), "detail", expand=True)
        pictures = settings.row()
        pictures.enabled = state().detail == "detailed"
        pictures.prop(state(), "pictures")
        settings.separator()
        settings.prop(state(), "species", text="")
        settings.prop(state(), "snow")


class VIEW3D_PT_housewright_script(SidebarPanel):
    bl_label = "Script or Chat Window"
    bl_parent_id = "VIEW3D_PT_housewright_agent"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout = self.layout
        row = layout.row(align=True)
        row.operator("housewright.copy_prompt", text="Prompt", icon="COPYDOWN")
        row.operator("housewright.copy_feedback", text="Feedback", icon="COPYDOWN")
        column = layout.column(align=True)
        column.operator("housewright.run_clipboard", icon="PASTEDOWN")
        column.operator("housewright.run_script", text="Run File…", icon="FILE_SCRIPT")
        row = column.row(align=True)
        row.prop(state(), "text", text="")
        row.operator("housewright.run_text", text="", icon="PLAY")
        layout.prop(state(), "keep")


CLASSES = (VIEW3D_PT_housewright_agent, VIEW3D_PT_housewright_design, VIEW3D_PT_housewright_script)
