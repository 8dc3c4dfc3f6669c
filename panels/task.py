"""Choose a task and see its views."""

from typing import Any

import bpy

from ..base.wording import counted
from ..operators import running
from ..operators.task import UNIT
from ..scene import references
from ..scene.properties import PLAN_TASK, state
from . import task_cache
from .widgets import SidebarPanel, paragraph

CAPTIONS = {"top": "3D"}
UNSAID = ("style", "wings_included", "complexity")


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
            paragraph(
                layout.box(), context, card.error, "INFO" if card.key[1] == PLAN_TASK else "ERROR"
            )
        else:
            paragraph(layout, context, _in_words(card))
            _draw_views(layout, context, card)


def _in_words(card: task_cache.TaskCard) -> str:
    facts = [card.task_id] * (card.task_id not in card.styles)
    if card.footprint:
        facts.append("{:g} × {:g} m".format(*card.footprint))
    for name, value in card.constraints.items():
        if name == "stories" and isinstance(value, int):
            facts.append(counted(value, "storey"))
        elif name not in UNSAID and not (card.footprint and name.startswith("footprint_")):
            facts.append(
                f"{value} roof" if name == "roof_type" else f"{name.replace('_', ' ')} {value}"
            )
    return ", ".join(facts)


def _draw_views(layout: Any, context: Any, card: task_cache.TaskCard) -> None:
    if not card.icons:
        return
    grid = layout.grid_flow(row_major=True, columns=5, even_columns=True, align=True)
    scale = (context.region.width / context.preferences.system.ui_scale - 56) / 5 / UNIT
    for view, icon in card.icons.items():
        cell, caption = grid.column(align=True), CAPTIONS.get(view, view.title())
        cell.template_icon(icon_value=icon, scale=scale)
        large = cell.operator("housewright.open_view", text=caption)
        large.icon, large.caption = icon, f"{card.task_id}: {caption}"
    row = layout.row(align=True)
    row.operator("housewright.place_views", text="Place", depress=references.placed())
    row.prop(state(), "show_footprint", toggle=True)
    row.prop(state(), "ghost", toggle=True)


CLASSES = (HOUSEWRIGHT_UL_tasks, VIEW3D_PT_housewright_task)
