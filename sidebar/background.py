"""Judges edits and looks for fixes in other processes. The threads here only wait for those."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..base.errors import HousewrightError
from ..evaluation.batch.pool import LocalPool
from ..scene.properties import state
from ..tracks.frame.review import ReviewService
from ..validation.frame.repairs.repair import Repair
from . import judging
from .judging import Snapshot

Key = tuple[str, int]  # a snapshot's fingerprint, and one of its findings


@dataclass
class Background:
    """One review and one search at a time, so that a long search holds up no results."""

    is_inline: bool  # with no window, there is nothing to keep responsive
    repairs: dict[Key, Repair | None] = field(default_factory=dict)  # of the latest snapshot
    _pool: LocalPool = field(default_factory=lambda: LocalPool(ReviewService, 2))
    _threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(2))
    _review: tuple[Snapshot, Future[Any]] | None = None
    _search: tuple[Key, Future[Any]] | None = None
    _is_warm: bool = False

    @property
    def is_busy(self) -> bool:
        return bool(self._review or self._search)

    def advance(self, now: Snapshot | None) -> bool:
        """Takes in what has ended, and starts what is due. Returns whether anything is new."""
        is_new = self._collect(now)
        if now and len(now.frame) and not now.error:
            self._start(now)
        return self._collect(now) or is_new

    def close(self) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)

    def _start(self, now: Snapshot) -> None:
        is_due = now.stale and state().live
        if (is_due or not now.inspection) and not self._review:
            self._review = now, self._call("review", now.submitted(), is_due)
        elif state().live and not self._is_warm:
            self._call("check")
        key = now.fingerprint, state().finding
        is_sought = self._search or key in self.repairs
        if key[1] >= 0 and not (now.stale or is_sought or self.is_inline):
            self._search = key, self._call("cure", now.submitted(), state().verdict, key[1])

    def _collect(self, now: Snapshot | None) -> bool:
        is_new = False
        if self._review and self._review[1].done():
            (reviewed, answer), self._review, is_new = self._review, None, True
            try:
                reviewed.inspection, verdict = answer.result()
            except HousewrightError as error:
                reviewed.error, verdict = str(error), None
            if verdict and reviewed is now and state().verdict:
                judging.store(judging.last_judged(), reviewed, verdict)
        if self._search and self._search[1].done():
            (key, answer), self._search, is_new = self._search, None, True
            self.repairs = {k: each for k, each in self.repairs.items() if k[0] == key[0]}
            self.repairs[key] = None
            with suppress(HousewrightError):  # then there is only no fix to offer
                self.repairs[key] = answer.result()
        return is_new

    def _call(self, method: str, *arguments: Any) -> Future[Any]:
        self._is_warm = True
        if not self.is_inline:
            return self._threads.submit(self._pool.call, method, *arguments)
        answer: Future[Any] = Future()
        try:
            answer.set_result(getattr(ReviewService(), method)(*arguments))
        except HousewrightError as error:
            answer.set_exception(error)
        return answer


_running: list[Background] = []  # one at most


def background(is_inline: bool = False) -> Background:
    if not _running:
        _running.append(Background(is_inline))
    return _running[0]


def found_repairs() -> dict[Key, Repair | None]:
    return _running[0].repairs if _running else {}


def stop() -> None:
    while _running:
        _running.pop().close()
