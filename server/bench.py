"""The server's heavy work, in a pool's process: reading a large body, and judging."""

import faulthandler
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..base.limits import MEGABYTE, SCRIPT_MEMORY
from ..harness.frame.judge import Judge
from ..taskpack.frame.catalog import Catalog
from ..taskpack.frame.task import Task
from ..validation.frame.rule_sets import rule_set
from .geometry import TooLargeError, pack, unpack

TASKS_KEPT = 16  # with their views
# s past the timeout at which a process ends itself, in case its server is no longer there to.
LAST_RESORT = 30


@dataclass(frozen=True)
class Judging:
    """What each judge's process is started with."""

    rules: str
    timeout: float
    pack: Path | None = None
    validator: Path | None = None
    program: Path | None = None


class ReadingBench:
    def check(self) -> None:
        """It needs nothing."""

    def close(self) -> None:
        """It holds nothing."""

    def pack(self, body: bytes) -> bytes:
        with _limited_memory():
            return pack(body)


class JudgingBench:
    def __init__(self, judging: Judging) -> None:
        self._catalog, self._timeout = Catalog(judging.pack), judging.timeout
        self._shown = lru_cache(TASKS_KEPT)(self._task_and_views)
        self._tidying = ExitStack()
        self._judge = self._tidying.enter_context(
            Judge(rule_set(judging.rules), judging.validator, judging.timeout, judging.program)
        )

    def check(self) -> None:
        self._judge.check()

    def close(self) -> None:
        self._tidying.close()

    def verdict(self, task_id: str, packed: bytes) -> str:
        with ExitStack() as guards:
            if not self._judge.rules.external:  # the validator's own worker has both limits
                guards.enter_context(_limited_memory())
                guards.enter_context(_limited_time(self._timeout + LAST_RESORT))
            task, views = self._shown(task_id)
            return self._judge.verdict(unpack(packed), task, views=views).model_dump_json()

    def _task_and_views(self, task_id: str) -> tuple[Task, dict[str, bytes]]:
        task = self._catalog.task(task_id)
        return task, self._catalog.views(task)


@contextmanager
def _limited_time(seconds: float) -> Iterator[None]:
    """This watchdog needs no GIL, which a stuck check may never give up."""
    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


@contextmanager
def _limited_memory() -> Iterator[None]:
    with ExitStack() as undoing:
        if sys.platform == "linux":  # elsewhere there is no such limit, or it is not enforced
            import resource

            before = resource.getrlimit(resource.RLIMIT_DATA)
            most = int(SCRIPT_MEMORY.value * MEGABYTE)
            if before[0] == resource.RLIM_INFINITY or most < before[0]:
                resource.setrlimit(resource.RLIMIT_DATA, (most, before[1]))
                undoing.callback(resource.setrlimit, resource.RLIMIT_DATA, before)
        try:
            yield
        except MemoryError:
            raise TooLargeError(
                f"The submission needs over {SCRIPT_MEMORY.value:,.10g} MB of memory. "
                f"Make it smaller, or raise {SCRIPT_MEMORY.variable}."
            ) from None
