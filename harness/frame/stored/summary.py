"""What reports, rescoring and the sidebar read of a summary, ours or DreamHouse's."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ....base.errors import HousewrightError
from ....base.keys import redact
from ...report.stored import read_stored
from ...run_search import name_under
from ..summary import FORMAT_VERSION, Status

NOT_THE_MODELS = ("agent_error", "harness_error", "interrupted")

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class StoredFinding(BaseModel):
    test: str = ""
    members: list[str] = []
    consequences: list[str] = []
    message: str = ""
    fix: str = ""


class StoredLikeness(BaseModel):
    score: Share
    threshold: Share
    alike: bool
    hint: str = ""


class StoredVerdict(BaseModel):
    task_id: str | None = None
    rules: str = ""
    all_passed: bool
    tests: dict[str, bool]
    settings: dict[str, float | str] = {}
    likeness: StoredLikeness | None = None
    findings: list[StoredFinding] = []
    warnings: list[str] = []


class StoredStep(BaseModel):
    attempt: Count
    status: str
    error: str | None = None
    error_line: int | None = None
    code_path: str | None = None
    submission_path: str | None = None
    result_path: str | None = None
    member_count: int | None = None
    tests: dict[str, bool] = {}
    feedback: str | None = None


class StoredSummary(BaseModel):
    """The defaults describe DreamHouse's runs, which say nothing of themselves."""

    format_version: int | None = None
    task_id: str
    session_id: str
    status: Status
    max_retries: int
    all_passed: bool
    final_results: StoredVerdict | None
    history: list[StoredStep]
    agent: str = ""
    model: str | None = None
    protocol: str = "iterative"
    rules: str = "DreamHouse's server"
    rules_version: int | None = None
    confined: bool | None = None
    settings: dict[str, Any] = {}
    usage: dict[str, Count] = {}
    warnings: list[str] = []

    @property
    def ours(self) -> bool:
        return self.format_version is not None


def read_summary(folder: Path) -> StoredSummary:
    summary = read_stored(folder, "summary.json", StoredSummary, FORMAT_VERSION)
    if not summary.ours and summary.history:
        _translate(summary)
    if summary.status in ("planned", "phase_passed"):
        raise HousewrightError(f"summary.json has an attempt's status, {summary.status}.")
    verdict = summary.final_results
    if summary.status == "passed" and not (summary.all_passed and verdict and verdict.all_passed):
        raise HousewrightError("summary.json says that the run passed, and has no such verdict.")
    return summary


def summaries(
    top: Path, runs: Iterable[Path], skipped: dict[str, str]
) -> Iterator[tuple[Path, StoredSummary]]:
    """Each run once. Those that cannot be read, and copies, are added to `skipped`."""
    seen: dict[tuple[str, str, str], str] = {}
    for folder in runs:
        name = name_under(top, folder)
        try:
            summary = read_summary(folder)
        except HousewrightError as error:
            skipped[name] = str(error)
            continue
        first = seen.setdefault((summary.session_id, summary.task_id, summary.agent), name)
        if first == name:
            yield folder, summary
        else:
            skipped[name] = f"It is a copy of {first}, with the same session_id."


def _translate(summary: StoredSummary) -> None:
    """DreamHouse gives a run its last verdict's status, even if an outage came after it."""
    for step in summary.history:
        step.error = step.error and redact(step.error)
        if step.status == "submit_failed":
            step.status, step.error = "harness_error", "DreamHouse's server gave no verdict."
    last = summary.history[-1].status
    if last in (*NOT_THE_MODELS, "blender_error", "export_empty"):
        summary.status = last  # type: ignore[assignment]
