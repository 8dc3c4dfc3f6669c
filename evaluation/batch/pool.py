"""Warm processes that many episodes share, so that heavy work fills the cores and no more.

Each holds a service, whose methods are called. Calls and answers are bytes and name no files, so
the two ends need share nothing but this code.
"""

import atexit
import io
import math
import os
import pickle
import queue
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Protocol

from ...base import child, processes
from ...base.child import private_stdin
from ...base.errors import HarnessError, HousewrightError
from ...base.files import explained
from ...base.keys import keyless_environment

TRIES = 4  # of a call whose process or node is lost
START_TIME = 300.0  # s for a process to load its code
SHUTDOWN_TIME = 5.0  # s for a process to tidy up before it is killed
# The pool is the parallelism; NumPy's own threads would only fight it for the cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

PACKAGE = __name__.removesuffix(".evaluation.batch.pool")
LENGTH_BYTES = 8


class Halted(BaseException):
    """The batch is stopping. Not an `Exception`, so an episode is left as if it had been killed."""


class Service(Protocol):
    """What a pool's process runs. A track adds methods, stateless since a call may be repeated."""

    def check(self) -> None:
        """Fails if this machine cannot do the work."""

    def close(self) -> None: ...


class Pool(Protocol):
    size: int

    def check(self) -> None:
        """Fails now if the work cannot be done, before a model is paid."""

    def call(self, method: str, *arguments: Any) -> Any:
        """Calls the method on the next free service, from any thread."""

    def close(self) -> None:
        """Stops the pool. Calls that are under way or waiting raise `Halted`."""


class LocalPool:
    def __init__(self, make_service: Callable[[], Service], size: int | None = None) -> None:
        self.size = size or usable_cores()
        self._processes = [_Process(pickle.dumps(make_service)) for _ in range(self.size)]
        self._idle = list(self._processes)  # a stack, so that no more start than are needed
        self._turns: queue.SimpleQueue[None] = queue.SimpleQueue()
        for _ in self._processes:
            self._turns.put(None)

    def check(self) -> None:
        self.call("check")

    def call(self, method: str, *arguments: Any) -> Any:
        self._turns.get()
        process = self._idle.pop()
        try:
            return result_of(process.ask(pickle.dumps((method, arguments))))
        finally:
            self._idle.append(process)
            self._turns.put(None)

    def close(self) -> None:
        for process in self._processes:
            process.close()


class _Process:
    """One process of a pool. It starts when it is first asked, and again if it is lost."""

    def __init__(self, recipe: bytes) -> None:
        self._recipe, self._closed, self._lock = recipe, False, threading.Lock()
        self._running: subprocess.Popen[bytes] | None = None
        self._path = processes.python_path()

    def ask(self, call: bytes) -> bytes:
        for _ in range(TRIES):
            process, is_new = self._start()
            assert process.stdin and process.stdout
            # A pipe that was closed under us raises ValueError.
            with suppress(OSError, EOFError, ValueError):
                if is_new:
                    self._load(process)
                send(process.stdin, call)
                answered = receive(process.stdout)
                if not self._closed:  # closing ends the job, which may look like its own crash
                    return answered
            self._stop()
            if self._closed:
                raise Halted
        raise HarnessError(
            f"A worker ended {TRIES} times over one job, last with status {process.returncode}. "
            "If memory is short, lower --workers."
        )

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _load(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        began, limit = time.monotonic(), threading.Timer(START_TIME, process.kill)
        limit.start()
        try:
            send(process.stdin, self._recipe)
            receive(process.stdout)  # any error comes again with the first call
        except (OSError, EOFError):
            if time.monotonic() - began < START_TIME:
                raise
            self._stop()
            raise HousewrightError(
                f"A worker did not load within {START_TIME:g} s. Run `housewright doctor`."
            ) from None
        finally:
            limit.cancel()

    def _start(self) -> tuple[subprocess.Popen[bytes], bool]:
        with self._lock:
            if self._closed:
                raise Halted
            if self._running:
                return self._running, False
            self._running = subprocess.Popen(
                [sys.executable, child.__file__, "evaluation.batch.pool"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=ONE_THREAD | keyless_environment() | {"PYTHONPATH": self._path},
                start_new_session=True,  # Ctrl-C is the batch's to handle
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            return self._running, True

    def _stop(self) -> None:
        with self._lock:
            if process := self._running:
                assert process.stdin and process.stdout
                with suppress(OSError):
                    process.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SHUTDOWN_TIME)
                processes.end(process)
                process.stdout.close()
            self._running = None


def usable_cores() -> int:
    """Counts cores within a container's CPU quota, since more processes would time scripts out."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


# The rest runs in a pool's process.

_services: dict[bytes, Service] = {}
_leaving = threading.Lock()


def answer(recipe: bytes, call: bytes) -> bytes:
    try:
        if recipe not in _services:
            _close()
            _services[recipe] = _loads(recipe)()
        method, arguments = _loads(call)
        return pickle.dumps((None, getattr(_services[recipe], method)(*arguments)))
    except Exception as error:
        known = explained(error)
        return pickle.dumps((type(known), str(known)))


def result_of(answered: bytes) -> Any:
    """Returns what the call returned, or raises what it raised."""
    raised, value = _loads(answered)
    if raised:
        raise raised.__new__(raised, value)  # `__init__` has worded the message already
    return value


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines([len(message).to_bytes(LENGTH_BYTES), message])
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(LENGTH_BYTES))
    if not length or len(message := pipe.read(length)) < length:
        raise EOFError
    return message


def main() -> None:
    """Answers on standard output until standard input closes, even in the middle of a call."""
    calls, answers = private_stdin(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def work() -> None:
        recipe = messages.get()
        try:
            send(answers, answer(recipe, pickle.dumps(("__repr__", ()))))  # signals that it loaded
            while True:
                send(answers, answer(recipe, messages.get()))
        finally:
            _leave()

    threading.Thread(target=work, daemon=True).start()
    with suppress(EOFError):
        while True:
            messages.put(receive(calls))
    _leave()


def _leave() -> None:
    with _leaving:
        try:
            _close()
        finally:
            os._exit(0)


@atexit.register
def _close() -> None:
    while _services:
        _services.popitem()[1].close()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """An installed extension and its child processes know this package by different names."""
        return super().find_class(re.sub(r"^(bl_ext\.\w+\.)?housewright\b", PACKAGE, module), name)


def _loads(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()
