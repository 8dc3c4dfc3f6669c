"""The timber by section and length."""

from itertools import groupby
from typing import Any

from ..scene.units import is_imperial
from . import watcher
from .widgets import SidebarPanel, field, paragraph

LENGTHS_SHOWN = 30  # of one section


class VIEW3D_PT_housewright_cut_list(SidebarPanel):
    bl_label = "Cut List"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, cuts = self.layout, watcher.scene_cache().cuts
        if not cuts:
            return paragraph(layout, context, "Validate a house first.", "INFO")
        from ..validation.frame.cut_list import volume_text

        field(layout, "Timber", volume_text(sum(cut.volume for cut in cuts), is_imperial()))
        for section, group in groupby(cuts, lambda cut: cut.section):
            own = list(group)
            header, body = layout.panel(f"housewright_cuts_{section}", default_closed=True)
            header.label(text=f"{section}: {sum(cut.count for cut in own):,}", translate=False)
            if body:
                column = body.column(align=True)
                column.scale_y = 0.85
                for cut in own[:LENGTHS_SHOWN]:
                    field(column, f"{cut.count} ×", cut.length)
                if len(own) > LENGTHS_SHOWN:
                    column.label(text="The CSV has the rest.")
        layout.operator("housewright.export_cut_list", text="Export CSV…", icon="EXPORT")


CLASSES = (VIEW3D_PT_housewright_cut_list,)
