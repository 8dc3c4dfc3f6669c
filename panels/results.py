"""The verdict, each test, and under a failed test its findings."""

import json
from functools import lru_cache
from typing import Any

from ..base.wording import counted
from ..scene.properties import FORMAT_VERSION, state
from .layout import SidebarPanel, paragraph

FINDINGS_SHOWN = 4

_parsed = lru_cache(maxsize=1)(json.loads)


class VIEW3D_PT_housewright_results(SidebarPanel):
    bl_label = "Results"

    def draw(self, context: Any) -> None:
        layout = self.layout
        row = layout.row(align=True)
        row.operator("housewright.validate", icon="CHECKMARK")
        row.operator("housewright.export_members", text="Export…", icon="EXPORT")
        if state().format_version > FORMAT_VERSION:
            paragraph(
                layout,
                context,
                "These results are from a newer Housewright. Update it, or validate again.",
                "INFO",
            )
        elif state().verdict:
            _draw_verdict(layout, context, _parsed(state().verdict))
        else:
            paragraph(layout, context, "No results yet. Run an agent or a script.", "INFO")


def _draw_verdict(layout: Any, context: Any, verdict: dict[str, Any]) -> None:
    tests, passed = verdict["tests"], verdict["all_passed"]
    heading = layout.box().column(align=True)
    outcome = f"{'Passed' if passed else 'Failed'}: {sum(tests.values())} of {len(tests)} tests"
    heading.label(text=outcome, icon="CHECKMARK" if passed else "CANCEL")
    members = counted(verdict["stability_details"]["total_members"], "member")
    heading.label(text=f"{verdict['task_id']}, {members}", translate=False)

    column = layout.column(align=True)
    for test, test_passed in tests.items():
        row = column.row()
        row.alert = not test_passed
        row.label(text=test.replace("_", " ").title(), icon="CHECKMARK" if test_passed else "X")
        findings = [
            (index, found)
            for index, found in enumerate(verdict["findings"])
            if found["test"] == test
        ]
        for index, found in findings[:FINDINGS_SHOWN]:
            box = column.box()
            paragraph(box, context, f"{found['message']}\n{found['fix']}")
            if found["members"]:
                text = f"Select {counted(len(found['members']), 'Member')}"
                box.operator(
                    "housewright.select_finding", text=text, icon="RESTRICT_SELECT_OFF"
                ).index = index
        if len(findings) > FINDINGS_SHOWN:
            column.label(text=f"… and {len(findings) - FINDINGS_SHOWN} more")
    for warning in verdict["warnings"]:
        paragraph(layout, context, warning, "INFO")
