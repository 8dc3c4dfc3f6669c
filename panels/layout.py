"""The layout track: a case, an agent, and the plan's score."""

import json
from functools import lru_cache
from typing import Any

from ..operators import running
from ..scene.layout import objects
from ..scene.layout.properties import FORMAT_VERSION, layout_state
from ..validation.layout.thresholds import WEIGHTS
from .widgets import SidebarPanel, agent_fields, paragraph, run_row

FINDINGS_SHOWN, BRIEF_LINES = 40, 30
_parsed = lru_cache(maxsize=1)(json.loads)


class LayoutPanel(SidebarPanel):
    track = "layout"


class VIEW3D_PT_housewright_layout_case(LayoutPanel):
    bl_label = "Case"

    def draw(self, context: Any) -> None:
        from ..scene.layout.properties import chosen_brief

        stored = layout_state()
        column = self.layout.column(align=True)
        column.enabled = running.status() is None
        column.prop(stored, "case", text="")
        column.prop(stored, "cases", text="", placeholder="Your own cases")
        brief, error = chosen_brief()
        if brief:
            paragraph(self.layout, context, brief, most=BRIEF_LINES)
        else:
            paragraph(self.layout, context, error, "ERROR")


class VIEW3D_PT_housewright_layout_plan(LayoutPanel):
    bl_label = "Plan"

    def draw(self, context: Any) -> None:
        layout = self.layout
        agent_fields(layout).prop(layout_state(), "attempts")
        run_row(layout, context, "housewright.layout_run")
        row = layout.row(align=True)
        row.operator("housewright.layout_load", text="Load…")
        row.operator("housewright.layout_reference")
        row.operator("housewright.layout_save", text="Save…")
        if source := layout_state().source:
            layout.operator("housewright.layout_frame", icon="HOME")
            paragraph(layout, context, source)


class VIEW3D_PT_housewright_layout_design(LayoutPanel):
    bl_label = "Design a House"

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        column.prop(layout_state(), "brief", text="", placeholder="Two bedrooms, an office, …")
        column.operator("housewright.layout_design", icon="PLAY")


class VIEW3D_PT_housewright_layout_score(LayoutPanel):
    bl_label = "Score"

    def draw(self, context: Any) -> None:
        layout, stored = self.layout, layout_state()
        if stored.format_version > FORMAT_VERSION:
            return paragraph(layout, context, "This plan is from a newer Housewright.", "INFO")
        if not stored.score:
            return paragraph(layout, context, "No plan yet. Generate or load one.", "INFO")
        score = _parsed(stored.score)
        layout.operator("housewright.layout_score", icon="FILE_REFRESH")
        heading = layout.box().column(align=True)
        heading.label(text=f"{score['score']:g} of 100: {score['band']}")
        for warning in score["warnings"]:
            paragraph(heading, context, warning, "INFO")
        if stored.scored != objects.digest():
            heading.alert = True
            paragraph(heading, context, "Stale: the rooms or the case have changed.", "ERROR")
        column, findings = layout.column(align=True), score["findings"][:FINDINGS_SHOWN]
        for part, weight in WEIGHTS.items():
            share = score["parts"][part]
            split = column.split(factor=0.68)
            split.alert = share < 1
            icon: Any = "CANCEL" if share < 1 else "KEYTYPE_JITTER_VEC"
            split.label(text=part.replace("_", " ").title(), icon=icon)
            split.label(text=f"{round(share * weight, 1):g} of {weight}")
            _draw_findings(column, context, findings, {part})
        if beside := {found["kind"] for found in findings} - set(WEIGHTS):
            column.separator()
            column.label(text="Also Found", icon="HOME")
            _draw_findings(column, context, findings, beside)
        if (more := len(score["findings"]) - len(findings)) > 0:
            column.label(text=f"{more} more findings")
        _draw_active_room(layout, context)


def _draw_findings(column: Any, context: Any, findings: list[Any], kinds: set[str]) -> None:
    for index, found in enumerate(findings):
        if found["kind"] not in kinds:
            continue
        is_chosen, rooms = index == layout_state().finding, ", ".join(found["rooms"])
        lead = f"−{found['points']:g}" if found["points"] else found["kind"].replace("_", " ")
        column.operator(
            "housewright.layout_select_finding",
            text=f"{lead.capitalize()}: {rooms or found['message']}",
            depress=is_chosen,
            translate=False,
        ).index = index
        if is_chosen:
            box = column.box()
            paragraph(box, context, found["message"])
            paragraph(box, context, found["fix"], "MODIFIER")


def _draw_active_room(layout: Any, context: Any) -> None:
    room = context.view_layer.objects.active
    if room and all(tag in room for tag in (objects.ROOM, objects.TYPE, objects.LEVEL)):
        column = layout.column(align=True)
        column.use_property_split, column.use_property_decorate = True, False
        column.separator()
        column.label(text=room.name, icon="OBJECT_DATA", translate=False)
        column.prop(room, f'["{objects.TYPE}"]', text="Type")
        column.prop(room, "dimensions", index=0, text="Width")
        column.prop(room, "dimensions", index=1, text="Depth")


CLASSES = (
    VIEW3D_PT_housewright_layout_case,
    VIEW3D_PT_housewright_layout_plan,
    VIEW3D_PT_housewright_layout_design,
    VIEW3D_PT_housewright_layout_score,
)
