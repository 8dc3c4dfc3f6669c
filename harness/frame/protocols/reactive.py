"""One script in phases, each checked as it ends."""

from collections.abc import Sequence

from ....agents.agent import Reply
from ....agents.frame import instructions
from ....agents.frame.code import BadReply
from ....agents.frame.phases import split_phases
from ...blender.steps import Steps
from ..summary import Attempt
from ..trial import BuildFailed, Trial
from .whole import Atomic


class Reactive(Atomic):
    """The script is run up to the end of each phase in turn. The first failure voids the rest."""

    name = "reactive"
    instructions = instructions.IN_PHASES

    def attempt(self, trial: Trial, reply: Reply, earlier: Sequence[Attempt]) -> Steps[None]:
        *unfinished, last = split_phases(trial.script(reply))
        checked = 0
        for phase in unfinished:
            trial.entry.phase = phase.name
            try:
                build = yield from trial.build(phase.script)
            except BuildFailed as failed:
                if failed.build.failure == "export_empty":  # a phase of definitions
                    continue
                raise
            if not trial.passes_phase_check(build):
                return
            checked += 1
        trial.entry.phase = last.name or None
        build = yield from trial.build(last.script)
        if not checked:
            raise BadReply(
                "The script builds nothing until its last phase. Make each phase's members "
                "before the next phase's comment."
            )
        if trial.passes_phase_check(build):
            trial.entry.phase = None
            trial.judge(build)

    def closing(self, history: Sequence[Attempt]) -> str:
        phase = history[-1].phase
        stopped = (
            f"It got as far as the phase {phase!r}; any later ones are void. " if phase else ""
        )
        return f"{stopped}The scene is empty again. Reply with the whole script, in phases."
