"""The record of a frame's episode, ours or DreamHouse's."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, SerializerFunctionWrapHandler, SkipValidation, model_serializer

from ...base.errors import HousewrightError
from ...base.keys import redact
from ...evaluation.record import Count, Record
from ...sandbox.job import Build
from ...validation.frame.verdict import LoadReport, Verdict
from .phases import PlannedStep

Status = Literal[
    "passed",
    "failed",
    "blender_error",
    "export_empty",
    "submit_failed",
    "bad_reply",
    "agent_error",
    "harness_error",
    "no_submission",
    "interrupted",
    "planned",  # these two are an attempt's under `managed`, and never an episode's
    "phase_passed",
]
NOT_THE_MODELS = ("agent_error", "harness_error", "interrupted")
OUTCOME_OF_STATUS = dict.fromkeys(
    ("blender_error", "export_empty", "submit_failed"), "script_error"
)
OUTCOME_OF_STATUS["no_submission"] = "bad_reply"
DREAMHOUSES_RULES = "DreamHouse's server"
ENVELOPE, CALLS = "envelope.json", "calls.jsonl"


class Attempt(BaseModel):
    """A history entry. It is stored with only the fields that it got as far as."""

    attempt: Count
    status: Status = "interrupted"
    error: str | None = None
    error_line: int | None = None
    code_path: str | None = None
    submission_path: str | None = None
    member_count: int | None = None
    result_path: str | None = None
    all_passed: bool | None = None
    pass_rate: float | None = None
    likeness: float | None = None
    reward: float | None = None
    tests: dict[str, bool] | None = None
    failed_tests: list[str] | None = None
    feedback: str | None = None
    picture_paths: list[str] | None = None
    plan: list[PlannedStep] | None = None
    step: int | None = None
    phase: str | None = None  # where a script in phases stopped
    phase_tests: dict[str, bool] | None = None
    timings: dict[str, float] = {}
    usage: dict[str, int] | None = None

    @property
    def headline(self) -> str:
        status = f"step {self.step}, {self.status}" if self.step else self.status
        if self.tests is None:
            return f"{status}\n{self.error}" if self.error else status
        score = f"{sum(self.tests.values())}/{len(self.tests)}"
        likeness = "" if self.likeness is None else f", likeness {self.likeness:.2f}"
        return f"{status}, {score} tests, {self.member_count} members{likeness}"

    @model_serializer(mode="wrap")
    def _without_absent_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in serialize(self).items() if value is not None}


class Summary(Record):
    """The defaults describe DreamHouse's runs, which say nothing of themselves."""

    track: str = "frame"
    status: Status = "interrupted"
    server: str | None = None
    session_id: str
    attempts_made: int = 0
    max_retries: int
    all_passed: bool = False
    final_results: Verdict | None = None
    final_attempt: int | None = None  # whose verdict that is; the last with one, if not given
    blind_likeness: float | None = None  # what the baseline's house gets, which sees no picture
    tool_calls: dict[str, int] | None = None  # by tool, for an agent that worked through MCP
    pack: str | None = None
    date: str | None = None  # in UTC, on which it began
    history: list[Attempt] = []
    protocol: str = "iterative"
    rules: str = DREAMHOUSES_RULES
    rules_version: int | None = None
    settings: dict[str, bool | int | float | str] = {}
    conditions: str | None = None
    versions: dict[str, str] = {}
    confined: bool | None = None  # whether the system confined all its scripts, once one has run
    timings: dict[str, float] = {}

    @classmethod
    def read(cls, folder: Path) -> Self:
        summary = super().read(folder)
        if not summary.is_ours and summary.history:
            summary._translate()
        if summary.status in ("planned", "phase_passed"):
            raise HousewrightError(f"summary.json has an attempt's status, {summary.status}.")
        verdict = summary.final_results
        if summary.status == "passed" and not (
            summary.all_passed and verdict and verdict.all_passed
        ):
            raise HousewrightError(
                "summary.json says that the run passed, and has no such verdict."
            )
        if summary.status in NOT_THE_MODELS and summary.history:
            summary.error = summary.error or summary.history[-1].error
        return summary

    @property
    def is_ours(self) -> bool:
        return self.rules_version is not None

    @property
    def outcome(self) -> str:
        return OUTCOME_OF_STATUS.get(self.status) or super().outcome

    @property
    def counted_attempt(self) -> int | None:
        judged = (each.attempt for each in self.history if each.tests)
        return self.final_attempt or max(judged, default=None)

    def out_of(self, attempts: int) -> str:
        """Under `managed` the most attempts is only a distant bound."""
        return f"{attempts}{'' if self.protocol == 'managed' else f' of {self.max_retries}'}"

    def new_attempt(self, **fields: Any) -> Attempt:
        self.attempts_made = len(self.history) + 1
        self.history.append(Attempt(attempt=self.attempts_made, **fields))
        return self.history[-1]

    def stop(self, status: str, error: str | None = None) -> None:
        super().stop(status, error)
        if not self.history or self.history[-1].feedback is not None or self.history[-1].error:
            self.new_attempt()
        last = self.history[-1]
        last.status, last.error = self.status, error

    def note(self, build: Build) -> None:
        self.versions |= build.versions
        if build.unconfined is not None:
            self.confined = not build.unconfined and self.confined is not False
        if build.unconfined:
            self.warn(f"Scripts were not confined. {build.unconfined}")

    def _translate(self) -> None:
        """DreamHouse gives a run its last verdict's status, even if an outage came after it."""
        for step in self.history:
            step.error = step.error and redact(step.error)
            if step.status == "submit_failed":
                step.status, step.error = "harness_error", "DreamHouse's server gave no verdict."
        if (last := self.history[-1].status) in (*NOT_THE_MODELS, "blender_error", "export_empty"):
            self.status = last


class BriefVerdict(Verdict):
    loads: SkipValidation[LoadReport | None] = None


class BriefSummary(Summary):
    """For reports, which never look at the members' loads: checking those is most of the time."""

    final_results: BriefVerdict | None = None
