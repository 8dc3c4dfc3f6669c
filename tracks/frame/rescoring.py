"""Judges stored houses by other rules. The new verdicts lie in each run's `rescored/` folder."""

import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from ...base.errors import FrameError, HarnessError, HousewrightError, NewerFormat
from ...base.files import write_file, write_json
from ...base.version import VERSION
from ...evaluation.report.formats import require_replaceable
from ...evaluation.search import file_in, read_stored
from ...taskpack.frame.task import VIEWS, Task
from ...validation.frame.judging import TEST as PHASE_CHECK
from ...validation.frame.judging import with_failed_phase
from ...validation.frame.rule_sets import RULE_SETS
from ...validation.frame.rules import RuleSet
from ...validation.frame.verdict import Verdict
from .judge import Judge
from .sources import read_submission_file
from .stored import frames_under, stored_reference, stored_task, summaries
from .summary import ENVELOPE, NOT_THE_MODELS, Attempt, Summary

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
    # Whether one of them is the run's. In 0.1.0 it was a copy of that verdict.
    final_results: Annotated[bool, BeforeValidator(bool)] = False
    best: int | None = None  # that attempt, under rules by which it need not be the last


def file_name(rules: RuleSet) -> str:
    """Safe in a path, and different for different names."""
    plain = re.sub(r"[^a-z0-9]+", "-", rules.name.lower()).strip("-")[:40]
    digest = hashlib.sha256(ascii(rules.name).encode()).hexdigest()[:8]
    return plain if plain == rules.name else f"{plain}-{digest}"


def place(rules: RuleSet) -> str:
    return f"rescored/{file_name(rules)}-v{rules.version}"


def houses(summary: Summary) -> list[Attempt]:
    """The attempts that rules judge. A phase that passed is only part of a house."""
    return [s for s in summary.history if s.submission_path and s.status != "phase_passed"]


def read_rescored(folder: Path, summary: Summary, rules: RuleSet) -> Rescored | None:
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


def with_verdicts(folder: Path, summary: Summary, rescored: Rescored) -> Summary:
    """The run as these verdicts have it."""
    history = [
        step.model_copy(update=dict(rescored.attempts.get(step.attempt, {})))
        for step in summary.history
    ]
    last = rescored.attempts.get(history[-1].attempt) if history else None
    judged = {n: each.result_path for n, each in rescored.attempts.items() if each.result_path}
    counted = rescored.best or max(judged, default=0) if rescored.final_results else 0
    final = read_stored(folder, judged[counted], Verdict) if counted in judged else None
    passed = bool(final and rescored.attempts[counted].status == "passed")
    # DreamHouse goes on when its server fails, so such a run lacks only its verdict.
    cut_short = summary.status in NOT_THE_MODELS and (summary.is_ours or not last)
    status: str = summary.status
    if not cut_short:
        status = "passed" if passed else last.status if last else status
        if status == "passed" and not passed:
            status = "failed"
    changes = {"status": status, "all_passed": bool(final and final.all_passed), "history": history}
    return summary.model_copy(update=changes | {"final_results": final, "final_attempt": counted})


Progress = Callable[[list[Path]], Iterable[Path]]


class Rescoring(BaseModel):
    """Counts are of runs."""

    format_version: int = FORMAT_VERSION
    rules: str
    judged: int = 0
    up_to_date: int = 0
    without_house: int = 0
    passed_before: int = 0
    passed_now: int = 0
    errors: dict[str, str] = {}  # by run; these have no new verdicts
    skipped: dict[str, str] = {}
    report: Path | None = None


