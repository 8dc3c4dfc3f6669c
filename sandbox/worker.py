"""Keeps an isolated Blender process, and holds its jobs to the limits of time, memory and disk."""

import json
import select
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Protocol

from ..base import processes
from ..base.errors import HousewrightError
from ..base.files import can_write, rule_out_full_disk
from ..base.limits import MEGABYTE, SCRIPT_DISK, SCRIPT_MEMORY
from ..base.processes import POLL, Steps
from ..validation.frame.frame import Frame
from .answer import empty, is_plain, read_build, size_of, staged, with_files
from .job import NOT_WRITTEN, Build, Job, memory_message, overtime_message
from .launch import START_TIME, launch, worker_command

# The worker's own watchdog comes first, because it can name the line.
GRACE = 2.0  # s
# Reading the members is our work, and does not count against the script's time.
EXPORT_TIME = 120.0  # s
WHOLE_TRIES = 4  # a script may be run again without fast operators, and in the start-up scene
CRASHED = "Blender crashed. Look for invalid mesh data, or the use of a removed object."

ONE_SILL = """\
import bpy
bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.05))
bpy.context.object.name = "Sill_01"
bpy.context.object.scale = (2, 0.2, 0.1)
"""
SIZES = [0.1, 0.2, 2.0]  # m
CURE = "Update Housewright, or set BLENDER_PATH to a Blender from 4.5 to 5.3."


class Stopped(Exception):
    """A job ended with no answer."""

    def __init__(self, cause: Literal["time", "memory", "disk", "crash"]) -> None:
        self.cause = cause


class Builder(Protocol):
    def checking(self) -> Steps[None]: ...

    def building(
        self, job: Job, base: bytes | None, memory: float | None = None
    ) -> Steps[Build]: ...

    def close(self) -> None: ...


