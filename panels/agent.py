"""Run an agent or a script."""

from typing import Any

from ..operators import agent
from ..scene.properties import state
from .layout import SidebarPanel, paragraph


class VIEW3D_PT_housewright_agent(SidebarPanel):
    bl_label = "Agent"

    def draw(self, context: Any) -> None:
        layout, status = self.layout, agent.status()
        settings = layout.column()
        settings.enabled = status is None
        settings.prop(state(), "agent", text="", icon="USER")
        limits = settings.column(align=True)
        limits.prop(state(), "attempts")
        limits.prop(state(), "timeout", text="Time Limit (s)")
        settings.prop(state(), "isolated")

        row = layout.row(align=True)
        if status:
            row.label(text=status, icon="TIME")
            row.operator("housewright.cancel", text="", icon="CANCEL")
        else:
            row.operator("housewright.run_agent", icon="PLAY")
            row.operator("housewright.run_script", text="Run Script…", icon="TEXT")
        if state().error:
            box = layout.box()
            box.alert = True
            paragraph(box, context, state().error, "ERROR")
        if state().run_folder:
            layout.operator(
                "wm.path_open", text="Open Run Folder", icon="FILE_FOLDER"
            ).filepath = state().run_folder
