"""The one place where a frame is judged for a task, whichever door it came through."""

from collections.abc import Collection
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ...base.errors import FrameError
from ...base.limits import script_time
from ...base.wording import listed
from ...taskpack.frame.task import Reference, Task
from ...validation.frame.conventions import slips
from ...validation.frame.frame import Frame
from ...validation.frame.judging import analyse, judge_structure, phase_check
from ...validation.frame.likeness.comparison import target_for
from ...validation.frame.likeness.envelope import Envelope
from ...validation.frame.likeness.exterior import as_drawn, measured
from ...validation.frame.likeness.hints import likeness
from ...validation.frame.lumber import timber_volume
from ...validation.frame.recovery import recover_slopes
from ...validation.frame.repairs.proposals import proposals
from ...validation.frame.repairs.repair import Repair, first_cure
from ...validation.frame.reward import reward
from ...validation.frame.rules import RuleSet
from ...validation.frame.strict import STRICT
from ...validation.frame.structure import Structure
from ...validation.frame.verdict import Finding, Verdict
from .official import Validator

if TYPE_CHECKING:
    from ...drawing.likeness import Outlines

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

    def begin(self, task: Task, reference: Reference) -> None:
        """An episode begins. Its reference is read now, while Blender is still loading."""
        if reference.envelope:
            target_for(reference.envelope)
        else:
            _outlines(task, reference)

    def verdict(
        self,
        frame: Frame,
        task: Task | None,
        analysed: Structure | None = None,
        reference: Reference | None = None,
    ) -> Verdict:
        """With a `reference`, it has a likeness. `analysed` saves that work, if it is done."""
        try:
            if not (analysed or self.rules.external):
                analysed = analyse(frame, self.rules, task.constraints if task else None)
            verdict = self._structural(frame, task, analysed)
            if reference and not verdict.likeness:  # our own server gives one
                self._add_likeness(verdict, frame, task, reference, analysed)
        except FrameError as error:
            raise FrameError(" ".join([*slips(frame), str(error)])) from None
        if not verdict.all_passed:
            verdict.warnings[:0] = slips(frame)
        if left_out := [test for test in self.rules.need_task if test not in verdict.tests]:
            verdict.warnings.append(
                f"Left out, for want of a task's constraints: {listed(left_out)}."
            )
        if verdict.reward is None:  # as for the likeness
            own = reference.envelope.length if reference and reference.envelope else None
            verdict.reward = reward(verdict, frame, own)
        verdict.warnings = list(dict.fromkeys(verdict.warnings))  # a server may have said the same
        return verdict

    def _structural(self, frame: Frame, task: Task | None, analysed: Structure | None) -> Verdict:
        task_id = task.id if task else None
        if self._validator:
            return self._validator.judge(frame, task_id)
        assert analysed
        return judge_structure(analysed, self.rules, task_id)

    def _add_likeness(
        self,
        verdict: Verdict,
        frame: Frame,
        task: Task | None,
        reference: Reference,
        analysed: Structure | None,
    ) -> None:
        if not reference.envelope:
            outlines = _outlines(task, reference)
            true_boxes = frame if frame.oriented else recover_slopes(frame, self.rules.limits)
            verdict.set_likeness(outlines.likeness(true_boxes))
            verdict.warnings += outlines.warnings
            return
        # A likeness is the same under all rules, and others would find other floors and walls.
        if not analysed or self.rules.reads_names or self.rules.limits != STRICT.limits:
            analysed = analyse(frame, STRICT, task.constraints if task else None)
        try:
            found = likeness(target_for(reference.envelope), measured(analysed))
        except FrameError:  # a pile that only rules with no solve can judge
            found = likeness(target_for(reference.envelope), as_drawn(Envelope()))
        if own := reference.envelope.timber:
            found.timber = round(timber_volume(analysed.frame.boxes) / own, 3)
        verdict.set_likeness(found)

    def cure(
        self,
        frame: Frame,
        task: Task | None,
        reference: Reference | None,
        verdict: Verdict,
        finding: Finding,
    ) -> Repair | None:
        """A change after which these rules no longer make this finding."""
        structure = analyse(
            frame,
            STRICT if self.rules.reads_names else self.rules,
            task.constraints if task else None,
        )
        # A missing member overloads its neighbours. Putting it back comes before enlarging them.
        gaps = [
            other
            for other in verdict.findings_of("gap_detection")
            if other != finding and set(other.members) & set(finding.members)
        ]
        # A piece of an array or an instance cannot be changed by itself.
        possible = (
            each
            for cause in (*gaps, finding)
            for each in proposals(structure, cause)
            if not any(set(name) & set("#/") for name in each.names)
        )
        judge = partial(self.verdict, task=task, reference=reference)
        return first_cure(possible, frame, verdict, finding, judge)

    def phase_check(self, frame: Frame) -> dict[str, list[Finding]]:
        return phase_check(frame, self.rules.limits)

    def pictures(self, frame: Frame, failing: Collection[str]) -> dict[str, bytes]:
        from ...drawing.views import draw_views

        return draw_views(frame, failing, PICTURES)


def _outlines(task: Task | None, reference: Reference) -> "Outlines":
    return _read_views(tuple(reference.views.items()), task.footprint if task else None)


@lru_cache(maxsize=16)
def _read_views(
    views: tuple[tuple[str, bytes], ...], footprint: tuple[float, float] | None
) -> "Outlines":
    from ...drawing.likeness import Outlines  # Pillow is slow to load

    return Outlines(dict(views), footprint)
