"""The attempts of a run, and files in and out."""

from typing import Any

import bpy

from ..base.wording import counted
from ..scene.properties import state
from .widgets import SidebarPanel


class HOUSEWRIGHT_UL_episodes(bpy.types.UIList):
    def draw_item(
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: Any,
        owner: Any,
        name: Any,
        index: int = 0,
    ) -> None:
        column = layout.column(align=True)
        column.scale_y = 0.85
        for text in (f"{item.task}, {item.agent}", f"    {item.cause.replace('_', ' ')}"):
            line = column.row()
            line.alignment = "LEFT"
            button = line.operator(
                "housewright.load_episode", text=text, emboss=False, translate=False
            )
            button.index = index

    def filter_items(self, context: Any, data: Any, name: str) -> Any:
        words = self.filter_name.lower().split()
        texts = (f"{each.agent} {each.task} {each.cause}".lower() for each in data.episodes)
        return [self.bitflag_filter_item * all(w in text for w in words) for text in texts], []

    def draw_filter(self, context: Any, layout: Any) -> None:
        layout.prop(
            self, "filter_name", text="", icon="VIEWZOOM", placeholder="Agent, task or cause"
        )


class VIEW3D_PT_housewright_attempts(SidebarPanel):
    bl_label = "Runs and Attempts"

    def draw(self, context: Any) -> None:
        layout = self.layout
        if count := len(state().episodes):
            layout.label(text=counted(count, "failed episode"))
            layout.template_list(
                "HOUSEWRIGHT_UL_episodes", "", state(), "episodes", state(), "episode", rows=4
            )
        column = layout.column(align=True)
        for index, attempt in enumerate(state().history):
            row = column.row(align=True)
            row.operator(
                "housewright.load_attempt",
                text=f"{attempt.label}: {attempt.outcome}",
                icon="CHECKMARK" if attempt.passed else "X",
                depress=attempt.name == state().shown_attempt,
            ).index = index
            row.operator("housewright.show_code", text="", icon="TEXT").index = index
        if len(state().history) > 1:
            row = column.row(align=True)
            row.prop_enum(state(), "colour", "VERDICT")
            row.prop_enum(state(), "colour", "CHANGES")
            row.prop(state(), "ghost", toggle=True)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("housewright.load_run", text="Open Run or Batch…", icon="FILEBROWSER")
        if folder := state().run_folder:
            row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = folder
        column.operator("housewright.save_attempt", icon="FILE_TICK")
        row = column.row(align=True)
        row.operator("housewright.import_members", text="Import…", icon="IMPORT")
        row.operator("housewright.export_members", text="Export…", icon="EXPORT")


CLASSES = (
    HOUSEWRIGHT_UL_episodes,
    VIEW3D_PT_housewright_attempts,
)
