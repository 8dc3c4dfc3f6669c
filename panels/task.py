"""Choose a task and see its views."""

from typing import Any

import bpy

from ..operators import running
from ..operators.task import UNIT
from ..scene import references
from ..scene.properties import state
from . import task_cache
from .widgets import SidebarPanel, field, paragraph

CAPTIONS = {"top": "3D"}
LABELS = {"stories": "Storeys", "roof_type": "Roof"}


class HOUSEWRIGHT_UL_tasks(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, owner: Any, name: Any
    ) -> None:
        layout.label(text=item.name, translate=False)

    def draw_filter(self, context: Any, layout: Any) -> None:
        """Draws nothing, since the search field is above the list."""

    def filter_items(self, context: Any, browser: Any, name: str) -> Any:
        card, search = task_cache.card(), browser.search.lower()
        if not card or len(card.styles) != len(browser.tasks):
            return [], []
        shown = (
            browser.style in ("", style) and search in f"{task} {style}".lower()
            for task, style in card.styles.items()
        )
        return [self.bitflag_filter_item * is_shown for is_shown in shown], []


class VIEW3D_PT_housewright_task(SidebarPanel):
    bl_label = "Task"

    def draw(self, context: Any) -> None:
        layout, card, browser = self.layout, task_cache.card(), task_cache.browser()
        choice = layout.column(align=True)
        choice.enabled = running.status() is None
        filters = choice.row(align=True)
        filters.prop(browser, "search", text="", icon="VIEWZOOM", placeholder="Search")
        filters.prop(browser, "style", text="", icon="FILTER", placeholder="Style")
        choice.template_list(
            "HOUSEWRIGHT_UL_tasks", "", browser, "tasks", browser, "row", rows=3, maxrows=3
        )
        if card is None:
            layout.label(text="Loading…", icon="TIME")
        elif card.error:
            paragraph(layout.box(), context, card.error, "ERROR")
        else:
            facts = layout.column(align=True)
            facts.scale_y = 0.85
            if card.task_id not in card.styles:
                field(facts, "Task", card.task_id)
            if card.footprint:
                field(facts, "Footprint", "{:g} × {:g} m".format(*card.footprint))
            for name, value in card.constraints.items():
                if not (card.footprint and name.startswith("footprint_")):
                    field(facts, LABELS.get(name, name.replace("_", " ").title()), str(value))


class VIEW3D_PT_housewright_views(SidebarPanel):
    bl_label = "Views"
    bl_parent_id = "VIEW3D_PT_housewright_task"
    bl_options = {"DEFAULT_CLOSED"}  # so that the results are on the first screen

    def draw(self, context: Any) -> None:
        layout, card = self.layout, task_cache.card()
        if not (card and card.icons):
            layout.label(text="No views")
            return
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        scale = (context.region.width / context.preferences.system.ui_scale - 56) / 3 / UNIT
        for view, icon in card.icons.items():
            cell, caption = grid.column(align=True), CAPTIONS.get(view, view.title())
            cell.template_icon(icon_value=icon, scale=scale)
            large = cell.operator("housewright.open_view", text=caption)
            large.icon, large.caption = icon, f"{card.task_id}: {caption}"
        row = layout.row(align=True)
        row.operator("housewright.place_views", icon="IMAGE_REFERENCE", depress=references.placed())
        row.prop(state(), "show_footprint", toggle=True, icon="MESH_PLANE")


CLASSES = (HOUSEWRIGHT_UL_tasks, VIEW3D_PT_housewright_task, VIEW3D_PT_housewright_views)
