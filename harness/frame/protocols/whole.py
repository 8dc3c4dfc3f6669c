"""The protocols in which each attempt is at the whole house."""

from collections.abc import Sequence
from typing import Any

from ....agents.agent import Reply
from ....agents.frame import instructions
from ...blender.steps import Steps
from ..summary import Attempt, Status, Summary
from ..trial import Trial


class Iterative:
    """The scene is kept, and each failure is fed back. The other protocols vary this one."""

    name = "iterative"
    instructions = instructions.KEPT_SCENE

    def __init__(self, attempts: int) -> None:
        self.most_attempts = attempts

    def attempt(self, trial: Trial, reply: Reply, earlier: Sequence[Attempt]) -> Steps[None]:
        build = yield from trial.build(trial.script(reply))
        trial.judge(build)
        trial.keep(build)

    def closing(self, history: Sequence[Attempt]) -> str | None:
        """What the feedback on the last attempt ends with; None for the words on a kept scene."""
        return None

    def request(self, history: Sequence[Attempt]) -> str:
        """What is asked next, when the prompt does not say."""
        return ""

    def outcome(self, history: Sequence[Attempt]) -> Status | None:
        """None while the episode goes on."""
        if history and (history[-1].status == "passed" or len(history) >= self.most_attempts):
            return history[-1].status
        return None

    def results(self, summary: Summary) -> dict[str, Any]:
        """What `results.json` holds beside the last verdict."""
        return {}


class Atomic(Iterative):
    """Each script starts from an empty scene."""

    name = "atomic"
    instructions = instructions.EMPTY_SCENE

    def attempt(self, trial: Trial, reply: Reply, earlier: Sequence[Attempt]) -> Steps[None]:
        trial.judge((yield from trial.build(trial.script(reply))))

    def closing(self, history: Sequence[Attempt]) -> str:
        return "The scene is empty again. Reply with a script that builds the whole house."
