"""An episode that advances from a timer, so that Blender stays responsive."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any

from ..agents.agent import AgentError
from ..base.processes import Steps
from ..evaluation.environment import Environment
from ..evaluation.episode import Episode
from ..evaluation.folders import new_folder
from ..evaluation.report.writing import try_report
from ..evaluation.search import read_stored
from ..evaluation.track import Track
from ..scene.preferences import runs_folder
from ..scene.properties import state
from ..tracks.frame.protocols import environment_for
from ..tracks.frame.settings import settings_for
from ..tracks.frame.track import FrameTrack
from ..validation.frame.verdict import Verdict
from .agent import chosen_agent, start_agent
from .attempts import list_attempts
from .building import scene_sandbox
from .judging import show_house, validate_task
from .tasks import catalog, chosen_judge


class AgentRun:
    """An agent's episode in the sidebar. It runs to the end, and then calls `show`."""

    def __init__(
        self,
        track: type[Track],
        environment: Environment[Any, Any],
        task: Any,
        show: Callable[[Episode], None],
    ) -> None:
        with ExitStack() as stack:
            self._environment, self._show = stack.enter_context(environment), show
            name = chosen_agent()
            self._agent = stack.enter_context(closing(start_agent(name, track.name)))
            opening = environment.reset(task)
            folder = new_folder(environment.record.task_id, runs_folder())
            self._episode = Episode(track, environment, opening, name, folder)
            self._resources = stack.pop_all()
        self._steps: Steps[None] | None = None
        self._doing, self._since = "", 0.0

    @property
    def over(self) -> bool:
        return self._episode.record.finished

    @property
    def thinking(self) -> bool:
        return self._steps is not None

    @property
    def status(self) -> str:
        return f"Turn {max(self._episode.turns, 1)}, {self._activity()}"

    def ask(self) -> None:
        self._steps = self._working()
        next(self._steps)

    def advance(self) -> bool:
        """Does a little work, and returns whether there is something new to show."""
        assert self._steps
        with suppress(StopIteration):
            next(self._steps)
            return False
        self._steps = None
        if self.over:
            try_report(self._episode.folder)
        self._show(self._episode)
        return True

    def close(self) -> None:
        with self._resources:
            if self._steps:
                self._steps.close()

    def _working(self) -> Steps[None]:
        while not self.over:
            yield from self._turn()

    def _turn(self) -> Steps[None]:
        if not self._episode.turns:
            self._begin("starting")
            yield from self._environment.checking()
        with closing(self._episode.turn()) as turn, suppress(StopIteration):
            question = next(turn)
            assert question
            self._agent.ask(question)
            self._begin("thinking")
            try:
                yield
                while (reply := self._agent.reply()) is None:
                    self._doing = self._agent.doing
                    yield
            except AgentError as error:
                turn.throw(error)
            self._begin("building")
            turn.send(reply)
            for _ in turn:
                yield

    def _begin(self, doing: str) -> None:
        self._doing, self._since = doing, time.monotonic()

    def _activity(self) -> str:
        return f"{self._doing} {time.monotonic() - self._since:.0f} s"


class FrameRun(AgentRun):
    """A frame episode, which shows each attempt and can pause after one."""

    def __init__(self) -> None:
        chosen, tasks = state(), catalog()
        task, pictures = tasks.task(chosen.task_id or None), chosen.pictures
        settings = settings_for(
            chosen.attempts,
            chosen.protocol,
            chosen.detail,
            pictures and chosen.detail == "detailed",
        )
        (judge := chosen_judge()).check()
        environment = environment_for(settings, tasks, scene_sandbox(task.id, False), judge)
        super().__init__(FrameTrack, environment, task, lambda _: self._show_attempt())
        self._is_framed = False
        self._summary, state().task_id = environment.record, task.id
        (self._episode.folder / "attempts").mkdir()
        list_attempts(self._episode.folder)

    @property
    def status(self) -> str:
        count = self._summary.out_of(max(self._episode.turns, 1))
        return f"Attempt {count}, {self._activity()}" if self.thinking else f"Paused after {count}"

    def _working(self) -> Steps[None]:
        return self._turn()

    def _show_attempt(self) -> None:
        summary = self._summary
        attempt = summary.history[-1]
        list_attempts(self._episode.folder)
        if attempt.tests and attempt.result_path:
            verdict = read_stored(self._episode.folder, attempt.result_path, Verdict)
            # Judged again, since a member is renamed if one of the user's objects has its name.
            validate_task(summary.task_id, tuple(verdict.warnings))
            if not self._is_framed:
                self._is_framed = True
                show_house()
        elif attempt.status == "phase_passed":
            state().verdict = ""  # it was of a try that has been undone
        if attempt.submission_path:
            state().shown_attempt = f"attempt_{attempt.attempt}"
        error = attempt.error
        if attempt.phase_tests and not all(attempt.phase_tests.values()):
            error = f"the phase check failed after {attempt.phase or f'step {attempt.step}'}."
        state().error = f"Attempt {attempt.attempt}: {error}" if error else ""
        state().feedback = (attempt.feedback or "") if error else ""
