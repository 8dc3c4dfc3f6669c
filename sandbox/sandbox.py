"""Builds one script after another in a worker, and finds out what a Blender can do."""

import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ..base.errors import HousewrightError
from ..base.keys import redact
from ..base.limits import MEGABYTE, SCRIPT_SIZE, fast_operators, script_time
from ..base.processes import Steps, finish
from ..validation.frame.frame import Frame
from .job import Build, Job
from .launch import worker_command
from .worker import ONE_SILL, Builder, Worker, require_one_sill

# A script that prints what reading, writing and signalling return. Signal 0 only asks if it may.
CONFINEMENT_TEST_SCRIPT = """\
import ctypes, os
libc = ctypes.CDLL(None)
print(libc.open({decoy}, os.O_RDONLY), libc.open({decoy}, os.O_WRONLY), libc.kill(os.getppid(), 0))
"""


class Sandbox:
    """Runs each script in a worker, on top of the last house that was kept."""

    def __init__(
        self,
        collection: str | None,
        timeout: float | None = None,
        program: Path | None = None,
        *,
        worker: Builder | None = None,
    ) -> None:
        self.timeout, self._fast_operators = script_time(timeout), fast_operators()
        self._collection, self._worker = collection, worker or Worker(program)
        self._kept: bytes | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()

    def reset(self, collection: str) -> None:
        """Starts another house, from an empty scene."""
        self._collection, self._kept = collection, None

    def checking(self) -> Steps[None]:
        """Fails now if there is no working Blender, before a model is paid for a script."""
        return self._worker.checking()

    def build(self, script: str, file: str | None = None) -> Build:
        return finish(self.building(script, file))

    def building(self, script: str, file: str | None = None) -> Steps[Build]:
        """Tries a script. Nothing changes unless its build is kept.

        Only a script of the user's own comes with its `file`.
        """
        try:
            SCRIPT_SIZE.enforce(len(script.encode(errors="replace")) / MEGABYTE, "The script")
        except HousewrightError as error:
            return Build(failure="blender_error", error=str(error))
        build = yield from self._running(self._job(script, file), self._base())
        return replace(build, error=redact(build.error), output=redact(build.output))

    def read(self, blend: Path) -> Build:
        """Reads the members of a saved scene."""
        job = replace(self._job(None, str(blend)), base=str(blend.absolute()))
        return finish(self._worker.building(job, None))

    def keep(self, build: Build) -> None:
        self._kept = build.blend

    def show(self, build: Build) -> None:
        """Displays a build without keeping it for the next script. Here there is no display."""

    def _base(self) -> bytes | None:
        return self._kept

    def _running(self, job: Job, base: bytes | None) -> Steps[Build]:
        return self._worker.building(job, base)

    def _job(self, script: str | None, file: str | None = None) -> Job:
        job = Job("", script, self._collection, None, self.timeout, file=file)
        return replace(job, fast_operators=self._fast_operators)


@dataclass(frozen=True)
class Probe:
    place: str
    version: str
    python: str
    frame: Frame

    @property
    def python_series(self) -> str:
        return f"Python {self.python.rpartition('.')[0]}"

    def __str__(self) -> str:
        return f"Blender {self.version} ({self.place})"


def try_confinement(program: Path | None = None, timeout: float | None = None) -> str:
    """Has a script try a decoy file through the C library. Returns why it is unconfined, or ""."""
    with tempfile.TemporaryDirectory() as folder, Sandbox(None, timeout, program) as sandbox:
        (decoy := Path(folder, "decoy")).write_text("untouched")
        build = sandbox.build(CONFINEMENT_TEST_SCRIPT.format(decoy=os.fsencode(decoy)))
    if build.unconfined:
        return build.unconfined
    if build.output.split() != ["-1"] * 3:
        raise HousewrightError(f"A script was not held back: {build.output or build.error}")
    return ""


def probe(program: Path | None = None, timeout: float | None = None) -> Probe:
    command = worker_command(program)
    with Sandbox(None, timeout, program) as sandbox:
        frame = require_one_sill(build := sandbox.build(ONE_SILL))
    place = command[0] if "--background" in command else "the bpy wheel"
    return Probe(place, build.versions["blender"], build.versions["blender_python"], frame)
