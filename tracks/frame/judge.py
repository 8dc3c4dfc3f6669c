"""The one place where a frame is judged for a task, whichever door it came through."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ...base.errors import FrameError
from ...base.limits import script_time
from ...base.wording import listed
from ...taskpack.frame.task import Task
from ...validation.frame.conventions import slips
from ...validation.frame.frame import Frame
from ...validation.frame.judging import analyse, judge_structure, phase_check
from ...validation.frame.recovery import recover_slopes
from ...validation.frame.rules import RuleSet
from ...validation.frame.strict import STRICT
from ...validation.frame.structure import Structure
from ...validation.frame.verdict import Finding, Verdict
from .official import Validator

if TYPE_CHECKING:
    from ...drawing.likeness import References

PICTURES = ("top", "front", "right")  # few, since each stays in the conversation


class Judge:
    """All but the rules are for the official validator, which needs a Blender."""

    def __init__(
        self,
        rules: RuleSet = STRICT,
        validator: Path | None = None,
        timeout: float | None = None,
        program: Path | None = None,
    ) -> None:
        self.rules = rules
        self.session: tuple[str, str] | None = None  # a server's address, and its id there
        self._validator = (
            Validator(validator, script_time(timeout), program) if rules.external else None
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._validator:
            self._validator.close()

    def check(self) -> None:
        """Fails now if the validator does not load, before a model is paid for a script."""
        if self._validator:
            self._validator.check()

    def begin(self, task: Task, views: dict[str, bytes]) -> None:
        """An episode begins. Its views are read now, while Blender is still loading."""
        _references(task, views)

    def verdict(
        self,
        frame: Frame,
        task: Task | None,
        analysed: Structure | None = None,
        views: dict[str, bytes] | None = None,
    ) -> Verdict:
        """With the task's `views`, it has a likeness. `analysed` saves that work, if it is done."""
        try:
            verdict = self._structural(frame, task, analysed)
        except FrameError as error:
            raise FrameError(" ".join([*slips(frame), str(error)])) from None
        if not verdict.all_passed:
            verdict.warnings[:0] = slips(frame)
        if left_out := [test for test in self.rules.need_task if test not in verdict.tests]:
            verdict.warnings.append(
                f"Left out, for want of a task's constraints: {listed(left_out)}."
            )
        if views is not None:
            references = _references(task, views)
            true_boxes = frame if frame.oriented else recover_slopes(frame, self.rules.limits)
            verdict.set_likeness(references.likeness(true_boxes))
            verdict.warnings += references.warnings
        verdict.warnings = list(dict.fromkeys(verdict.warnings))  # a server may have said the same
        return verdict

    def _structural(self, frame: Frame, task: Task | None, analysed: Structure | None) -> Verdict:
        task_id, constraints = (task.id, task.constraints) if task else (None, None)
        if self._validator:
            return self._validator.judge(frame, task_id)
        structure = analysed or analyse(frame, self.rules, constraints)
        return judge_structure(structure, self.rules, task_id)

    def phase_check(self, frame: Frame) -> dict[str, list[Finding]]:
        return phase_check(frame, self.rules.limits)

    def pictures(self, frame: Frame, failing: Collection[str]) -> dict[str, bytes]:
        from ...drawing.views import draw_views

        return draw_views(frame, failing, PICTURES)


def _references(task: Task | None, views: dict[str, bytes]) -> "References":
    return _read_views(tuple(views.items()), task.footprint if task else None)


@lru_cache(maxsize=16)
def _read_views(
    views: tuple[tuple[str, bytes], ...], footprint: tuple[float, float] | None
) -> "References":
    from ...drawing.likeness import References  # Pillow is slow to load

    return References(dict(views), footprint)
