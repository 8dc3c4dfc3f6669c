"""The frame track's part of a report: its columns, and each attempt beside the reference."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from ...agents.agent import Json
from ...base.errors import HousewrightError
from ...base.files import read_text
from ...base.wording import clipped, counted
from ...evaluation.record import SUMMARY
from ...evaluation.replies import attempt_folder
from ...evaluation.report.formats import percent
from ...evaluation.report.leaderboard import UNKNOWN, as_texts
from ...evaluation.report.listing import FEW
from ...evaluation.report.section import REASON_SHOWN, Measure, Row, Section
from ...evaluation.search import Found, file_in, read_stored, steps_inward
from ...taskpack.frame.task import VIEWS
from ...validation.frame.rules import RuleSet
from ...validation.frame.verdict import Verdict
from . import tables
from .pictures import Pictures
from .rescoring import houses, read_rescored, with_verdicts
from .stored import summaries
from .summary import NOT_THE_MODELS, Summary
from .tables import Facts

PERSPECTIVE = "top"
LARGE, SMALL = 512, 352  # pixels, among few episodes and among many
USUALLY_SHOWN = 150  # episodes that fit in the page's default room
TEXT_SHOWN = 12_000  # characters of a script or a reply, among more than a few episodes
TEXT_SHOWN_OF_FEW = 200_000


class _TaskInBrief(BaseModel):
    style: str = "unknown"
    description: str = ""
    constraints: Json = {}

    @property
    def difficulty(self) -> str | None:
        if "complexity" in self.constraints:
            return f"complexity {self.constraints['complexity']}"
        return str(self.constraints.get("difficulty") or "") or None


class FrameSection(Section):
    noun, category, listed_measure = "timber-frame task", "style", "likeness"
    about = (
        "A joint pass is sound and like the reference. An episode that built no house has a "
        "likeness of 0."
    )
    measures = (
        Measure("joint", "Joint pass"),
        Measure("structural", "Structural pass"),
        Measure("likeness", "Likeness", most=1),
    )

    def __init__(self, rules: RuleSet | None = None) -> None:
        """With `rules`, it shows the verdicts that `rescore` stored for them."""
        super().__init__(Summary)
        self._rules, self._ended, self._drawing = rules, 0, threading.Lock()

    def rows(self, found: Found) -> Iterator[Row]:
        rows = []
        for folder, summary in summaries(found, found.runs):
            try:
                rows.append(self._row(folder, found.name(folder), summary))
            except HousewrightError as error:
                found.skipped[found.name(folder)] = str(error)
        is_waiting = any(row.outcome == "not_rescored" for row in rows)
        if self._rules and is_waiting and not any(row.own.tests for row in rows):
            raise HousewrightError(
                f"No run under {found.top} has verdicts by the rules {self._rules.name}. Run "
                "`housewright rescore` on it first, with the same --rules."
            )
        # Where a house got no likeness, the task's episodes without a house must not count as 0.
        unmeasured = {_place(r) for r in rows if r.own.tests and r.measures["likeness"] is None}
        for row in rows:
            if _place(row) in unmeasured and not row.own.tests:
                row.measures |= {"likeness": None, "joint": None}
            yield row

    def columns(self, row: Row) -> Json:
        results = row.measures if row.scored else {}
        return {
            "style": row.category,
            "rules": row.conditions.get("rules"),
            "protocol": row.conditions.get("protocol"),
            "likeness": results.get("likeness"),
            "difficulty": row.own and row.own.difficulty,
            "structural_pass": results.get("structural"),
            "timber": row.own and row.own.timber,
            "joint_pass": results.get("joint"),
            "failed_tests": " ".join(tag for tag in row.tags if tag != "unlike"),
        }

    def figures(self, rows: list[Row]) -> Json:
        scored = [row for row in rows if row.scored]
        return {
            "joint_passes": sum(bool(row.measures["joint"]) for row in scored),
            "by_test": tables.failures(item for row in scored for item in row.own.tests.items()),
            "by_style": tables.failures((row.category, row.passed) for row in scored),
            "by_difficulty": tables.passes_by_difficulty(scored),
            "by_attempt": tables.passes_by_attempt(scored),
            "timber": tables.timber(scored),
        }

    def overview(self, rows: list[Row]) -> Json:
        """The most failed first."""
        figures = self.figures(rows)
        return {
            key: sorted(table, key=lambda name: -table[name]["failed"] / table[name]["of"])
            for key, table in (("tests", figures["by_test"]), ("styles", figures["by_style"]))
        } | {
            "difficulties": list(figures["by_difficulty"]),
            "attempts": list(figures["by_attempt"]),
            "blind_floor": tables.blind_floor(rows),
        }

    def summary(self, rows: list[Row], boards: list[Json]) -> Json:
        return {"provenance": tables.provenance(rows), "by_protocol": tables.by_protocol(boards)}

    def notes(self, rows: list[Row], leaderboard: list[Json]) -> Iterator[str]:
        started, scored = [row for row in rows if row.own], [row for row in rows if row.scored]
        if len(rows) > 1 and (floor := tables.blind_floor(rows)):
            yield (
                f"Blind floor: the baseline, which sees no picture, passes at most "
                f"{percent(floor['alike'])}% of {counted(floor['tasks'], 'task')} jointly, with a "
                f"mean likeness of {floor['likeness']:.2f}."
            )
        if any(row.outcome == "not_rescored" for row in rows):
            yield "Rates are too low until `housewright rescore` has judged all houses."
        if raised := sum(row.outcome == "agent_raised" for row in scored):
            yield (
                f"{counted(raised, 'episode')} ended in the agent's own exception or time-out. "
                "Each counts as a failure until the same command, which retries it, gets a reply."
            )
        answered = (row for row in scored if row.outcome != "agent_raised")
        if lost := sum("agent_error" in row.own.statuses[:-1] for row in answered):
            yield f"{counted(lost, 'scored episode')} lost an attempt to the agent's own error."
        if rescored := [row for row in scored if "run under" in row.conditions]:
            earlier = sum(not row.passed and "passed" in row.own.statuses for row in rescored)
            yield (
                "Rescored: each episode was prompted, given feedback and stopped by the rules that "
                "it ran under, and its houses are judged here."
                + f" In {counted(earlier, 'failed episode')}, an earlier house passes."
                * bool(earlier)
            )
        if loose := sum(row.own.confined is False for row in started):
            yield (
                f"In {counted(loose, 'episode')}, scripts were not confined by the operating "
                "system, so they could have read the tasks' own houses or other runs."
            )
        if not all(row.own.is_ours for row in started):
            yield "DreamHouse's runs name no agent, so each is named after its parent folder."
        if any(row.conditions.get("rule settings") == UNKNOWN for row in scored):
            yield (
                "Rules of one name had different settings, and failures without a verdict belong "
                "to neither, so the other groups' rates are too high. Report on each folder alone."
            )

    def details(self, top: Path, row: Row, is_among_few: bool) -> Json:
        run, few = top / row.folder, is_among_few
        pictures = Pictures(LARGE, None) if few else Pictures(SMALL, top)
        own = Summary.read(run)
        summary = self._judged(run, own)
        history, views = summary.history if summary else [], VIEWS if few else (PERSPECTIVE,)
        built = [step for step in history if step.submission_path]
        counted_number = (summary and summary.final_attempt) or (built and built[-1].attempt)
        attempts = []
        for step in history:
            verdict, drawn = None, {}
            with suppress(HousewrightError):
                verdict = read_stored(run, step.result_path or "", Verdict)
            if submission := file_in(run, step.submission_path):
                failing = verdict.failing_members if verdict else ()
                wanted = views if step.attempt == counted_number else [PERSPECTIVE]
                drawn = pictures.house(submission, failing, wanted)
                is_wanted = few or step.attempt == counted_number  # it takes a solve
                if verdict and is_wanted and (bent := pictures.deformed(submission, verdict)):
                    drawn["deformed"] = bent
            code, result = file_in(run, step.code_path), file_in(run, step.result_path)
            reply = file_in(run, f"{attempt_folder(step.attempt)}/reply.txt")
            texts = {
                "Error": step.error,
                "Code" if code else "Reply": _text(code or reply),
                "Feedback" if summary is own else f"Feedback, under {own.rules}": step.feedback,
            }
            most = TEXT_SHOWN_OF_FEW if few else TEXT_SHOWN
            files = (path for path in (reply, code, submission, result) if path)
            attempts.append(
                {
                    "step": step,
                    "outcome": own.model_copy(update={"status": step.status}).outcome,
                    "verdict": verdict,
                    "pictures": drawn,
                    "texts": {title: clipped(text, most) for title, text in texts.items() if text},
                    "files": [path.relative_to(top).as_posix() for path in files],
                }
            )
        return {
            "description": _task(run).description,
            "warnings": own.warnings,
            "references": pictures.references(run, views),
            "attempts": attempts,
            "counted_number": counted_number,
        }

    def prepare(self, top: Path, run: Path) -> None:
        """Caches the pictures while the batch runs. At its end, one core would draw them all."""
        with self._drawing, suppress(Exception):  # the report tries again, and says what is wrong
            self._ended += 1
            if FEW < self._ended <= USUALLY_SHOWN:
                self.details(top, Row("", "", "", run.relative_to(top).as_posix()), False)

    def _judged(self, folder: Path, summary: Summary) -> Summary | None:
        """None if the run has houses that our rules have not judged."""
        if not (rules := self._rules):
            return summary
        if rescored := read_rescored(folder, summary, rules):
            return with_verdicts(folder, summary, rescored)
        is_own = (summary.rules, summary.rules_version) == (rules.name, rules.version)
        return summary if is_own or not (summary.final_results or houses(summary)) else None

    def _row(self, folder: Path, name: str, own: Summary) -> Row:
        agent = own.agent or str(PurePosixPath(name).parent).removeprefix(".") or "unnamed"
        row = Row(agent, own.task_id, "not_rescored", name, (task := _task(folder)).style)
        row.conditions, row.model, row.usage = self._conditions(own), own.model, own.usage
        row.own = Facts.of(own, task.difficulty)
        row.measures, row.links = {"likeness": None, "joint": None}, {SUMMARY: SUMMARY}
        if (summary := self._judged(folder, own)) is None:
            return row
        history, verdict = summary.history, summary.final_results
        row.outcome, row.attempts = summary.outcome, len(history)
        if summary.finished and summary.status == "agent_error":
            row.outcome = "agent_raised"
        row.own.statuses = [step.status for step in history]
        row.measures["structural"] = row.passed or summary.all_passed
        row.links |= {
            f"{step.attempt}: {steps[-1]}": "/".join(steps)
            for step in history
            for path in (step.code_path, step.result_path)
            if (steps := steps_inward(path))
        }
        # Under `managed`, the first attempt is a plan.
        if history and history[0].status not in NOT_THE_MODELS and summary.protocol != "managed":
            row.first_try = history[0].status == "passed"
        if verdict:
            row.own.tests, row.tags = verdict.tests, verdict.failed_tests
            row.rule_settings = as_texts(verdict.settings)
            if likeness := verdict.likeness:
                row.measures |= {"likeness": likeness.score, "joint": row.passed and likeness.alike}
                row.own.timber = likeness.timber
                row.tags += ["unlike"] * (not likeness.alike)
        elif (own.is_ours or self._rules) and any(folder.glob("images/*.png")):
            row.measures |= {"likeness": 0.0, "joint": False}  # or building nothing would pay
        finding = verdict.findings[0].message if verdict and verdict.findings else ""
        if verdict and verdict.likeness and not row.passed:
            finding = finding or verdict.likeness.hint
        row.reason = clipped((history and history[-1].error) or finding, REASON_SHOWN)
        return row

    def _conditions(self, summary: Summary) -> dict[str, str]:
        version = "" if summary.rules_version is None else f" v{summary.rules_version}"
        own = summary.rules + version
        shown = f"{self._rules.name} v{self._rules.version}" if self._rules else own
        conditions = {
            "rules": shown,
            "run under": own if shown != own else None,
            "protocol": summary.protocol,
            "max attempts": summary.max_retries,
        }
        return as_texts(conditions | summary.settings | conditions)


def _place(row: Row) -> tuple[str, str]:
    return row.task, str(sorted(row.conditions.items()))


def _task(folder: Path) -> _TaskInBrief:
    with suppress(HousewrightError):
        return read_stored(folder, "task.json", _TaskInBrief)
    return _TaskInBrief()


def _text(path: Path | None) -> str | None:
    with suppress(HousewrightError):
        return read_text(path) if path else None
    return None
