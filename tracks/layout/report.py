"""The layout track's part of a report: scores by part and by group, and each plan to scale."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from statistics import fmean
from typing import Any

from ...agents.agent import Json
from ...base.errors import HousewrightError
from ...base.wording import clipped, counted, listed
from ...evaluation.batch.manifest import Manifest
from ...evaluation.record import SUMMARY
from ...evaluation.report.leaderboard import by_task, grouped
from ...evaluation.report.section import REASON_SHOWN, Measure, Row, Section
from ...evaluation.report.statistics import mean_score
from ...evaluation.search import Found
from ...taskpack.layout.briefs import ID
from ...taskpack.layout.catalog import LayoutCase, group_order, load_cases
from ...validation.layout import thresholds
from ...validation.layout.relations import asked
from ...validation.layout.room_types import in_words
from ...validation.layout.score import band_of, is_livable
from ...validation.layout.thresholds import BANDS, WEIGHTS
from . import prompt
from .environment import LayoutRecord, outcome_of
from .picture import picture_of
from .results import ScoredPlan, plans_in


class LayoutSection(Section):
    noun, category, listed_measure, is_unfolded = "floor-plan case", "group", "mean_score", True
    about = (
        f"A score is Excellent from {BANDS['Excellent']}, Good from {BANDS['Good']} and Acceptable "
        f"from {BANDS['Acceptable']}. An unusable reply scores 0, and a plan that is not livable "
        f"at most {thresholds.UNLIVABLE}. A pass is a score of 100."
    )
    measures = (
        Measure("mean_score", "Score", most=100),
        Measure("success", "Passed"),
        Measure("livable_rate", "Livable"),
    )

    def __init__(self, cases: Sequence[LayoutCase] = (), home: Path | None = None) -> None:
        """`home` is searched for a user's plans, even if it holds no batch."""
        super().__init__(LayoutRecord)
        self._cases, self._home = cases, home
        self.listed: list[Row] = []  # by the last report
        self.skipped: dict[str, str] = {}

    def rows(self, found: Found) -> Iterator[Row]:
        homes = {*found.batches, *filter(None, [self._home])} - set(found.runs)
        self.listed = list(map(_row, plans_in(found, sorted(homes), self._cases)))
        self.skipped = found.skipped
        if self._home and not self.listed:
            raise no_plans(self._home, found.skipped)
        return iter(self.listed)

    def not_started(self, batch: Manifest, rows: list[Row]) -> Iterator[Row]:
        """Yields nothing, since the folder is reused for any agents and cases."""
        return iter(())

    def columns(self, row: Row) -> Json:
        data = plan_data(row.own)
        names = ("case", "group", "sample", "status", "edited", "basis", "score", "band")
        return {
            **{name: data.get(name) for name in names},
            **{name: data.get("parts", {}).get(name) for name in WEIGHTS},
            "file": data["file"],
            "findings": " ".join(found["message"] for found in data.get("findings", [])),
        }

    def figures(self, rows: list[Row]) -> Json:
        """Returns an agent's figures. Each mean is taken within a case first, then over cases."""
        scored = [row for row in rows if row.scored]
        edited = sum(row.own.unedited is not None for row in rows)
        total = mean_score(by_task(scored, lambda row: row.own.score.score), 100)
        score = round(total.value, 2) if total else None
        has_retries = any(row.own.record and row.own.record.max_retries > 1 for row in rows)
        groups = grouped(scored, lambda row: row.category)
        return {
            "score": score,
            "interval": [round(end, 2) for end in (total.low, total.high) if end is not None]
            or None
            if total
            else None,
            "band": None if score is None else band_of(score),
            "parts": {name: _part(scored, name) for name in WEIGHTS if scored},
            "groups": {name: _points(groups[name]) for name in sorted(groups, key=group_order)},
            "livable": _mean(scored, lambda row: row.measures["livable_rate"]),
            "first_attempt": _points(scored, _first_score) if has_retries else None,
            "unedited": _points(scored, lambda p: (p.unedited or p.score).score)
            if edited
            else None,
            "cases": total.tasks if total else 0,
            "plans": len(scored),
            "unusable": sum(row.outcome == "bad_reply" for row in rows),
            "edited": edited,
            "declared": sum(row.own.score.basis != "measured" for row in scored),
            "unfinished": len(rows) - len(scored),
        }

    def overview(self, rows: list[Row]) -> Json:
        ours = {case.digest for case in load_cases()}
        return {
            "case_groups": sorted({row.category for row in rows}, key=group_order),
            "has_our_cases": any(
                row.own.case.digest in ours or ID.fullmatch(row.task) for row in rows
            ),
            "weights": WEIGHTS,
        }

    def notes(self, rows: list[Row], leaderboard: list[Json]) -> Iterator[str]:
        records = [row.own.record for row in rows if row.own.record]
        if earlier := sum(record.prompt_version < prompt.VERSION for record in records):
            yield (
                f"{counted(earlier, 'plan')} answered an earlier prompt, which did not state all "
                "of today's rules. To compare agents, ask again in a new --output-dir."
            )
        for each in leaderboard:
            if each["edited"]:
                yield (
                    f"{each['agent']}: {counted(each['edited'], 'plan')} edited since, so the "
                    f"score is not the agent's own. Unedited, it is {each['unedited']:.1f}."
                )
            if each["declared"]:
                yield (
                    f"{each['agent']}: {counted(each['declared'], 'graph')} with no geometry, "
                    "whose areas and adjacency are as declared, not measured."
                )

    def data(self, rows: list[Row], leaderboard: list[Json], table: Iterable[Json]) -> Json:
        shown = set(map(id, rows))
        return {
            "leaderboard": [
                each | {"tokens": sum(each["tokens"].values())} for each in leaderboard
            ],
            "episodes": [plan_data(row.own) for row in self.listed if id(row) in shown],
        }

    def details(self, top: Path, row: Row, is_among_few: bool) -> Json:
        survey, score = row.own.survey, row.own.score
        is_drawn = score and survey and survey.rooms and not survey.plan.is_graph
        return {
            "plan": row.own,
            "p": picture_of(survey, score) if is_drawn else None,
            "limit": thresholds,
            "in_words": in_words,
            "asked": asked,
        }


