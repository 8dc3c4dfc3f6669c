"""Choose a task and see its views."""

from typing import Any

from ..operators import agent
from ..scene.properties import state
from . import task_card
from .layout import SidebarPanel, paragraph

CAPTIONS = {"top": "3D"}


class VIEW3D_PT_housewright_task(SidebarPanel):
    bl_label = "Task"

    def draw(self, context: Any) -> None:
        layout, card = self.layout, task_card.current()
        choice = layout.row()
        choice.enabled = agent.status() is None
        choice.prop(
            state(), "task_id", text="", icon="HOME", placeholder=card.task_id if card else ""
        )
        if card is None:
            layout.label(text="Loading…", icon="TIME")
        elif card.error:
            paragraph(layout.box(), context, card.error, "ERROR")
        else:
            paragraph(layout, context, card.description)
            grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
            # Three thumbnails fill the sidebar's width; a unit of scale is 20 px.
            scale = (context.region.width / context.preferences.system.ui_scale - 56) / 3 / 20
            for view, icon in card.icons.items():
                cell = grid.column(align=True)
                cell.template_icon(icon_value=icon, scale=scale)
                caption = cell.row()
                caption.alignment = "CENTER"
                caption.label(text=CAPTIONS.get(view, view.title()))
