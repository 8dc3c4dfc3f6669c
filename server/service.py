"""The server's heavy work, in a pool's process: reading a large body, and judging."""

import ctypes
import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..base.limits import MEGABYTE, SCRIPT_MEMORY
from ..taskpack.frame.catalog import Catalog
from ..taskpack.frame.task import Reference, Task
from ..tracks.frame.judge import Judge
from ..validation.frame.rule_sets import rule_set
from .bodies import TooLargeError, pack, unpack

TASKS_KEPT = 16  # with their views
WATCHDOG_MARGIN = 30  # s past the timeout; a live server has ended the process by then

PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Judging:
    """What each judge's process is started with."""

    rules: str
    timeout: float
    pack: Path | None = None
    validator: Path | None = None
    program: Path | None = None


class ReadingService:
    def check(self) -> None:
        """Has nothing to check."""

    def close(self) -> None:
        """Has nothing to free."""

    def pack(self, body: bytes) -> bytes:
        with limited_memory():
            return pack(body)


class JudgingService:
    def __init__(self, judging: Judging) -> None:
        self._catalog, self._timeout = Catalog(judging.pack), judging.timeout
        self._shown = lru_cache(TASKS_KEPT)(self._task_and_reference)
        self._tidying = ExitStack()
        self._judge = self._tidying.enter_context(
            Judge(rule_set(judging.rules), judging.validator, judging.timeout, judging.program)
        )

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
                guards.enter_context(exiting_with_server(self._timeout + WATCHDOG_MARGIN))
            task, reference = self._shown(task_id)
            return self._judge.verdict(unpack(packed), task, reference=reference).model_dump_json()

    def _task_and_reference(self, task_id: str) -> tuple[Task, Reference]:
        task = self._catalog.task(task_id)
        return task, self._catalog.reference(task)


@contextmanager
def exiting_with_server(seconds: float) -> Iterator[None]:
    """Ends this process if the server dies while a stuck check holds the GIL.

    Linux ends it with its parent. Elsewhere a watchdog ends it after `seconds`.
    """
    with ExitStack() as undoing:
        if sys.platform == "linux":
            prctl = ctypes.CDLL(None).prctl
            prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
            undoing.callback(prctl, PR_SET_PDEATHSIG, 0)
        else:
            nowhere = undoing.enter_context(open(os.devnull, "w"))
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            undoing.callback(faulthandler.cancel_dump_traceback_later)
        yield


@contextmanager
def limited_memory() -> Iterator[None]:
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
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # or an idle process keeps all they held
            if not isinstance(error, MemoryError):
                raise
            raise TooLargeError(
                f"The submission needs over {SCRIPT_MEMORY.value:,.10g} MB of memory. "
                f"Make it smaller, or raise {SCRIPT_MEMORY.variable}."
            ) from None
