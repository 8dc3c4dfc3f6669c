"""The verdict: first the chosen finding with its cure, and then all the tests."""

from typing import Any

from ..base.wording import counted, listed
from ..scene import trust
from ..scene.properties import state
from . import watcher
from .widgets import SidebarPanel, field, paragraph

FINDINGS_SHOWN = 4  # under each test
LINES_SHOWN = 7  # of a message, so that its cure is never pushed off the screen


class VIEW3D_PT_housewright_results(SidebarPanel):
    bl_label = "Results"

    def draw(self, context: Any) -> None:
        layout, verdict, cache = self.layout, watcher.verdict(), watcher.scene_cache()
        _draw_controls(layout, context)
        if verdict and cache.error and not cache.snapshot:
            _alert(layout, context, f"Not judged. {cache.error}")
        elif verdict:
            _draw_heading(layout, context, verdict)
            if 0 <= state().finding < len(verdict["findings"]):
                _draw_finding(layout, context, verdict)
            if (likeness := verdict.get("likeness")) and likeness["hint"]:
                paragraph(layout.box(), context, likeness["hint"], "IMAGE_REFERENCE")
            _draw_display(layout, context, verdict)
            _draw_tests(layout, context, verdict)
        elif state().verdict:
            text = "These results are from a newer Housewright. Update it, or validate again."
            paragraph(layout, context, text, "INFO")
        else:
            paragraph(layout, context, "No results yet. Run an agent, or:", "INFO")
            layout.operator("housewright.show_example", icon="HOME")


def _draw_controls(layout: Any, context: Any) -> None:
    column = layout.column(align=True)
    row = column.row(align=True)
    row.prop(state(), "scope", text="")
    row.prop(state(), "rules", text="")
    if state().scope == "COLLECTION":
        column.prop(state(), "collection", text="")
    row = column.row(align=True)
    row.operator("housewright.validate", icon="CHECKMARK")
    row.prop(state(), "live", toggle=True, icon="FILE_REFRESH")
    if trust.is_needed(state().rules):
        box, file = layout.box(), trust.located(state().rules)[0]
        paragraph(box, context, f"These rules are Python code: {file}", "ERROR")
        box.operator("housewright.allow_rules")


def _draw_heading(layout: Any, context: Any, verdict: dict[str, Any]) -> None:
    tests, cache = verdict["tests"], watcher.scene_cache()
    failed, heading = len(tests) - sum(tests.values()), layout.column(align=True)
    outcome = (
        f"Fails {failed} of {len(tests)} tests"
        if failed
        else f"Sound: passes all {len(tests)} tests"
    )
    if cache.snapshot and cache.snapshot.stale and state().live and not cache.error:
        heading.label(text="Judging your edit…", icon="TIME")
    else:
        _line(heading, outcome, not failed)
    if likeness := verdict.get("likeness"):
        score = int(likeness["score"] * 100 + 1e-6) / 100
        words = "Like its views" if likeness["alike"] else "Not like its views"
        _line(heading, f"{words} ({score:.2f})", likeness["alike"])
    if cache.error or (cache.snapshot and cache.snapshot.stale and not state().live):
        _alert(layout, context, cache.error or "The house or the rules changed. Press Validate.")
    if cache.outsiders:
        box = _alert(
            layout, context, f"In the house, but not judged: {listed(cache.outsiders, 3)}."
        )
        box.operator("housewright.adopt")
    for warning in verdict["warnings"]:  # one, as of the wrong unit, may explain all the findings
        paragraph(layout, context, warning, "INFO")


def _draw_finding(layout: Any, context: Any, verdict: dict[str, Any]) -> None:
    findings, cache, box = verdict["findings"], watcher.scene_cache(), layout.box()
    found = findings[state().finding]
    paragraph(box, context, found["message"], most=LINES_SHOWN)
    paragraph(box, context, found["fix"], "MODIFIER")
    if cache.snapshot and not cache.snapshot.stale:
        if cache.repair:
            column = box.column(align=True)
            button = column.row()
            button.scale_y = 1.3
            button.operator("housewright.apply_fix", icon="CHECKMARK")
            paragraph(column, context, f"{cache.repair.title}.")
        elif cache.is_seeking:
            box.label(text="Looking for a fix…", icon="TIME")
    row = box.row(align=True)
    row.operator("housewright.step_finding", text="", icon="TRIA_LEFT").step = -1
    row.operator(
        "housewright.step_finding", text=f"{state().finding + 1} of {len(findings)}"
    ).step = 0
    row.operator("housewright.step_finding", text="", icon="TRIA_RIGHT").step = 1
    row.operator("housewright.isolate", depress=bool(context.space_data.local_view))


def _draw_display(layout: Any, context: Any, verdict: dict[str, Any]) -> None:
    snapshot, column = watcher.scene_cache().snapshot, layout.column(align=True)
    row = column.row(align=True)
    row.enabled = bool(snapshot and snapshot.inspection)
    scale = snapshot.inspection.deformation.scale if row.enabled else 1
    row.operator("housewright.play", text="", icon="PLAY")
    row.prop(state(), "sag", text="Under Load" + f", {scale:.0f}×" * (scale > 1.5), slider=True)
    column.prop(state(), "colour", text="", icon="COLOR")
    if state().colour == "LOAD" and not verdict.get("loads"):
        paragraph(layout, context, "These rules work out no loads. Choose strict.", "INFO")


def _draw_tests(layout: Any, context: Any, verdict: dict[str, Any]) -> None:
    column = layout.column(align=True)
    for test in (test for test, passed in verdict["tests"].items() if not passed):
        _line(column, _title(test), False)
        own = [(n, found) for n, found in enumerate(verdict["findings"]) if found["test"] == test]
        for index, found in own[:FINDINGS_SHOWN]:
            names, is_chosen = found["members"], index == state().finding
            text = names[0] if len(names) == 1 else counted(len(names), "member")
            column.operator(
                "housewright.select_finding",
                text=text if names else "The whole house",
                depress=is_chosen,
                translate=False,
            ).index = index
        if len(own) > FINDINGS_SHOWN:
            column.label(text=f"{len(own) - FINDINGS_SHOWN} more; use the arrows", icon="BLANK1")
    passed = [test for test, passed in verdict["tests"].items() if passed]
    header, body = layout.panel("housewright_passed", default_closed=True)
    header.label(text=f"Passed: {counted(len(passed), 'test')}")
    if body:
        column = body.column(align=True)
        for test in passed:
            _line(column, _title(test), True)
        members = counted(verdict["stability_details"]["total_members"], "member")
        facts = verdict["task_id"], members, f"rules {verdict['rules'].replace(',', ', ')}"
        paragraph(body, context, ", ".join(filter(None, facts)))
        if loads := verdict.get("loads"):
            field(body, "Load", f"{loads['applied']:,.1f} kN")
            field(body, "Reactions", f"{loads['reactions']:,.1f} kN")


def _title(test: str) -> str:
    return test.replace("_", " ").title()


def _line(layout: Any, text: str, is_good: bool) -> None:
    """With a green icon, or a cross that the row turns red."""
    row = layout.row()
    row.alert = not is_good
    row.label(text=text, icon="KEYTYPE_JITTER_VEC" if is_good else "CANCEL")


def _alert(layout: Any, context: Any, text: str) -> Any:
    box = layout.box()
    words = box.column()
    words.alert = True
    paragraph(words, context, text, "ERROR")
    return box


CLASSES = (VIEW3D_PT_housewright_results,)
