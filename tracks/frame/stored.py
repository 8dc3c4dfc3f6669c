"""Reads a run folder, ours or DreamHouse's, and adds frames that were mended by hand."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import HousewrightError
from ...base.files import write_file
from ...base.wording import natural_order
from ...evaluation.search import Found, find_runs, read_stored, track_of
from ...taskpack.frame.task import VIEWS, Reference, Task
from ...validation.frame.frame import Frame, write_submission
from ...validation.frame.likeness.envelope import FORMAT_VERSION as ENVELOPE_VERSION
from ...validation.frame.likeness.envelope import Envelope
from ...validation.frame.verdict import Verdict
from .summary import ENVELOPE, Attempt, BriefSummary, Summary

# Such an attempt is in no summary, so that it can never count towards the agent's score.
BY_HAND = "_by_hand"


@dataclass(frozen=True)
class StoredAttempt:
    folder: Path
    by_hand: bool
    step: Attempt  # with the tests of its verdict
    passed: bool
    rules: str  # that gave these results; DreamHouse's runs do not say

    @property
    def number(self) -> int:
        return self.step.attempt


def read_run(folder: Path) -> tuple[str | None, list[StoredAttempt]]:
    """Its task's id, and its attempts."""
    if not (folder / "attempts").is_dir():
        if (track := track_of(folder)) != "frame":
            raise HousewrightError(f"{folder} is of the {track} track. Choose a run of a frame.")
        if (folder / "batch.json").exists():
            raise HousewrightError(
                f"{folder} is a batch. Choose one of its runs, such as episodes/AGENT/TASK/1."
            )
        raise HousewrightError(
            f"{folder} is not a run folder. Choose one that holds `attempts` and summary.json."
        )
    summary = Summary.read(folder) if (folder / "summary.json").exists() else None
    steps = {step.attempt: step for step in summary.history} if summary else {}
    task_id, attempts = summary.task_id if summary else None, []
    for path in sorted((folder / "attempts").iterdir(), key=lambda path: natural_order(path.name)):
        if not (named := re.fullmatch(rf"attempt_(\d+)({BY_HAND})?", path.name)):
            continue
        number, by_hand = int(named[1]), bool(named[2])
        step = (not by_hand and steps.get(number)) or Attempt(attempt=number, status="interrupted")
        passed, rules = step.status == "passed", ""
        if (path / "result.json").exists():
            verdict = read_stored(folder, f"attempts/{path.name}/result.json", Verdict)
            step.tests, passed, rules = verdict.tests, verdict.all_passed, verdict.rules
            passed &= step.status != "failed"  # as a sound house is that had to be alike too
            task_id = task_id or verdict.task_id
        attempts.append(
            StoredAttempt(path, by_hand, step, passed and all((step.tests or {}).values()), rules)
        )
    return task_id, attempts


def stored_task(folder: Path) -> Task | None:
    """The task as the run was given it, whether or not it is installed."""
    return read_stored(folder, "task.json", Task) if (folder / "task.json").exists() else None


def stored_reference(folder: Path) -> Reference:
    views = {}
    for view in VIEWS:
        with suppress(OSError):
            views[view] = (folder / "images" / f"{view}.png").read_bytes()
    if not (folder / ENVELOPE).exists():
        return Reference(views)
    return Reference(views, read_stored(folder, ENVELOPE, Envelope, ENVELOPE_VERSION))


def save_by_hand(folder: Path, frame: Frame, verdict: Verdict) -> Path:
    number = max((attempt.number for attempt in read_run(folder)[1]), default=0) + 1
    place = folder / "attempts" / f"attempt_{number}{BY_HAND}"
    write_file(place / "submission.json", json.dumps(write_submission(frame)))
    write_file(place / "result.json", verdict.model_dump_json(indent=2))
    return place


def frames_under(top: Path) -> Found:
    if (track := track_of(top)) != "frame":
        raise HousewrightError(
            f"{top} is of the {track} track, which has no frames to judge and takes no --rules."
        )
    return find_runs(top)["frame"]


def summaries(found: Found, runs: Iterable[Path]) -> Iterator[tuple[Path, Summary]]:
    """Each run once. Those that cannot be read, and copies, are noted as skipped."""
    seen: dict[tuple[str, str, str], str] = {}
    for folder in runs:
        name = found.name(folder)
        try:
            summary = BriefSummary.read(folder)
        except HousewrightError as error:
            found.skipped[name] = str(error)
            continue
        first = seen.setdefault((summary.session_id, summary.task_id, summary.agent), name)
        if first == name:
            yield folder, summary
        else:
            found.skipped[name] = f"It is a copy of {first}, with the same session_id."