class Worker:
    def __init__(self, program: Path | None = None, wait: float = POLL) -> None:
        self._command, self._wait = worker_command(program), wait
        self._scratch = tempfile.TemporaryDirectory(
            prefix="housewright-", ignore_cleanup_errors=True
        )
        self.folder = Path(self._scratch.name)
        self._process: subprocess.Popen[bytes] | None = None
        self._line: socket.socket | None = None
        self._works = False
        self._about: dict[str, Any] = {}  # the worker's last reported versions and confinement

    def checking(self) -> Steps[None]:
        """Fails now if no script can run, before a model is paid for one."""
        if not self._works:
            job = Job("", ONE_SILL, None, None, START_TIME)
            require_one_sill((yield from self.building(job, None)))
        self._works = True

    def building(self, job: Job, base: bytes | None, memory: float | None = None) -> Steps[Build]:
        with staged(job, base, self.folder) as job:
            return with_files((yield from self._running(job, memory)), job)

    def close(self) -> None:
        self.stop()
        self._scratch.cleanup()

    def _starting(self) -> Steps[None]:
        if self._line and self._process and self._process.poll() is None:
            return
        self.stop()
        loading = launch(self._command, self.folder)
        self._process = loading.process
        self._line = yield from loading.connecting(self._wait)

    def _running(self, job: Job, memory: float | None = None) -> Steps[Build]:
        build = yield from self._trying(job, memory)
        if job.script is not None and build.failure == "harness_error":
            build = yield from self._verifying_internal_error(job, build, memory)
        versions, unconfined = self._about.get("versions", {}), self._about.get("unconfined")
        return replace(build, versions=versions, unconfined=unconfined)

    def asking(self, job: Job, memory: float | None = None) -> Steps[Any]:
        yield from self._starting()
        assert self._line
        job.write()
        self._line.sendall(json.dumps(job.folder).encode() + b"\n")
        stays = False
        try:
            about, _, rest = (yield from self._watching(job, memory)).partition(b"\n")
            told = json.loads(about or "{}")
            self._about |= told
            stays = bool(rest and told.get("stays"))
        finally:
            if not stays:
                self.stop()
        _enforce_disk_limit(job)
        with suppress(ValueError, RecursionError):
            if is_plain(job.answer):
                return json.loads(job.answer.read_bytes())
        raise Stopped("crash")

    def stop(self) -> None:
        if self._process:
            processes.end(self._process)
        if self._line:
            self._line.close()
        self._process = self._line = None

    def _watching(self, job: Job, memory: float | None) -> Steps[bytes]:
        """Enforces the limits until the worker has sent its two lines, or has ended."""
        assert self._process and self._line
        said, last_try, in_use = b"", None, processes.in_use(self._process)
        first = began = time.monotonic()
        while said.count(b"\n") < 2:
            if select.select([self._line], [], [], self._wait)[0]:
                more = b""
                with suppress(OSError):
                    more = self._line.recv(4096)
                if not more:
                    break
                said += more
                continue
            resident, unlinked = next(in_use)
            _enforce_disk_limit(job, unlinked)
            if resident > (memory or SCRIPT_MEMORY.value) * MEGABYTE:
                raise Stopped("memory")
            if (this_try := _current_try_start(job)) and this_try != last_try:
                began = min(time.monotonic(), first + WHOLE_TRIES * job.timeout)
                last_try = this_try
            if time.monotonic() - began > job.timeout + GRACE + (0 if this_try else EXPORT_TIME):
                raise Stopped("time")
            yield
        return said

    def _trying(self, job: Job, memory: float | None, again: bool = True) -> Steps[Build]:
        try:
            if not (build := read_build(job, (yield from self.asking(job, memory)))):
                raise Stopped("crash")
        except Stopped as stop:
            # Blender may hang or be ended through no fault of the script's, so it gets two tries.
            if again and stop.cause in ("time", "crash"):
                empty(Path(job.folder))
                return (yield from self._trying(job, memory, again=False))
            if stop.cause == "disk":
                empty(Path(job.folder))
            build = Build(failure="blender_error", error=_why(stop, job, memory))
        if build.failure:
            rule_out_full_disk(Path(job.folder))
        return build

    def _verifying_internal_error(
        self, job: Job, claim: Build, memory: float | None
    ) -> Steps[Build]:
        """Rechecks an internal error without the script, which could fake one to go unscored."""
        if is_plain(job.blend):
            (folder := Path(job.folder).with_suffix(".read")).mkdir()
            reading = replace(job, folder=str(folder), script=None, file=None, base=str(job.blend))
            return (yield from self._trying(reading, memory))
        empty(Path(job.folder))
        if job.fast_operators:
            return (yield from self._running(replace(job, fast_operators=False), memory))
        if claim.error == NOT_WRITTEN and not can_write(Path(job.folder)):
            raise HousewrightError(f"{NOT_WRITTEN} Make room in {self.folder.parent}.")
        control = yield from self._trying(replace(job, script="", base=None), memory)
        if control.failure == "harness_error":
            return control
        said = claim.error.strip().rpartition("\n")[2]
        return Build(failure="blender_error", error=f"The scene could not be kept: {said}")


def _why(stop: Stopped, job: Job, memory: float | None) -> str:
    return {
        "time": overtime_message(job.timeout),
        "memory": memory_message(memory or SCRIPT_MEMORY.value),
        "disk": f"The script was stopped at the limit of {SCRIPT_DISK.value:,.10g} MB of files. "
        f"It need write none; {SCRIPT_DISK.variable} can raise the limit.",
        "crash": CRASHED,
    }[stop.cause]


def _enforce_disk_limit(job: Job, unlinked: int = 0) -> None:
    if size_of(Path(job.folder)) + unlinked > SCRIPT_DISK.value * MEGABYTE:
        raise Stopped("disk")


def _current_try_start(job: Job) -> int | None:
    """Returns when the script's current try began, if it runs. Each try gets the full time."""
    try:
        return job.running.stat().st_mtime_ns
    except OSError:
        return None


def require_one_sill(build: Build) -> Frame:
    blender = f"Blender {build.versions.get('blender', '')}".strip()
    if build.frame is None:
        said = build.error.strip().rpartition("\n")[2]
        raise HousewrightError(f"{blender} started, but failed a small script: {said} {CURE}")
    if (sizes := sorted((2 * build.frame.boxes.half).round(4).ravel().tolist())) != SIZES:
        raise HousewrightError(f"{blender} built a sill of {sizes} m, and not {SIZES} m. {CURE}")
    return build.frame
