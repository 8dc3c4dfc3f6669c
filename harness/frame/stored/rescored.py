"""Verdicts under other rules, which lie in a run's `rescored/` folder beside its own."""

import hashlib
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ....base.errors import HousewrightError, NewerFormat
from ....validation.frame.rules import RuleSet
from ...report.stored import read_stored
from .summary import NOT_THE_MODELS, StoredStep, StoredSummary, StoredVerdict

FORMAT_VERSION = 1
INDEX = "index.json"


class Rejudged(BaseModel):
    status: Literal["passed", "failed", "submit_failed"]
    error: str | None = None
    result_path: str | None = None


class Rescored(BaseModel):
    """The index, written once all of a run's new verdicts are on disk."""

    format_version: int = FORMAT_VERSION
    session_id: str
    rules: str
    rules_version: int
    source: str  # a digest of all that the verdicts came from
    attempts: dict[int, Rejudged] = {}
    final_results: StoredVerdict | None = None


def file_name(rules: RuleSet) -> str:
    """Safe in a path, and different for different names."""
    plain = re.sub(r"[^a-z0-9]+", "-", rules.name.lower()).strip("-")[:40]
    digest = hashlib.sha256(ascii(rules.name).encode()).hexdigest()[:8]
    return plain if plain == rules.name else f"{plain}-{digest}"


def place(rules: RuleSet) -> str:
    return f"rescored/{file_name(rules)}-v{rules.version}"


def houses(summary: StoredSummary) -> list[StoredStep]:
    """The attempts that rules judge. A phase that passed is only part of a house."""
    return [s for s in summary.history if s.submission_path and s.status != "phase_passed"]


def read_rescored(folder: Path, summary: StoredSummary, rules: RuleSet) -> Rescored | None:
    """None unless it covers every submission that the run has now."""
    try:
        rescored = read_stored(folder, f"{place(rules)}/{INDEX}", Rescored, FORMAT_VERSION)
    except NewerFormat:
        raise
    except HousewrightError:
        return None
    submitted = {step.attempt for step in houses(summary)}
    current = rescored.session_id == summary.session_id and rescored.attempts.keys() == submitted
    return rescored if current else None


def with_verdicts(summary: StoredSummary, rescored: Rescored) -> StoredSummary:
    """The run as these verdicts have it. It is judged by its last house, as it was before."""
    history = [
        step.model_copy(update=dict(rescored.attempts.get(step.attempt, {})))
        for step in summary.history
    ]
    last = rescored.attempts.get(history[-1].attempt) if history else None
    passed = bool(rescored.final_results and rescored.final_results.all_passed)
    # DreamHouse goes on when its server fails, so such a run lacks only its verdict.
    cut_short = summary.status in NOT_THE_MODELS and (summary.ours or not last)
    status: str = summary.status
    if not cut_short:
        status = "passed" if passed else last.status if last else status
        if status == "passed" and not passed:
            status = "failed"
    changes = {"status": status, "all_passed": passed, "final_results": rescored.final_results}
    return summary.model_copy(update=changes | {"history": history})
