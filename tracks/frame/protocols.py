"""The protocols beside `iterative`: how an episode's attempts follow each other."""

from collections.abc import Sequence

from ...agents.agent import Json, Reply
from ...base.processes import Steps
from ...sandbox.sandbox import Sandbox
from ...taskpack.frame.catalog import Catalog
from .environment import BuildFailed, FrameEnvironment, Workings
from .judge import Judge
from .phases import ASK_AGAIN, PlannedStep, extract_plan, split_phases
from .prompt import EMPTY_SCENE, IN_PHASES, Instructions, for_step, in_steps
from .scripts import BadReply
from .settings import Settings
from .summary import Attempt

GOOD = ("planned", "phase_passed", "passed")


class Atomic(FrameEnvironment):
    """Each script starts from an empty scene."""

    def instructions(self) -> Instructions:
        return EMPTY_SCENE

    def attempt(self, made: Workings, reply: Reply) -> Steps[None]:
        yield from self.build(made, self.script(made, reply))
        self.judge(made)

    def closing(self) -> str:
        return "The scene is empty again. Reply with a script that builds the whole house."


class Reactive(FrameEnvironment):
    """The script is run up to the end of each phase in turn. The first failure voids the rest."""

    def instructions(self) -> Instructions:
        return IN_PHASES

    def attempt(self, made: Workings, reply: Reply) -> Steps[None]:
        *unfinished, last = split_phases(self.script(made, reply))
        checked = 0
        for phase in unfinished:
            made.entry.phase = phase.name
            try:
                yield from self.build(made, phase.script)
            except BuildFailed as failed:
                if failed.build.failure == "export_empty":  # a phase of definitions
                    continue
                raise
            if not self.passes_phase_check(made):
                return
            checked += 1
        made.entry.phase = last.name or None
        yield from self.build(made, last.script)
        if not checked:
            raise BadReply(
                "The script builds nothing until its last phase. Make each phase's members "
                "before the next phase's comment."
            )
        if self.passes_phase_check(made):
            made.entry.phase = None
            self.judge(made)

    def closing(self) -> str:
        phase = self.record.history[-1].phase
        stopped = (
            f"It got as far as the phase {phase!r}; any later ones are void. " if phase else ""
        )
        return f"{stopped}The scene is empty again. Reply with the whole script, in phases."


class Managed(FrameEnvironment):
    """A plan, and then one script a step. A step is kept once it passes the phase check."""

    def instructions(self) -> Instructions:
        return in_steps(self.settings.steps.steps)

    def attempt(self, made: Workings, reply: Reply) -> Steps[None]:
        entry = made.entry
        if not (plan := self._plan()):
            entry.plan, entry.status = extract_plan(reply), "planned"
            return
        entry.step = self._next_step()
        yield from self.build(made, self.script(made, reply))
        if entry.step == len(plan):
            self.judge(made)
        elif self.passes_phase_check(made):
            entry.status = "phase_passed"
        if entry.status in GOOD:
            self.keep(made)

    def closing(self) -> str:
        is_good = self.record.history[-1].status in GOOD
        return ("" if is_good else "That try was undone; earlier steps stand. ") + self.request()

    def request(self) -> str:
        if not (plan := self._plan()):
            return ASK_AGAIN
        number = self._next_step()
        return for_step(number, len(plan), plan[number - 1].description)

    def is_over(self) -> bool:
        return self.record.history[-1].status == "passed" or bool(self._reason_to_stop())

    def results(self) -> Json:
        history = self.record.history
        steps: list[Json] = []
        tries = 0
        for entry in history:
            if entry.status in GOOD and entry.step:
                passed = {"tests": entry.tests or entry.phase_tests, "members": entry.member_count}
                steps.append({"step": entry.step, "success": True, "retries": tries, **passed})
            tries = 0 if entry.status in GOOD else tries + 1
        plan = next((entry.plan for entry in history if entry.plan), [])
        if plan and (reason := self._reason_to_stop()):
            steps.append({"step": len(steps) + 1, "success": False, "reason": reason})
        return {
            "task_id": self.record.task_id,
            "model_id": self.settings.model_id or self.record.agent,
            "total_steps": len(plan),
            "succeeded": sum(step["success"] for step in steps),
            "global_retries": _failures(history),
            "step_results": steps,
        }

    def _plan(self) -> list[PlannedStep]:
        plans = (entry.plan for entry in self.record.history if entry.plan)
        return next(plans, [])[: self.settings.steps.steps]

    def _next_step(self) -> int:
        return 1 + sum(entry.status == "phase_passed" for entry in self.record.history)

    def _reason_to_stop(self) -> str | None:
        history, limits = self.record.history, self.settings.steps
        if _failures(history[-limits.tries :]) == limits.tries:
            return "max_retries"
        return "global_limit" if _failures(history) >= limits.retries else None


def environment_for(
    settings: Settings, catalog: Catalog, sandbox: Sandbox, judge: Judge
) -> FrameEnvironment:
    kinds = {"atomic": Atomic, "reactive": Reactive, "managed": Managed}
    return kinds.get(settings.protocol, FrameEnvironment)(settings, catalog, sandbox, judge)


def _failures(history: Sequence[Attempt]) -> int:
    return sum(entry.status not in (*GOOD, "interrupted") for entry in history)
