"""The record of an episode, stored as `summary.json`."""

from collections import Counter
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

from ...agents.frame.plan import Step
from ...base.formats import read_record
from ...scene.job import Build
from ...validation.frame.verdict import Verdict

FORMAT_VERSION = 1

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


class Attempt(BaseModel):
    """A history entry. It is stored with only the fields that it got as far as."""

    attempt: int
    status: Status = "interrupted"
    error: str | None = None
    error_line: int | None = None
    code_path: str | None = None
    submission_path: str | None = None
    member_count: int | None = None
    result_path: str | None = None
    all_passed: bool | None = None
    pass_rate: float | None = None
    tests: dict[str, bool] | None = None
    failed_tests: list[str] | None = None
    feedback: str | None = None
    picture_paths: list[str] | None = None
    plan: list[Step] | None = None
    step: int | None = None
    phase: str | None = None  # where a script in phases stopped
    phase_tests: dict[str, bool] | None = None
    timings: dict[str, float] = {}
    usage: dict[str, int] | None = None

    @property
    def outcome(self) -> str:
        status = f"step {self.step}, {self.status}" if self.step else self.status
        if self.tests is None:
            return f"{status}\n{self.error}" if self.error else status
        score = f"{sum(self.tests.values())}/{len(self.tests)}"
        return f"{status}, {score} tests, {self.member_count} members"

    @model_serializer(mode="wrap")
    def _without_absent_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in serialize(self).items() if value is not None}


class Summary(BaseModel):
    format_version: int = FORMAT_VERSION
    task_id: str
    server: str | None = None
    session_id: str
    status: Status = "interrupted"  # until the episode ends, so that a killed run reads true
    finished: bool = False  # not after an outage or a fault of ours: such a run can go on
    attempts_made: int = 0
    max_retries: int
    all_passed: bool = False
    final_results: Verdict | None = None
    history: list[Attempt] = []
    agent: str
    model: str | None = None
    protocol: str
    rules: str
    rules_version: int
    settings: dict[str, bool | int | float | str] = {}
    conditions: str | None = None
    versions: dict[str, str]
    confined: bool | None = None  # whether the system confined all its scripts, once one has run
    timings: dict[str, float] = {}
    usage: dict[str, int] = {}
    warnings: list[str] = []

    @property
    def progress(self) -> str:
        """Under `managed` the most attempts is only a distant bound."""
        most = "" if self.protocol == "managed" else f" of {self.max_retries}"
        return f"{self.attempts_made}{most}"

    def note(self, build: Build) -> None:
        self.versions |= build.versions
        if build.unconfined is not None:
            self.confined = not build.unconfined and self.confined is not False
        warning = f"Scripts were not confined. {build.unconfined}"
        if build.unconfined and warning not in self.warnings:
            self.warnings.append(warning)

    def add_up(self) -> None:
        timings: Counter[str] = Counter()
        usage: Counter[str] = Counter()
        for attempt in self.history:
            timings.update(attempt.timings)
            usage.update(attempt.usage)
        self.timings = {step: round(total, 3) for step, total in timings.items()}
        self.usage, self.attempts_made = dict(usage), len(self.history)


def read_summary(file: Path) -> Summary:
    return read_record(file, Summary, FORMAT_VERSION, "delete its folder")
