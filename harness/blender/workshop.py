"""Where scripts are built: in an isolated worker, or in the current scene."""

import importlib.util
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Self

from ...base.errors import HousewrightError
from ...base.keys import redact
from ...base.limits import MEGABYTE, SCRIPT_SIZE, fast_operators, script_time
from ...base.places import cache_folder
from ...scene.job import COLLECTION_WITHOUT_TASK, Build, Job
from .worker import Builder, Worker


class Workshop:
    """Runs each script in the worker, on top of the last house that was kept."""

    def __init__(
        self,
        task_id: str | None,
        timeout: float | None = None,
        program: Path | None = None,
        *,
        worker: Builder | None = None,
        inside: Path | None = None,
    ) -> None:
        """A batch brings a shared `worker`, and a folder for the files that a kill would leave."""
        self._task_id, self.timeout = task_id, script_time(timeout)
        self._fast_operators = fast_operators()
        self._scratch = tempfile.TemporaryDirectory(
            prefix="housewright-", dir=inside, ignore_cleanup_errors=True
        )
        self._folder = Path(self._scratch.name)
        self._worker = worker or Worker(self._folder, program)
        self._kept: Path | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def check(self) -> None:
        """Fails now if there is no working Blender, before a model is paid for a script."""
        self._worker.start()

    def build(self, script: str) -> Build:
        """Tries a script. Nothing changes unless its build is kept before the next one."""
        try:
            SCRIPT_SIZE.enforce(len(script.encode(errors="replace")) / MEGABYTE, "The script")
        except HousewrightError as error:
            return Build(failure="blender_error", error=str(error))
        job = self._job(script, self._base())
        build = self._run(job)
        output = job.output.read_text("utf-8", errors="replace") if job.output.exists() else ""
        return replace(build, error=redact(build.error), output=redact(output), blend=job.blend)

    def read(self, blend: Path) -> Build:
        """The members of a saved scene."""
        return self._worker.run(self._job(None, blend.absolute()))

    def keep(self, build: Build) -> None:
        assert build.blend
        self._kept = Path(shutil.copy(build.blend, self._folder / "kept.blend"))

    def show(self, build: Build) -> None:
        """Lets a person see a house that the next script does not run on."""

    def close(self) -> None:
        self._worker.stop()
        self._scratch.cleanup()

    def _base(self) -> Path | None:
        return self._kept

    def _run(self, job: Job) -> Build:
        return self._worker.run(job)

    def _job(self, script: str | None, base: Path | None) -> Job:
        shutil.rmtree(self._folder / "jobs", ignore_errors=True)
        (self._folder / "jobs").mkdir(exist_ok=True)
        folder = tempfile.mkdtemp(dir=self._folder / "jobs")
        job = Job(folder, script, self._task_id, str(base) if base else None, self.timeout)
        return replace(job, fast_operators=self._fast_operators)


class SceneWorkshop(Workshop):
    """Keeps the house in the current scene, and runs scripts there too when undo can protect it."""

    def __init__(
        self,
        task_id: str | None,
        timeout: float | None = None,
        *,
        isolated: bool = False,
        carry_on: bool = False,
        memory: float | None = None,
        is_users: bool = True,
        fast: bool = True,
    ) -> None:
        """With `carry_on`, the first script runs on top of the task's members."""
        from ...scene import current, undo  # needs Blender

        super().__init__(task_id, timeout)
        self._fast_operators &= fast
        self._scene, self._undo = current, undo
        self._isolated, self._carry_on, self._memory = isolated, carry_on, memory
        # A scene that is nobody's must not need the cache, nor replace the copy of one that is.
        self._recovery = (cache_folder() if is_users else self._folder) / "recovery.blend"
        self._collection = task_id or COLLECTION_WITHOUT_TASK

    def check(self) -> None:
        if self._needs_worker():
            super().check()

    def keep(self, build: Build) -> None:
        assert build.blend
        self._scene.replace_house(build.blend, self._collection)
        self._carry_on, self._kept = True, None

    def show(self, build: Build) -> None:
        assert build.blend
        self._kept, self._carry_on = self._base(), False
        self._scene.replace_house(build.blend, self._collection)

    def _base(self) -> Path | None:
        if not self._carry_on:
            return self._kept
        self._scene.save_own_house(self._folder / "kept.blend", self._collection)
        return self._folder / "kept.blend"

    def _run(self, job: Job) -> Build:
        if self._needs_worker():
            return self._worker.run(job, self._memory)
        return self._undo.build_and_undo(job, self._recovery)

    def _needs_worker(self) -> bool:
        return self._isolated or not self._undo.can_restore()


def workshop_in_process(task_id: str | None, timeout: float | None) -> SceneWorkshop:
    """For a headless run in this process's own Blender, which is loaded if need be."""
    if not (was_loaded := "bpy" in sys.modules):
        if not importlib.util.find_spec("bpy"):
            raise HousewrightError(
                "Running in process needs the bpy wheel, on Python 3.11. Leave that option out."
            )
        # The wheel would otherwise share the user's own Blender profile.
        os.environ["BLENDER_USER_RESOURCES"] = str(cache_folder() / "profile")
    return SceneWorkshop(task_id, timeout, is_users=was_loaded)
