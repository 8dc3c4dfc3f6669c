"""Stand-ins that take an episode's heavy work to a pool's `FrameBench`."""

from pathlib import Path
from typing import Any

from ....scene.job import Build, Job
from ....taskpack.frame.catalog import Catalog
from ....taskpack.frame.task import Task
from ...batch.pool import Pool
from ...blender.steps import Steps
from ..judge import Judge


class PooledWorker:
    """Takes a `Worker`'s place in an episode's workshop."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def checking(self) -> Steps[None]:
        yield from ()  # the pool has checked itself

    def stop(self) -> None:
        """The pool outlives the episode."""

    def running(self, job: Job, memory: float | None = None) -> Steps[Build]:
        yield from ()  # an episode has a thread to wait in
        base = Path(job.base).read_bytes() if job.base else None
        build, files = self._pool.call("build", job, base)
        for name, content in files.items():
            Path(job.folder, name).write_bytes(content)
        return build


class PooledJudge:
    """Takes a `Judge`'s place: its methods run in the pool."""

    def __init__(self, judge: Judge, pool: Pool) -> None:
        self.rules, self._pool = judge.rules, pool

    def __getattr__(self, method: str) -> Any:
        return lambda *arguments, **named: self._pool.call("judge", method, arguments, named)


class PooledCatalog:
    """Takes a `Catalog`'s place, since a starter task's views must be drawn."""

    def __init__(self, catalog: Catalog, pool: Pool) -> None:
        self._catalog, self._pool = catalog, pool

    def views(self, task: Task) -> dict[str, bytes]:
        if self._catalog.is_starter(task.id):
            return self._pool.call("starter_views", task.id)
        return self._catalog.views(task)
