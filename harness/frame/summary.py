"""The record of an episode, stored as `summary.json`."""

from typing import Any, Literal

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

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
    timings: dict[str, float] = {}
    usage: dict[str, int] | None = None

    @model_serializer(mode="wrap")
    def _without_absent_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in serialize(self).items() if value is not None}


class Summary(BaseModel):
    format_version: int = FORMAT_VERSION
    task_id: str
    server: str | None = None
    session_id: str
    status: Status = "interrupted"  # until the episode ends, so that a killed run reads true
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
    versions: dict[str, str]
    timings: dict[str, float] = {}
    usage: dict[str, int] = {}
    warnings: list[str] = []
