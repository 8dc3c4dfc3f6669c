"""The verdict, each test, and under a failed test its findings."""

from typing import Any

from ..base.wording import counted
from ..scene.properties import state
from . import watcher
from .widgets import SidebarPanel, field, paragraph

FINDINGS_SHOWN = 4  # under each test, around the chosen one


class VIEW3D_PT_housewright_results(SidebarPanel):
    bl_label = "Results"

    def draw(self, context: Any) -> None:
        layout, verdict = self.layout, watcher.verdict()
        column = layout.column(align=True)
        column.prop(state(), "scope", text="")
        if state().scope == "COLLECTION":
            column.prop(state(), "collection", text="")
        row = column.row(align=True)
        row.operator("housewright.validate", icon="CHECKMARK")
        row.prop(state(), "live", toggle=True, icon="FILE_REFRESH")
        cache = watcher.scene_cache()
        if verdict and cache.error and not cache.snapshot:
            box = layout.box()
            box.alert = True
            paragraph(box, context, f"Not judged. {cache.error}", "ERROR")
        elif verdict:
            _draw_heading(layout, context, verdict)
            _draw_tests(layout, context, verdict)
        elif state().verdict:
            paragraph(
                layout,
                context,
                "These results are from a newer Housewright. Update it, or validate again.",
                "INFO",
            )
        else:
            paragraph(layout, context, "No results yet. Run an agent, or:", "INFO")
            layout.operator("housewright.show_example", icon="HOME")


def _draw_heading(layout: Any, context: Any, verdict: dict[str, Any]) -> None:
    tests, passed, cache = verdict["tests"], verdict["all_passed"], watcher.scene_cache()
    heading = layout.box().column(align=True)
    outcome = (
        f"{'Passed' if passed else 'Failed'}: {sum(tests.values())} of {len(tests)} tests pass"
    )
    heading.label(text=outcome, icon="CHECKMARK" if passed else "CANCEL")
    if likeness := verdict.get("likeness"):
        score = f"Likeness {int(likeness['score'] * 100 + 1e-6) / 100:.2f}"
        alike = "sound and alike" if passed else "alike"
        text = f"{score}: {alike if likeness['alike'] else 'not alike'}"
        heading.label(text=text, icon=_icon(likeness["alike"]))
        if likeness["hint"]:
            paragraph(heading, context, likeness["hint"])
    members = counted(verdict["stability_details"]["total_members"], "member")
    heading.label(text=", ".join(filter(None, [verdict["task_id"], members])), translate=False)
    paragraph(heading, context, f"Rules: {verdict['rules'].replace(',', ', ')}")
    if cache.error or (cache.snapshot and cache.snapshot.stale):
        heading.alert = True
        paragraph(
            heading,
            context,
            cache.error or "Stale: the members or the rules have changed. Press Validate.",
            "ERROR",
        )
    layout.row(align=True).prop(state(), "colour", expand=True)
    if loads := verdict.get("loads"):
        totals = layout.column(align=True)
        totals.scale_y = 0.85
        field(totals, "Load", f"{loads['applied']:,.1f} kN")
        field(totals, "Reactions", f"{loads['reactions']:,.1f} kN")
    elif state().colour == "LOAD":
        paragraph(layout, context, "These rules work out no loads. Choose strict.", "INFO")
    if count := len(verdict["findings"]):
        row = layout.row(align=True)
        row.operator("housewright.step_finding", text="", icon="TRIA_LEFT").step = -1
        row.operator("housewright.step_finding", text=f"{state().finding + 1} of {count}").step = 0
        row.operator("housewright.step_finding", text="", icon="TRIA_RIGHT").step = 1
        row.operator("housewright.isolate", depress=bool(context.space_data.local_view))


def _draw_tests(layout: Any, context: Any, verdict: dict[str, Any]) -> None:
    for warning in verdict["warnings"]:  # one, as of the wrong unit, may explain all the findings
        paragraph(layout, context, warning, "INFO")
    column = layout.column(align=True)
    for test, passed in verdict["tests"].items():
        row = column.row()
        row.alert = not passed
        row.label(text=test.replace("_", " ").title(), icon=_icon(passed))
        indices = [
            index for index, found in enumerate(verdict["findings"]) if found["test"] == test
        ]
        first = (
            max(indices.index(state().finding) - FINDINGS_SHOWN + 1, 0)
            if state().finding in indices
            else 0
        )
        for index in indices[first : first + FINDINGS_SHOWN]:
            _draw_finding(column, context, verdict["findings"][index], index)
        if len(indices) > FINDINGS_SHOWN:
            column.label(
                text=f"{len(indices) - FINDINGS_SHOWN} more; use the arrows", icon="BLANK1"
            )


def _draw_finding(column: Any, context: Any, found: dict[str, Any], index: int) -> None:
    chosen, names = index == state().finding, found["members"]
    subject = names[0] if len(names) == 1 else counted(len(names), "member") if names else "Missing"
    measured = _amount(found["measured"], found["unit"])
    text = f"{subject}: {measured}" if names else found["message"]
    button = column.operator(
        "housewright.select_finding", text=text, depress=chosen, translate=False
    )
    button.index = index
    if chosen:
        limit = f"Measured {measured}, limit {_amount(found['limit'], found['unit'])}"
        box = column.box()
        if found["unit"] or names:  # the official validator measures nothing
            paragraph(box, context, limit, "DRIVER_DISTANCE")
        paragraph(box, context, found["message"])
        paragraph(box, context, found["fix"], "MODIFIER")


def _amount(value: float, unit: str) -> str:
    if known := {"share": f"{value:.1%}", "m": f"{value:.2f} m", "mm": f"{value:.1f} mm"}.get(unit):
        return known
    if unit.endswith("s") and float(value).is_integer():
        return counted(int(value), unit.removesuffix("s"))
    return f"{value:.4g} {unit}".strip()


def _icon(passed: bool) -> str:
    """Returns a green icon for a pass, or a cross that the row turns red."""
    return "KEYTYPE_JITTER_VEC" if passed else "CANCEL"


CLASSES = (VIEW3D_PT_housewright_results,)
