"""A plan, and then one script a step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ....agents.agent import Reply
from ....agents.frame import instructions
from ....agents.frame.plan import ASK_AGAIN, Step, extract_plan
from ...blender.steps import Steps
from ..summary import Attempt, Status, Summary
from ..trial import Trial
from .whole import Iterative

GOOD = ("planned", "phase_passed", "passed")


@dataclass(frozen=True)
class StepLimits:
    tries: int = 5  # at the plan, and at each step
    retries: int = 30  # failed tries in all
    steps: int = 15


class Managed(Iterative):
    """A step is kept once it passes the phase check; the last one must pass the rule set."""

    name = "managed"

    def __init__(self, limits: StepLimits, model_id: str) -> None:
        super().__init__(1 + limits.steps + limits.retries)
        self._limits, self._model_id = limits, model_id
        self.instructions = instructions.in_steps(limits.steps)

    def attempt(self, trial: Trial, reply: Reply, earlier: Sequence[Attempt]) -> Steps[None]:
        entry = trial.entry
        if not (plan := self._plan(earlier)):
            entry.plan, entry.status = extract_plan(reply), "planned"
            return
        entry.step = _step_after(earlier)
        build = yield from trial.build(trial.script(reply))
        if entry.step == len(plan):
            trial.judge(build)
        elif trial.passes_phase_check(build):
            entry.status = "phase_passed"
        if entry.status in GOOD:
            trial.keep(build)

    def closing(self, history: Sequence[Attempt]) -> str:
        undone = "" if history[-1].status in GOOD else "That try was undone; earlier steps stand. "
        return f"{undone}{self.request(history)}"

    def request(self, history: Sequence[Attempt]) -> str:
        if not (plan := self._plan(history)):
            return ASK_AGAIN if history else ""
        number = _step_after(history)
        return instructions.for_step(number, len(plan), plan[number - 1].description)

    def outcome(self, history: Sequence[Attempt]) -> Status | None:
        over = history and (history[-1].status == "passed" or self._reason_to_stop(history))
        return history[-1].status if over else None

    def results(self, summary: Summary) -> dict[str, Any]:
        history = summary.history
        steps: list[dict[str, Any]] = []
        tries = 0
        for entry in history:
            if entry.status in GOOD and entry.step:
                passed = {"tests": entry.tests or entry.phase_tests, "members": entry.member_count}
                steps.append({"step": entry.step, "success": True, "retries": tries, **passed})
            tries = 0 if entry.status in GOOD else tries + 1
        plan = next((entry.plan for entry in history if entry.plan), [])
        if plan and (reason := self._reason_to_stop(history)):
            steps.append({"step": len(steps) + 1, "success": False, "reason": reason})
        return {
            "task_id": summary.task_id,
            "model_id": self._model_id,
            "total_steps": len(plan),
            "succeeded": sum(step["success"] for step in steps),
            "global_retries": _failures(history),
            "step_results": steps,
        }

    def _plan(self, history: Sequence[Attempt]) -> list[Step]:
        return next((entry.plan for entry in history if entry.plan), [])[: self._limits.steps]

    def _reason_to_stop(self, history: Sequence[Attempt]) -> str | None:
        tries = self._limits.tries
        if _failures(history[-tries:]) == tries:
            return "max_retries"
        return "global_limit" if _failures(history) >= self._limits.retries else None


def _step_after(history: Sequence[Attempt]) -> int:
    return 1 + sum(entry.status == "phase_passed" for entry in history)


def _failures(history: Sequence[Attempt]) -> int:
    return sum(entry.status not in (*GOOD, "interrupted") for entry in history)
