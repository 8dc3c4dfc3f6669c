"""The sidebar's slow work, for a process of its own, so that the window never waits for it."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ...taskpack.frame.task import Reference, Task
from ...validation.frame.frame import Frame
from ...validation.frame.inspection import Inspection
from ...validation.frame.judging import analyse
from ...validation.frame.repairs.repair import Repair
from ...validation.frame.rule_sets import rule_set
from ...validation.frame.verdict import Verdict
from .judge import Judge


@dataclass(frozen=True)
class Submitted:
    """A frame, with all that it is judged by."""

    frame: Frame
    task: Task | None
    reference: Reference | None
    rules: str
    validator: Path | None
    timeout: float

    def judge(self) -> Judge:
        return Judge(rule_set(self.rules), self.validator, self.timeout)


class ReviewService:
    def check(self) -> None:
        import_module("..solver.solution", Inspection.__module__)  # SciPy is slow to load

    def close(self) -> None:
        """Has nothing to free."""

    def review(self, case: Submitted, with_verdict: bool) -> tuple[Inspection, str | None]:
        """The verdict is JSON, as the scene stores it."""
        with case.judge() as judge:
            structure = analyse(
                case.frame, judge.rules, case.task.constraints if case.task else None
            )
            if not with_verdict:
                return Inspection(structure), None
            verdict = judge.verdict(case.frame, case.task, structure, case.reference)
        return Inspection(structure), verdict.model_dump_json()

    def cure(self, case: Submitted, stored: str, finding: int) -> Repair | None:
        verdict = Verdict.model_validate_json(stored)
        with case.judge() as judge:
            if judge.rules.external:  # each try would start a Blender
                return None
            if verdict.reward is None:  # an earlier release's
                verdict.reward = judge.verdict(case.frame, case.task, None, case.reference).reward
            return judge.cure(
                case.frame, case.task, case.reference, verdict, verdict.findings[finding]
            )
