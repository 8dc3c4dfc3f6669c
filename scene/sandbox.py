"""A sandbox that keeps its house in the current scene."""

from ..base.places import cache_folder
from ..base.processes import POLL, Steps
from ..sandbox.answer import staged, with_files
from ..sandbox.job import COLLECTION_WITHOUT_TASK, Build, Job
from ..sandbox.sandbox import Sandbox
from ..sandbox.worker import ONE_SILL, Worker, require_one_sill
from . import current, undo


class SceneSandbox(Sandbox):
    """Keeps its house in the scene. Unless `isolated`, it builds there too, if undo is safe."""

    def __init__(
        self,
        collection: str | None,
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
        super().__init__(collection, timeout, worker=(worker := Worker(None, wait)))
        self._fast_operators &= fast
        self._isolated, self._carry_on, self._memory = isolated, carry_on, memory
        self._folder = worker.folder
        # A scene that is not the user's must not need the cache, nor replace their recovery copy.
        self._recovery = (cache_folder() if is_users else self._folder) / "recovery.blend"

    @property
    def _house(self) -> str:
        return self._collection or COLLECTION_WITHOUT_TASK

    def checking(self) -> Steps[None]:
        if self._needs_worker():
            yield from super().checking()
        else:
            require_one_sill((yield from self._running(self._job(ONE_SILL), None)))

    def building(self, script: str, file: str | None = None) -> Steps[Build]:
        """Builds a script. If the user edits the house meanwhile, builds again on their edits."""
        while True:
            can_edit = self._carry_on and self._needs_worker()
            before = current.own_shape(self._house) if can_edit else None
            build = yield from super().building(script, file)
            if not (build.frame and before) or before == current.own_shape(self._house):
                return build

    def keep(self, build: Build) -> None:
        self._put_in_scene(build)
        self._carry_on, self._kept = True, None

    def show(self, build: Build) -> None:
        self._kept, self._carry_on = self._base(), False
        self._put_in_scene(build)

    def _put_in_scene(self, build: Build) -> None:
        (file := self._folder / "house.blend").write_bytes(build.blend)
        current.replace_house(file, self._house)

    def _base(self) -> bytes | None:
        if not self._carry_on:
            return self._kept
        current.save_own_house(file := self._folder / "own.blend", self._house)
        return file.read_bytes()

    def _running(self, job: Job, base: bytes | None) -> Steps[Build]:
        if self._needs_worker():
            return (yield from self._worker.building(job, base, self._memory))
        with staged(job, base, self._folder) as job:
            return with_files(undo.build_and_undo(job, self._recovery), job)

    def _needs_worker(self) -> bool:
        return self._isolated or not undo.can_restore()
