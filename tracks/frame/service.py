"""Builds and judges in a pool's process, for episodes that run in another."""

import os
from collections.abc import Collection
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ...base.processes import Steps, finish
from ...evaluation.batch.pool import Pool
from ...sandbox.job import Build, Job
from ...sandbox.worker import Worker
from ...taskpack.frame.task import Reference, Task
from ...validation.frame.frame import Frame
from ...validation.frame.rule_sets import rule_set
from ...validation.frame.rules import RuleSet
from ...validation.frame.structure import Structure
from ...validation.frame.verdict import Finding, Verdict
from .judge import Judge


@dataclass(frozen=True)
class PortableFile:
    """A user's file, for a machine that may not have it."""

    path: str
    content: bytes

    @classmethod
    def of(cls, path: Path | None) -> Self | None:
        return cls(str(path), path.read_bytes()) if path else None

    def placed(self, folder: Path) -> Path:
        """The original if it is here and unchanged, since it may read its neighbours."""
        with suppress(OSError):
            if Path(self.path).read_bytes() == self.content:
                return Path(self.path)
        copy = folder / Path(self.path).name
        copy.write_bytes(self.content)
        return copy


class FrameService:
    def __init__(
        self,
        rules: str | None,
        rules_file: PortableFile | None,
        validator: PortableFile | None,
        timeout: float,
        program: Path | None,
        limits: dict[str, str],
    ) -> None:
        """Without `rules` it only builds."""
        os.environ.update(limits)
        with ExitStack() as stack:
            self._worker = worker = stack.enter_context(closing(Worker(program)))
            if rules and rules_file:
                rules = rules.replace(rules_file.path, str(rules_file.placed(worker.folder)), 1)
            placed = validator.placed(worker.folder) if validator else None
            judge = Judge(rule_set(rules), placed, timeout, program) if rules else Judge()
            self._judge = stack.enter_context(judge)
            self.close = stack.pop_all().close
        self.verdict, self.phase_check = judge.verdict, judge.phase_check
        self.pictures = judge.pictures

    def check(self) -> None:
        finish(self._worker.checking())
        self._judge.check()

    def build(self, job: Job, base: bytes | None) -> Build:
        return finish(self._worker.building(job, base))


class PooledWorker:
    """It waits in its episode's thread, and so never yields."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def checking(self) -> Steps[None]:
        yield from ()  # the pool has checked itself

    def building(self, job: Job, base: bytes | None, memory: float | None = None) -> Steps[Build]:
        yield from ()
        return self._pool.call("build", job, base)

    def close(self) -> None:
        """The pool outlives the episode."""


class PooledJudge(Judge):
    def __init__(self, rules: RuleSet, pool: Pool) -> None:
        super().__init__()
        self.rules, self._pool = rules, pool

    def begin(self, task: Task, reference: Reference) -> None:
        """The reference is read where the house is judged."""

    def verdict(
        self,
        frame: Frame,
        task: Task | None,
        analysed: Structure | None = None,
        reference: Reference | None = None,
    ) -> Verdict:
        return self._pool.call("verdict", frame, task, None, reference)

    def phase_check(self, frame: Frame) -> dict[str, list[Finding]]:
        return self._pool.call("phase_check", frame)

    def pictures(self, frame: Frame, failing: Collection[str]) -> dict[str, bytes]:
        return self._pool.call("pictures", frame, failing)
