"""The active object's place in the structure."""

from typing import Any

from ..scene.properties import state
from ..scene.units import is_imperial
from . import watcher
from .widgets import SidebarPanel, field, is_over, loads_in, paragraph, used

NAMES_SHOWN = 4


class VIEW3D_PT_housewright_member(SidebarPanel):
    bl_label = "Member"

    def draw(self, context: Any) -> None:
        layout, cache = self.layout, watcher.scene_cache()
        if not (report := cache.member):
            hint = "Select a member." if cache.snapshot else "Validate, then select a member."
            paragraph(layout, context, hint, "INFO")
            return
        from ..validation.frame.cut_list import length_text, section_text

        layout.label(text=report.name, icon="OBJECT_DATA", translate=False)
        if cache.pieces > 1:
            layout.prop(state(), "piece", text=f"Piece, of {cache.pieces}")
        facts, imperial = layout.column(align=True), is_imperial()
        field(facts, "Role", report.role)
        picker, section = field(facts, "Section", ""), section_text(*report.section, imperial)
        picker.enabled = cache.pieces == 1
        picker.operator_menu_enum("housewright.set_section", "section", text=section)
        facts = layout.column(align=True)
        facts.scale_y = 0.85
        field(facts, "Length", length_text(report.length, imperial))
        if report.span:
            field(facts, "Clear Span", length_text(report.span, imperial))
        field(
            facts, "Tension" if report.axial > 0 else "Compression", f"{abs(report.axial):.2f} kN"
        )
        field(facts, "Shear", f"{report.shear:.2f} kN")
        field(facts, "Moment", f"{report.moment:.2f} kN·m")
        verdict, fresh = watcher.verdict(), cache.snapshot and not cache.snapshot.stale
        if verdict and fresh and (load := loads_in(verdict).get(report.name)):
            field(facts, "Load", f"{load['load']:.2f} kN")
            share = field(facts, "Utilisation", "")
            share.alert = is_over(load, verdict)
            share.label(text=f"{used(load):.1%}")
            field(facts, "Governs", load["governs"].capitalize())
        on_the_ground = report.reaches_ground and len(report.path) == 1
        _names(
            layout, "Carried By", report.carried_by, "The ground" if on_the_ground else "Nothing"
        )
        _names(layout, "Carries", report.carries, "Nothing")
        _names(layout, "Path Down", report.path[1:], "", most=len(report.path))
        row = layout.row()
        row.alert = not report.reaches_ground
        if report.reaches_ground:
            row.label(text="Reaches the ground", icon="CHECKMARK")
        else:
            paragraph(row, context, f"The path ends at {report.path[-1]}", "ERROR")


def _names(layout: Any, title: str, names: list[str], empty: str, most: int = NAMES_SHOWN) -> None:
    if not (names or empty):
        return
    column = field(layout, title, "" if names else empty)
    for name in names[:most]:
        column.operator("housewright.select_member", text=name, translate=False).member = name
    if len(names) > most:
        column.label(text=f"and {len(names) - most} more")


CLASSES = (VIEW3D_PT_housewright_member,)