def rescore_runs(top: Path, judge: Judge, progress: Progress = iter) -> Rescoring:
    found = frames_under(top)
    require_replaceable(top, f"report-{file_name(judge.rules)}")
    result = Rescoring(rules=judge.rules.name)
    judge.check()
    for folder, summary in summaries(found, progress(found.runs)):
        if not houses(summary):
            result.without_house += 1
            continue
        try:
            source = _digest(folder, summary, judge)
            rescored = read_rescored(folder, summary, judge.rules)
            if rescored and source and rescored.source == source:
                result.up_to_date += 1
            else:
                rescored = _rescore(folder, summary, judge, source)
                result.judged += 1
        except Exception as error:  # one house must not keep the rest from being judged
            known = error if isinstance(error, HousewrightError) else HarnessError.caught()
            result.errors[found.name(folder)] = str(known)
            continue
        result.passed_before += summary.status == "passed"
        result.passed_now += with_verdicts(folder, summary, rescored).status == "passed"
    if not (result.judged or result.up_to_date or result.without_house or result.errors):
        raise found.nothing()
    result.skipped = found.skipped
    return result


def _digest(folder: Path, summary: Summary, judge: Judge) -> str:
    """Of all that the verdicts depend on. Empty for a user's own code or validator."""
    rules = judge.rules
    if rules.external or rules.name.partition(",")[0] not in RULE_SETS:
        return ""
    digest = hashlib.sha256(ascii((VERSION, rules.settings)).encode())
    images = (f"images/{view}.png" for view in VIEWS)
    for name in (
        "task.json",
        ENVELOPE,
        *images,
        *(step.submission_path for step in houses(summary)),
    ):
        path = file_in(folder, name)
        try:
            digest.update(path.read_bytes() if path else b"")
        except OSError:
            return ""
    return digest.hexdigest()


def _rescore(folder: Path, summary: Summary, judge: Judge, source: str) -> Rescored:
    rules, home = judge.rules, folder / place(judge.rules)
    if not home.resolve().is_relative_to(folder.resolve()):
        raise HousewrightError(f"{home} leads out of the run's folder. Remove the link.")
    if file_in(home, INDEX):  # it must not vouch for verdicts that are half replaced
        write_file(home / INDEX, "")
    task = stored_task(folder)
    rescored = Rescored(
        session_id=summary.session_id, rules=rules.name, rules_version=rules.version, source=source
    )
    merits: dict[int, tuple[bool, bool, float]] = {}
    for step in summary.history:
        if step.status == "phase_passed":  # the house has moved on from its verdicts
            rescored.final_results, merits = False, {}
        if step not in houses(summary):
            continue
        verdict = _verdict(folder, step, summary.is_ours, task, judge)
        if isinstance(verdict, str):
            rescored.attempts[step.attempt] = Rejudged(status="submit_failed", error=verdict)
            if step.result_path or not summary.is_ours:  # else it was rolled back at the time
                rescored.final_results = False
            continue
        name = f"{place(rules)}/attempt_{step.attempt}.json"
        write_file(folder / name, verdict.model_dump_json(indent=2))
        rescored.attempts[step.attempt] = Rejudged(
            status="passed" if rules.passes(verdict) else "failed", result_path=name
        )
        rescored.final_results, merits[step.attempt] = True, verdict.merit
    if rules.needs_likeness and merits:
        rescored.final_results, rescored.best = True, max(reversed(merits), key=merits.__getitem__)
    write_json(home / INDEX, rescored.model_dump())
    return rescored


def _verdict(
    folder: Path, step: Attempt, ours: bool, task: Task | None, judge: Judge
) -> Verdict | str:
    """Or why the members cannot be judged, where that is the model's doing."""
    if not (path := file_in(folder, step.submission_path)):
        raise HousewrightError(
            f"The submission of attempt {step.attempt} is missing, or lies outside the run's "
            "folder. Restore it."
        )
    frame = None
    try:
        frame = read_submission_file(path)
        verdict = judge.verdict(frame, task, reference=stored_reference(folder))
    except FrameError as error:
        if frame is None and ours:  # it could be read when we wrote it
            raise
        return str(error).removeprefix(f"{path}: ")
    if (step.tests or {}).get(PHASE_CHECK, True):
        return verdict
    own = read_stored(folder, step.result_path or "result.json", Verdict)
    return with_failed_phase(verdict, {PHASE_CHECK: own.findings_of(PHASE_CHECK)})
