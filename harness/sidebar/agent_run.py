"""An episode that advances a step at a time, so that Blender stays responsive."""

import time
from contextlib import ExitStack, closing, suppress

from ...agents.agent import AgentError
from ...scene.preferences import runs_folder
from ...scene.properties import state
from .. import run_folder
from ..blender.steps import Steps
from ..frame.episode import Episode
from ..frame.settings import settings_for
from ..report import try_report
from .attempts import list_attempts
from .building import workshop
from .judging import validate_task
from .models import chosen_agent, start_agent
from .rules import chosen_judge
from .tasks import catalog


class AgentRun:
    def __init__(self) -> None:
        spec = chosen_agent()
        task = (tasks := catalog()).task(state().task_id or None)
        with ExitStack() as stack:
            self._agent = stack.enter_context(closing(start_agent(spec, "frame")))
            settings = settings_for(
                spec,
                stack.enter_context(chosen_judge()),
                max_retries=state().attempts,
                protocol=state().protocol,
                feedback=state().detail,
                pictures=state().pictures and state().detail == "detailed",
            )
            settings.judge.check()
            self._bench = stack.enter_context(workshop(task.id, carry_on=False))
            self._episode = Episode(
                task,
                tasks.views(task),
                self._bench,
                run_folder.claim_new(task.id, runs_folder()),
                settings,
            )
            self._resources = stack.pop_all()
        self._steps: Steps[None] | None = None
        self._doing, self._since = "", 0.0
        state().task_id = task.id
        list_attempts(self._episode.folder)

    @property
    def over(self) -> bool:
        return self._episode.over

    @property
    def thinking(self) -> bool:
        return self._steps is not None

    @property
    def status(self) -> str:
        summary = self._episode.summary
        count = summary.progress
        if not self.thinking:
            return f"Paused after {count}"
        return f"Attempt {count}, {self._doing} {time.monotonic() - self._since:.0f} s"

    def ask(self) -> None:
        self._steps = self._attempt()
        next(self._steps)

    def advance(self) -> bool:
        """Returns whether the attempt is done."""
        assert self._steps
        with suppress(StopIteration):
            next(self._steps)
            return False
        self._steps = None
        self._show_attempt()
        if self.over:
            try_report(self._episode.folder)
        return True

    def close(self) -> None:
        with self._resources:
            if self._steps:
                self._steps.close()

    def _attempt(self) -> Steps[None]:
        self._doing, self._since = "starting", time.monotonic()
        yield from self._bench.checking()
        with closing(self._episode.next_attempt()) as turn, suppress(StopIteration):
            question = next(turn)
            assert question
            self._agent.ask(question)
            self._doing, self._since = "thinking", time.monotonic()
            try:
                yield
                while (reply := self._agent.reply()) is None:
                    self._doing = self._agent.doing
                    yield
            except AgentError as error:
                turn.throw(error)
            self._doing, self._since = "building", time.monotonic()
            turn.send(reply)
            for _ in turn:
                yield

    def _show_attempt(self) -> None:
        summary = self._episode.summary
        attempt = summary.history[-1]
        list_attempts(self._episode.folder)
        if attempt.tests and summary.final_results:
            # Judged again, since a member is renamed if one of the user's objects has its name.
            validate_task(summary.task_id, tuple(summary.final_results.warnings))
        elif attempt.status == "phase_passed":
            state().verdict = ""  # it was of a try that has been undone
        if attempt.submission_path:
            state().shown_attempt = f"attempt_{attempt.attempt}"
        error = attempt.error
        if attempt.phase_tests and not all(attempt.phase_tests.values()):
            error = f"the phase check failed after {attempt.phase or f'step {attempt.step}'}."
        state().error = f"Attempt {attempt.attempt}: {error}" if error else ""
        state().feedback = (attempt.feedback or "") if error else ""
