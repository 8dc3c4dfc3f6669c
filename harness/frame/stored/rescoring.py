"""Judges stored submissions under other rules. No model is called, and no verdict is replaced."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from pydantic import BaseModel

from ....base.errors import FrameError, HarnessError, HousewrightError
from ....base.files import write_file, write_json
from ....base.version import VERSION
from ....taskpack.frame.task import VIEWS, Task
from ....validation.frame.phase import TEST as PHASE_CHECK
from ....validation.frame.phase import with_failed_phase
from ....validation.frame.rule_sets import RULE_SETS
from ....validation.frame.verdict import Verdict
from ...report.files import require_replaceable
from ...report.stored import read_stored
from ...run_search import file_in, find_runs, name_under, no_runs
from ..judge import Judge
from ..sources import read_submission_file
from .rescored import (
    INDEX,
    Rejudged,
    Rescored,
    file_name,
    houses,
    place,
    read_rescored,
    with_verdicts,
)
from .run import stored_task, stored_views
from .summary import StoredStep, StoredSummary, StoredVerdict, summaries

FORMAT_VERSION = 1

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
    found = find_runs(top)
    require_replaceable(top, f"report-{file_name(judge.rules)}")
    result = Rescoring(rules=judge.rules.name)
    judge.check()
    for folder, summary in summaries(top, progress(found.runs), found.skipped):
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
            result.errors[name_under(top, folder)] = str(known)
            continue
        result.passed_before += summary.status == "passed"
        result.passed_now += with_verdicts(summary, rescored).status == "passed"
    if not (result.judged or result.up_to_date or result.without_house or result.errors):
        raise no_runs(top, found)
    result.skipped = found.skipped
    return result


def _digest(folder: Path, summary: StoredSummary, judge: Judge) -> str:
    """Of all that the verdicts depend on. Empty for a user's own code or validator."""
    rules = judge.rules
    if rules.external or rules.name.partition(",")[0] not in RULE_SETS:
        return ""
    digest = hashlib.sha256(ascii((VERSION, rules.settings)).encode())
    images = (f"images/{view}.png" for view in VIEWS)
    for name in ("task.json", *images, *(step.submission_path for step in houses(summary))):
        path = file_in(folder, name)
        try:
            digest.update(path.read_bytes() if path else b"")
        except OSError:
            return ""
    return digest.hexdigest()


def _rescore(folder: Path, summary: StoredSummary, judge: Judge, source: str) -> Rescored:
    rules, home = judge.rules, folder / place(judge.rules)
    if not home.resolve().is_relative_to(folder.resolve()):
        raise HousewrightError(f"{home} leads out of the run's folder. Remove the link.")
    if file_in(home, INDEX):  # it must not vouch for verdicts that are half replaced
        write_file(home / INDEX, "")
    task = stored_task(folder)
    rescored = Rescored(
        session_id=summary.session_id, rules=rules.name, rules_version=rules.version, source=source
    )
    for step in summary.history:
        if step.status == "phase_passed":  # the house has moved on from its last verdict
            rescored.final_results = None
        if step not in houses(summary):
            continue
        verdict = _verdict(folder, step, summary.ours, task, judge)
        if isinstance(verdict, str):
            rescored.attempts[step.attempt] = Rejudged(status="submit_failed", error=verdict)
            if step.result_path or not summary.ours:  # else it was rolled back at the time
                rescored.final_results = None
            continue
        name = f"{place(rules)}/attempt_{step.attempt}.json"
        write_file(folder / name, verdict.model_dump_json(indent=2))
        rescored.attempts[step.attempt] = Rejudged(
            status="passed" if verdict.all_passed else "failed", result_path=name
        )
        rescored.final_results = StoredVerdict.model_validate(verdict, from_attributes=True)
    write_json(home / INDEX, rescored.model_dump())
    return rescored


def _verdict(
    folder: Path, step: StoredStep, ours: bool, task: Task | None, judge: Judge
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
        verdict = judge.verdict(frame, task, views=stored_views(folder))
    except FrameError as error:
        if frame is None and ours:  # it could be read when we wrote it
            raise
        return str(error).removeprefix(f"{path}: ")
    if step.tests.get(PHASE_CHECK, True):
        return verdict
    own = read_stored(folder, step.result_path or "result.json", Verdict)
    return with_failed_phase(verdict, {PHASE_CHECK: own.findings_of(PHASE_CHECK)})
