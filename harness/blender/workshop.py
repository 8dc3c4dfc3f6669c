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
from ...base.limits import MEGABYTE, SCRIPT_OUTPUT, SCRIPT_SIZE, fast_operators, script_time
from ...base.places import cache_folder
from ...scene.job import COLLECTION_WITHOUT_TASK, Build, Job
from .answer import is_plain
from .one_sill import ONE_SILL, require_one_sill
from .steps import POLL, Steps, finish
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
        wait: float = POLL,
    ) -> None:
        """A batch brings a shared `worker`, and a folder for the files that a kill would leave."""
        self._task_id, self.timeout = task_id, script_time(timeout)
        self._fast_operators = fast_operators()
        self._scratch = tempfile.TemporaryDirectory(
            prefix="housewright-", dir=inside, ignore_cleanup_errors=True
        )
        self._folder = Path(self._scratch.name)
        self._worker = worker or Worker(self._folder, program, wait)
        self._kept: Path | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def check(self) -> None:
        finish(self.checking())

    def build(self, script: str, file: str | None = None) -> Build:
        return finish(self.building(script, file))

    def checking(self) -> Steps[None]:
        """Fails now if there is no working Blender, before a model is paid for a script."""
        return self._worker.checking()

    def building(self, script: str, file: str | None = None) -> Steps[Build]:
        """Tries a script. Nothing changes unless its build is kept before the next one.

        Only a script of the user's own comes with its `file`.
        """
        try:
            SCRIPT_SIZE.enforce(len(script.encode(errors="replace")) / MEGABYTE, "The script")
        except HousewrightError as error:
            return Build(failure="blender_error", error=str(error))
        job = replace(self._job(script, self._base()), file=file)
        build, output = (yield from self._running(job)), ""
        if is_plain(job.output):
            with job.output.open(encoding="utf-8", errors="replace") as printed:
                output = printed.read(int(SCRIPT_OUTPUT.value * MEGABYTE))
        return replace(build, error=redact(build.error), output=redact(output), blend=job.blend)

    def read(self, blend: Path) -> Build:
        """The members of a saved scene."""
        job = replace(self._job(None, blend.absolute()), file=str(blend))
        return finish(self._worker.running(job))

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

    def _running(self, job: Job) -> Steps[Build]:
        return self._worker.running(job)

    def _job(self, script: str | None, base: Path | None) -> Job:
        shutil.rmtree(self._folder / "jobs", ignore_errors=True)
        (self._folder / "jobs").mkdir(exist_ok=True)
        folder = tempfile.mkdtemp(dir=self._folder / "jobs")
        job = Job(folder, script, self._task_id, str(base) if base else None, self.timeout)
        return replace(job, fast_operators=self._fast_operators)


class SceneWorkshop(Workshop):
    """Keeps the house in the current scene. Unless `isolated`, it builds there if undo allows."""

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
        wait: float = POLL,
    ) -> None:
        """With `carry_on`, the first script runs on top of the task's members."""
        from ...scene import current, undo  # needs Blender

        super().__init__(task_id, timeout, wait=wait)
        self._fast_operators &= fast
        self._scene, self._undo = current, undo
        self._isolated, self._carry_on, self._memory = isolated, carry_on, memory
        # A scene that is nobody's must not need the cache, nor replace the copy of one that is.
        self._recovery = (cache_folder() if is_users else self._folder) / "recovery.blend"
        self._works = False
        self._collection = task_id or COLLECTION_WITHOUT_TASK

    def checking(self) -> Steps[None]:
        if self._needs_worker():
            yield from super().checking()
        elif not self._works:
            require_one_sill((yield from self._running(self._job(ONE_SILL, None))))
            self._works = True

    def building(self, script: str, file: str | None = None) -> Steps[Build]:
        """If the user edits the house meanwhile, it is built again on their edits."""
        while True:
            can_edit = self._carry_on and self._needs_worker()
            before = self._scene.own_shape(self._collection) if can_edit else None
            build = yield from super().building(script, file)
            if not (build.frame and before) or before == self._scene.own_shape(self._collection):
                return build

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

    def _running(self, job: Job) -> Steps[Build]:
        if self._needs_worker():
            return (yield from self._worker.running(job, self._memory))
        return self._undo.build_and_undo(job, self._recovery)

    def _needs_worker(self) -> bool:
        return self._isolated or not self._undo.can_restore()


def workshop_in_process(task_id: str | None, timeout: float | None) -> SceneWorkshop:
    """For a headless run in this process's own Blender, which is loaded if need be."""
    if not (was_loaded := "bpy" in sys.modules):
        if not importlib.util.find_spec("bpy"):
            raise HousewrightError(
                "Running in process needs the bpy wheel, on Python 3.11 or 3.13. Leave it out."
            )
        # The wheel would otherwise share the user's own Blender profile.
        os.environ["BLENDER_USER_RESOURCES"] = str(cache_folder() / "profile")
    return SceneWorkshop(task_id, timeout, is_users=was_loaded)
