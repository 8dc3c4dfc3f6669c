"""The heavy half of a batch of frames: a warm Blender and a judge, in a pool's process."""

import os
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from ....agents.agent import Question, Reply
from ....agents.frame.builtin import baseline
from ....scene.job import Build, Job
from ....taskpack.frame.starter import Starter
from ....taskpack.frame.task import VIEWS
from ....validation.frame.rule_sets import rule_set
from ...blender.answer import is_plain
from ...blender.worker import Worker
from ..judge import Judge


@dataclass(frozen=True)
class Carried:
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


class FrameBench:
    def __init__(
        self,
        rules: str | None,
        rules_file: Carried | None,
        validator: Carried | None,
        timeout: float,
        program: Path | None,
        limits: dict[str, str],
    ) -> None:
        """Without `rules` it only builds."""
        os.environ.update(limits)
        with ExitStack() as stack:
            scratch = tempfile.TemporaryDirectory(prefix="housewright-", ignore_cleanup_errors=True)
            self._folder = Path(stack.enter_context(scratch))
            self._worker = Worker(self._folder, program)
            stack.callback(self._worker.stop)
            if rules and rules_file:
                rules = rules.replace(rules_file.path, str(rules_file.placed(self._folder)), 1)
            placed = validator.placed(self._folder) if validator else None
            judge = Judge(rule_set(rules), placed, timeout, program) if rules else Judge()
            self._judge = stack.enter_context(judge)
            self._tidying = stack.pop_all()

    def check(self) -> None:
        self._worker.check()
        self._judge.check()

    def close(self) -> None:
        self._tidying.close()

    def starter_views(self, task_id: str) -> dict[str, bytes]:
        return {view: Starter().view(task_id, view) for view in VIEWS}

    def baseline(self, question: Question) -> Reply:
        return baseline(question)

    def judge(self, method: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        return getattr(self._judge, method)(*arguments, **named)

    def build(self, job: Job, base: bytes | None) -> tuple[Build, dict[str, bytes]]:
        with tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True) as place:
            kept, folder = Path(place, "kept.blend"), Path(place, "job")
            folder.mkdir()
            if base is not None:
                kept.write_bytes(base)
            job = replace(job, folder=str(folder), base=None if base is None else str(kept))
            build = self._worker.run(job)
            made = (path for path in (job.blend, job.output) if is_plain(path))
            return build, {path.name: path.read_bytes() for path in made}
