"""The attempts of a run, and files in and out."""

from typing import Any

from ..scene.properties import state
from .widgets import SidebarPanel


class VIEW3D_PT_housewright_attempts(SidebarPanel):
    bl_label = "Attempts"

    def draw(self, context: Any) -> None:
        layout = self.layout
        column = layout.column(align=True)
        for index, attempt in enumerate(state().history):
            column.operator(
                "housewright.load_attempt",
                text=f"{attempt.label}: {attempt.outcome}",
                icon="CHECKMARK" if attempt.passed else "X",
                depress=attempt.name == state().shown_attempt,
            ).index = index
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("housewright.load_run", text="Open Run…", icon="FILEBROWSER")
        if folder := state().run_folder:
            row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = folder
        column.operator("housewright.save_attempt", icon="FILE_TICK")
        row = column.row(align=True)
        row.operator("housewright.import_members", text="Import…", icon="IMPORT")
        row.operator("housewright.export_members", text="Export…", icon="EXPORT")


CLASSES = (VIEW3D_PT_housewright_attempts,)
