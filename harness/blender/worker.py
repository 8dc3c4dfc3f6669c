"""Keeps an isolated Blender process, and holds its jobs to the limits of time and memory."""

import json
import select
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, Protocol

from ...base.errors import HousewrightError
from ...base.limits import MEGABYTE, SCRIPT_MEMORY
from ...scene.job import NOT_WRITTEN, Build, Job
from ...scene.script.execution import memory_message, overtime_message
from .. import processes, room
from .launch import POLL, launch
from .program import worker_command

# The worker's own watchdog comes first, because it can name the line.
GRACE = 2.0  # s
# Reading the members is our work, and does not count against the script's time.
EXPORT_TIME = 120.0  # s
CRASHED = "Blender crashed. Look for invalid mesh data, or the use of a removed object."


class Stopped(Exception):
    """A job ended with no answer."""

    def __init__(self, cause: Literal["time", "memory", "crash"]) -> None:
        self.cause = cause


class Builder(Protocol):
    def start(self) -> None: ...

    def run(self, job: Job, memory: float | None = None) -> Build: ...

    def stop(self) -> None: ...


class Worker:
    def __init__(self, folder: Path, program: Path | None = None) -> None:
        self._folder, self._command = folder, worker_command(program)
        self._process: subprocess.Popen[bytes] | None = None
        self._line: socket.socket | None = None

    def start(self) -> None:
        if self._process and self._process.poll() is None:
            return
        self.stop()
        loading = launch(self._command, self._folder)
        self._process = loading.process
        self._line = loading.connect()

    def run(self, job: Job, memory: float | None = None) -> Build:
        try:
            build = Build.from_json(self._insist(job, memory))
        except Stopped as stop:
            why = {
                "time": overtime_message(job.timeout),
                "memory": memory_message(memory or SCRIPT_MEMORY.value),
                "crash": CRASHED,
            }
            build = Build(failure="blender_error", error=why[stop.cause])
        if build.failure:
            room.rule_out_full_disk(Path(job.folder))
        if build.failure == "harness_error" and build.error == NOT_WRITTEN:
            raise HousewrightError(f"{NOT_WRITTEN} Make room in {self._folder.parent}.")
        return build

    def ask(self, job: Job, memory: float | None = None) -> Any:
        self.start()
        assert self._process and self._line
        self._line.sendall(json.dumps(asdict(job)).encode() + b"\n")
        megabytes, began, last_try = memory or SCRIPT_MEMORY.value, time.monotonic(), None
        in_use = processes.memory_in_use(self._process)
        while not select.select([self._line], [], [], POLL)[0]:
            if next(in_use) > megabytes * MEGABYTE:
                self.stop()
                raise Stopped("memory")
            if (this_try := _try_under_way(job)) and this_try != last_try:
                began, last_try = time.monotonic(), this_try
            if time.monotonic() - began > job.timeout + GRACE + (0 if this_try else EXPORT_TIME):
                self.stop()
                raise Stopped("time")
        still_there = False
        with suppress(OSError):
            still_there = bool(self._line.recv(64))
        if not still_there:
            self.stop()
        if not job.answer.exists():
            raise Stopped("crash")
        return json.loads(job.answer.read_text())

    def _insist(self, job: Job, memory: float | None) -> Any:
        """Blender may hang or be ended through no fault of the script's. Its own comes again."""
        try:
            return self.ask(job, memory)
        except Stopped as stop:
            if stop.cause == "memory":
                raise
        job.running.unlink(missing_ok=True)
        return self.ask(job, memory)

    def stop(self) -> None:
        if self._process:
            processes.end(self._process)
        if self._line:
            self._line.close()
        self._process = self._line = None


def _try_under_way(job: Job) -> int | None:
    """A script that is run again has its whole time again."""
    try:
        return job.running.stat().st_mtime_ns
    except OSError:
        return None