def no_plans(folder: Path, skipped: Mapping[str, str]) -> HousewrightError:
    said = listed((f"{name} ({why})" for name, why in skipped.items()), 3)
    return HousewrightError(
        f"There are no plans in {folder}. Add --generate to ask an agent for some, or put "
        f"yours there as CASE.json.{f' Skipped: {said}' if said else ''}"
    )


def plan_data(plan: ScoredPlan) -> Json:
    row = {"agent": plan.agent, "case": plan.case.id, "group": plan.case.group}
    about = {"sample": plan.sample, "status": plan.status, "file": plan.path}
    score = plan.score.model_dump(mode="json") if plan.score else {"score": None}
    return row | about | {"edited": plan.unedited is not None} | score


def _row(plan: ScoredPlan) -> Row:
    place, record, score = PurePosixPath(plan.path), plan.record, plan.score
    row = Row(plan.agent, plan.case.id, "unfinished", plan.path, plan.case.group, own=plan)
    row.caption, row.links = plan.case.title, {}
    if record:
        row.folder, row.outcome, row.links = str(place.parent), record.outcome, {SUMMARY: SUMMARY}
        row.model, row.usage, row.attempts = record.model, record.usage, len(record.history)
        row.reason = clipped(record.error or "", REASON_SHOWN)
        if record.history and record.max_retries > 1:
            row.first_try = record.history[0].score == 100
    if score:
        row.outcome, row.tags = outcome_of(score) if plan.survey else "bad_reply", [score.band]
        livable = is_livable(score) if score.basis == "measured" else None
        row.measures = {"mean_score": score.score, "success": row.passed, "livable_rate": livable}
    return row


def _mean(rows: list[Row], value: Callable[[Row], float | None]) -> float | None:
    means = [fmean(each) for each in by_task(rows, value).values()]
    return fmean(means) if means else None


def _part(rows: list[Row], name: str) -> float | None:
    return _mean(rows, lambda row: row.own.score.parts[name])


def _points(
    rows: list[Row], value: Callable[[Any], float] = lambda p: p.score.score
) -> float | None:
    mean = _mean(rows, lambda row: value(row.own))
    return None if mean is None else round(mean, 2)


def _first_score(plan: Any) -> float:
    return (plan.record.history[0] if plan.record and plan.record.history else plan.score).score
