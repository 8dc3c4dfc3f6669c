"""One small record an episode: how it ended, and under which conditions."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel

from ....base.errors import HousewrightError, NewerFormat
from ....validation.frame.rules import RuleSet
from ...report.page import clipped
from ...report.plan import FORMAT_VERSION, Plan
from ...report.stored import read_stored
from ...run_search import Found, name_under, steps_inward
from ..stored.rescored import houses, read_rescored, with_verdicts
from ..stored.summary import NOT_THE_MODELS, StoredSummary, summaries
from .outcomes import OUTCOME_OF_STATUS, SCORED

REASON_SHOWN = 240  # characters


class StoredTask(BaseModel):
    style: str = "unknown"
    description: str = ""


@dataclass
class Record:
    agent: str
    task: str
    outcome: str
    name: str = ""  # its folder, from the report's; none if it was never started
    style: str = "unknown"
    conditions: dict[str, str] = field(default_factory=dict)
    # These are not known of every episode, so they count only where known ones differ.
    batch_settings: dict[str, str] | None = None
    rule_settings: dict[str, str] | None = None
    agent_options: dict[str, str] | None = None
    model: str | None = None
    statuses: dict[int, str] = field(default_factory=dict)  # by attempt
    files: list[tuple[int, str]] = field(default_factory=list)  # attempt, and path in the run
    tests: dict[str, bool] = field(default_factory=dict)  # of the last house
    first_try: bool | None = None
    likeness: float | None = None
    alike: bool | None = None
    usage: dict[str, int] = field(default_factory=dict)
    cost: float | None = None
    reason: str = ""
    ours: bool = True
    confined: bool | None = None

    @property
    def scored(self) -> bool:
        return self.outcome in SCORED

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def joint(self) -> bool | None:
        return None if self.alike is None else self.passed and self.alike

    @property
    def failed_tests(self) -> list[str]:
        return [test for test, passed in self.tests.items() if not passed]


def read_records(top: Path, found: Found, rules: RuleSet | None) -> list[Record]:
    """With `rules`, by the verdicts that `rescore` stored for them."""
    plans = dict(_plans(top, found))
    records: list[Record] = []
    started: dict[Path, Counter[tuple[str, str]]] = {batch: Counter() for batch in plans}
    conditions: dict[Path, dict[str, str]] = {}

    def planned(record: Record, plan: Plan) -> Record:
        record.batch_settings = _texts(plan.settings)
        record.agent_options = _texts(plan.agent_identities.get(record.agent, {}))
        record.cost = plan.cost(record.agent, record.usage)
        return record

    for folder, summary in summaries(top, found.runs, found.skipped):
        try:
            records.append(record := _record(folder, name_under(top, folder), summary, rules))
        except NewerFormat as error:
            found.skipped[name_under(top, folder)] = str(error)
            continue
        if batch := next((parent for parent in folder.parents if parent in plans), None):
            planned(record, plans[batch])
            started[batch][summary.agent, summary.task_id] += 1
            conditions.setdefault(batch, record.conditions)
    return records + [
        planned(Record(agent, task, "not_started", conditions=conditions.get(batch, {})), plan)
        for batch, plan in plans.items()
        for agent in plan.agents
        for task in plan.tasks
        for _ in range(plan.samples - started[batch][agent, task])
    ]


def judged_by(folder: Path, summary: StoredSummary, rules: RuleSet | None) -> StoredSummary | None:
    """None if the run has houses that these rules have not judged."""
    if rules is None:
        return summary
    if rescored := read_rescored(folder, summary, rules):
        return with_verdicts(summary, rescored)
    own = (summary.rules, summary.rules_version) == (rules.name, rules.version)
    built = summary.final_results or houses(summary)
    return summary if own or not built else None


def stored_task(folder: Path) -> StoredTask:
    with suppress(HousewrightError):
        return read_stored(folder, "task.json", StoredTask)
    return StoredTask()


def _plans(top: Path, found: Found) -> Iterator[tuple[Path, Plan]]:
    for batch in found.batches:
        try:
            yield batch, read_stored(batch, "batch.json", Plan, FORMAT_VERSION)
        except HousewrightError as error:
            found.skipped[name_under(top, batch / "batch.json")] = str(error)


def _record(folder: Path, name: str, own: StoredSummary, rules: RuleSet | None) -> Record:
    record = Record(
        own.agent or str(PurePosixPath(name).parent).removeprefix(".") or "unnamed",
        own.task_id,
        "not_rescored",
        name,
        stored_task(folder).style,
        _conditions(own, rules),
        model=own.model,
        usage=own.usage,
        ours=own.ours,
        confined=own.confined,
    )
    if (summary := judged_by(folder, own, rules)) is None:
        return record
    history, verdict = summary.history, summary.final_results
    record.outcome = OUTCOME_OF_STATUS[summary.status]
    record.statuses = {step.attempt: step.status for step in history}
    record.files = [
        (step.attempt, "/".join(steps))
        for step in history
        for path in (step.code_path, step.result_path)
        if (steps := steps_inward(path))
    ]
    # Under `managed`, the first attempt is a plan.
    if history and history[0].status not in NOT_THE_MODELS and summary.protocol != "managed":
        record.first_try = history[0].status == "passed"
    if verdict:
        record.tests, record.rule_settings = verdict.tests, _texts(verdict.settings)
        if likeness := verdict.likeness:
            record.likeness, record.alike = likeness.score, likeness.alike
    elif (own.ours or rules) and any(folder.glob("images/*.png")):
        record.likeness, record.alike = 0.0, False  # or building nothing would raise the mean
    finding = verdict.findings[0].message if verdict and verdict.findings else ""
    record.reason = clipped((history and history[-1].error) or finding, REASON_SHOWN)
    return record


def _conditions(summary: StoredSummary, rules: RuleSet | None) -> dict[str, str]:
    """All that must be the same for two episodes to be counted together."""
    own = _versioned(summary.rules, summary.rules_version)
    shown = _versioned(rules.name, rules.version) if rules else own
    conditions = {
        "rules": shown,
        "run under": own if shown != own else None,
        "protocol": summary.protocol,
        "max attempts": summary.max_retries,
    }
    return _texts(conditions | summary.settings | conditions)


def _versioned(rules: str, version: int | None) -> str:
    return rules if version is None else f"{rules} v{version}"


def _texts(values: Mapping[str, Any]) -> dict[str, str]:
    return {name: _text(value) for name, value in values.items() if value is not None}


def _text(value: Any) -> str:
    """The same for 180 and 180.0."""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return json.dumps(value, sort_keys=True) if isinstance(value, dict | bool) else str(value)
