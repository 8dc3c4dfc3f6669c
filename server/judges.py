"""Judges the queued jobs. Each judge is a process, with a thread that waits for it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Self, TypeVar

from ..base.errors import HarnessError, HousewrightError
from ..base.files import explained
from ..base.keys import redact
from ..evaluation.batch.pool import Halted, LocalPool
from ..validation.frame.rule_sets import rule_set
from .database import StorageError
from .service import Judging, JudgingService
from .store import QueuedJob, Store

MOST_STARTS = 3  # of a job during which the server died
STORAGE_PAUSE = 2.0  # s between tries to write to a full disk
VALIDATORS_START = 60.0  # s; the official validator's timeout runs only once Blender is up

log = logging.getLogger("housewright")
Value = TypeVar("Value")


class Judges:
    def __init__(self, store: Store, judging: Judging, count: int) -> None:
        self._store, self._timeout = store, judging.timeout
        self._time_limit = judging.timeout + VALIDATORS_START * rule_set(judging.rules).external
        self._new_pool = partial(LocalPool, partial(JudgingService, judging), 1)
        self._pools = [self._new_pool() for _ in range(count)]
        self._idle = list(reversed(range(count)))  # a stack, so that no more start than are needed
        self._threads = [
            threading.Thread(target=self._work, args=[n == 0], daemon=True) for n in range(count)
        ]
        self._waiting = threading.Semaphore(store.unfinished())
        self._stopping, self._recovery_done = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        self._store.requeue(blameless=False)
        try:
            self._pools[0].check()
        except BaseException:
            self._pools[0].close()
            raise
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._recovery_done.set()
        self._waiting.release(len(self._threads))
        for pool in self._pools:  # a pool that replaces one later is never started
            pool.close()
        for thread in self._threads:
            thread.join()
        with suppress(StorageError):
            self._store.requeue(blameless=True)

    def wake(self) -> None:
        """Wakes a judge for a job that has been queued."""
        self._waiting.release()

    def _work(self, first: bool) -> None:
        with suppress(Halted):
            if first:
                self._recover()
            self._recovery_done.wait()
            while self._waiting.acquire() and not self._stopping.is_set():
                if job := self._retry_until_stored(self._store.claim):
                    self._judge_job(job)

    def _recover(self) -> None:
        """Runs jobs on their last allowed start one by one, so that a crash blames only one."""
        while job := self._retry_until_stored(partial(self._store.claim, MOST_STARTS - 1)):
            self._judge_job(job)
        self._recovery_done.set()

    def _judge_job(self, job: QueuedJob) -> None:
        results = error = None
        pool_index, started = self._idle.pop(), time.monotonic()
        try:
            results = self._verdict(job, pool_index)
        except Exception as raised:
            known = explained(raised)
            error = redact(str(known)).encode(errors="replace").decode()
            log.warning("Job %s failed: %s", job.job_id, _printable(error))
            if isinstance(known, HarnessError):
                error = "The judge crashed on this submission. The server's log says how."
        else:
            seconds = time.monotonic() - started
            log.info("Job %s, of %s, was judged in %.2f s.", job.job_id, job.task_id, seconds)
        finally:
            self._idle.append(pool_index)
        self._retry_until_stored(partial(self._store.finish, job, results, error))

    def _verdict(self, job: QueuedJob, pool_index: int) -> str:
        if job.starts >= MOST_STARTS:
            raise HousewrightError(
                f"The server died {job.starts} times while judging this submission, and gave it "
                "up. Submit it again if the cause lay elsewhere."
            )
        pool = self._pools[pool_index]
        if self._stopping.is_set():
            raise Halted
        pool.call("prepare", job.task_id)  # a process's start is not the submission's time
        alarm = threading.Timer(min(self._time_limit, threading.TIMEOUT_MAX), pool.close)
        started = time.monotonic()
        alarm.start()
        try:
            return pool.call("verdict", job.task_id, job.geometry)
        except Halted:
            if self._stopping.is_set():
                raise
            raise HousewrightError(
                f"The judge gave no verdict within {self._timeout:g} s. "
                "The server's --timeout raises that."
            ) from None
        finally:
            alarm.cancel()
            alarm.join()
            if time.monotonic() - started >= self._time_limit:  # even if the verdict just made it
                pool.close()
                self._pools[pool_index] = self._new_pool()

    def _retry_until_stored(self, write: Callable[[], Value]) -> Value:
        """Retries a database write until it succeeds, so a full disk delays jobs and loses none."""
        said = False
        while True:
            try:
                return write()
            except StorageError as error:
                if not said:
                    log.warning("%s Judging waits.", error)
                said = True
            if self._stopping.wait(STORAGE_PAUSE):
                raise Halted


def _printable(text: str) -> str:
    """Replaces control characters, so that a member's name cannot steer the terminal."""
    return "".join(each if each.isprintable() or each == "\n" else "?" for each in text)
