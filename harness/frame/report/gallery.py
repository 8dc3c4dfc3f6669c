"""Episodes in full, with pictures, code, findings and feedback, as far as there is room."""

import hashlib
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ....base.errors import HousewrightError
from ....base.files import read_text
from ....base.limits import MEGABYTE
from ....taskpack.frame.task import VIEWS
from ....validation.frame.rules import RuleSet
from ...report.page import clipped
from ...report.stored import read_stored
from ...run_search import file_in, name_under
from ..stored.summary import StoredStep, StoredVerdict, read_summary
from .pictures import Pictures
from .records import Record, judged_by, stored_task

FEW = 4  # episodes, up to which the last house is shown from every side
PERSPECTIVE = "top"
LARGE, SMALL = 512, 352  # pixels, among few episodes and among many
USUALLY_SHOWN = 150  # episodes that fit in the page's default room
TEXT_SHOWN = 12_000  # characters of a script or a reply, among more than a few episodes
TEXT_SHOWN_OF_FEW = 200_000


@dataclass(frozen=True)
class ShownAttempt:
    step: StoredStep
    verdict: StoredVerdict | None
    pictures: dict[str, str]
    texts: dict[str, str]  # by title
    files: list[str]  # from the report's folder


@dataclass(frozen=True)
class Shown:
    description: str
    warnings: list[str]
    references: dict[str, str]
    attempts: list[ShownAttempt]


class DrawingAhead:
    """Caches a batch's pictures while it runs. At its end, one core would draw them all."""

    def __init__(self) -> None:
        self._ended, self._lock = 0, threading.Lock()

    def draw(self, top: Path, run: Path) -> None:
        with self._lock, suppress(Exception):  # the report tries again, and says what is wrong
            self._ended += 1
            if FEW < self._ended <= USUALLY_SHOWN:
                _shown(top, run, None, Pictures(SMALL, top), few=False)


def gallery(
    top: Path,
    records: list[Record],
    rules: RuleSet | None,
    megabytes: float,
    render: Callable[[Shown], str],
) -> dict[str, str]:
    """The rendered episodes, by name."""
    started = [record for record in records if record.name]
    few = len(started) <= FEW
    pictures = Pictures(LARGE, None) if few else Pictures(SMALL, top)
    rendered, room = {}, megabytes * MEGABYTE
    for record in _most_telling_first(started):
        if room <= 0:
            break
        with suppress(HousewrightError):  # a running batch may have moved it
            rendered[record.name] = render(_shown(top, top / record.name, rules, pictures, few))
            room -= len(rendered[record.name])
    return rendered


def _most_telling_first(records: list[Record]) -> list[Record]:
    """One of each agent's kinds of ending; then task by task, in a fixed shuffle, all agents."""
    seen: Counter[tuple[str, ...]] = Counter()

    def turn(*key: str) -> int:
        seen[key] += 1
        return seen[key]

    def shuffled(record: Record) -> bytes:
        return hashlib.sha256(ascii(record.task).encode()).digest()

    return sorted(
        sorted(records, key=shuffled),
        key=lambda r: (turn("ending", r.agent, r.outcome) > 1, turn("sample", r.agent, r.task)),
    )


def _shown(top: Path, run: Path, rules: RuleSet | None, pictures: Pictures, few: bool) -> Shown:
    own = read_summary(run)
    summary = judged_by(run, own, rules) or own.model_copy(update={"history": []})
    views = VIEWS if few else (PERSPECTIVE,)
    most = TEXT_SHOWN_OF_FEW if few else TEXT_SHOWN
    built = [step for step in summary.history if step.submission_path]
    attempts = []
    for step in summary.history:
        verdict = None
        with suppress(HousewrightError):
            verdict = read_stored(run, step.result_path or "", StoredVerdict)
        drawn = {}
        if submission := file_in(run, step.submission_path):
            findings = verdict.findings if verdict else []
            failing = {member for finding in findings for member in finding.members}
            drawn = pictures.house(
                submission, failing, views if step is built[-1] else [PERSPECTIVE]
            )
        code, result = file_in(run, step.code_path), file_in(run, step.result_path)
        reply = file_in(run, f"attempts/attempt_{step.attempt}/reply.txt")
        texts = {
            "Error": step.error,
            "Code" if code else "Reply": _text(code or reply),
            "Feedback" if summary is own else f"Feedback, under {own.rules}": step.feedback,
        }
        attempts.append(
            ShownAttempt(
                step,
                verdict,
                drawn,
                {title: clipped(text, most) for title, text in texts.items() if text},
                [name_under(top, path) for path in (reply, code, submission, result) if path],
            )
        )
    references = pictures.references(run, views)
    return Shown(stored_task(run).description, summary.warnings, references, attempts)


def _text(path: Path | None) -> str | None:
    with suppress(HousewrightError):
        return read_text(path) if path else None
    return None
