"""The server's heavy work, in a pool's process: reading a large body, and judging."""

import gc
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..harness.frame.judge import Judge
from ..taskpack.frame.catalog import Catalog
from ..taskpack.frame.task import Task
from ..validation.frame.rule_sets import rule_set
from .confinement import limited_memory, never_orphaned
from .geometry import pack, unpack
from .heap import keep_heap

TASKS_KEPT = 16  # with their views
LAST_RESORT = 30  # s past the timeout, by when a server that is alive has ended the process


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
        gc.collect()
        gc.disable()  # it would walk millions of corners again and again
        with limited_memory():
            return pack(body)


class JudgingBench:
    def __init__(self, judging: Judging) -> None:
        self._catalog, self._timeout = Catalog(judging.pack), judging.timeout
        self._shown = lru_cache(TASKS_KEPT)(self._task_and_views)
        self._tidying = ExitStack()
        self._judge = self._tidying.enter_context(
            Judge(rule_set(judging.rules), judging.validator, judging.timeout, judging.program)
        )
        gc.freeze()  # what is loaded by now stays, and need not be walked again
        keep_heap()

    def check(self) -> None:
        self._judge.check()

    def close(self) -> None:
        self._tidying.close()

    def prepare(self, task_id: str) -> None:
        self._shown(task_id)

    def verdict(self, task_id: str, packed: bytes) -> str:
        with ExitStack() as guards:
            if not self._judge.rules.external:  # the validator's own worker has both limits
                guards.enter_context(limited_memory())
                guards.enter_context(never_orphaned(self._timeout + LAST_RESORT))
            task, views = self._shown(task_id)
            return self._judge.verdict(unpack(packed), task, views=views).model_dump_json()

    def _task_and_views(self, task_id: str) -> tuple[Task, dict[str, bytes]]:
        task = self._catalog.task(task_id)
        return task, self._catalog.views(task)
