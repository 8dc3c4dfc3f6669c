"""Keeps a number of episodes going, a thread each, until all are done or the batch must stop."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from ...agents.agent import (
    Agent,
    AgentError,
    AgentOutage,
    AgentUnusable,
    Question,
    Reply,
    on_characters_received,
)
from ...base.errors import HarnessError, HousewrightError, RulesError
from ...base.files import explained, require_room
from ...base.keys import redact
from ...base.network import pause
from ..episode import Episode
from ..folders import EpisodeId
from ..record import SCORED
from .backlog import Backlog, EpisodeState, Tally, episode_state
from .budget import Budget
from .pool import Halted, Pool

POLL = 0.2  # s between reports of progress
# An agent with no result is set aside after this many errors, or twice the jobs if that is more.
MOST_ERRORS_WITHOUT_RESULT = 10
# These end one episode. Any other error, such as a full disk, would end the next one too.
OF_ONE_EPISODE = (AgentError, HarnessError, RulesError)

log = logging.getLogger("housewright")


class Scheduler:
    def __init__(
        self,
        backlog: Backlog,
        agents: Mapping[str, Callable[[], Agent]],
        pool: Pool | None,
        jobs: int,
        on_end: Callable[[Path], object],
    ) -> None:
        self._backlog, self._spending, self._queue = backlog, backlog.spending, backlog.to_run()
        self._agents, self._pool, self._jobs, self._on_end = agents, pool, jobs, on_end
        self._lock, self._stopping = threading.Condition(), threading.Event()
        self._running: Counter[str] = Counter()  # episodes, by agent
        self._arriving: Counter[int] = Counter()  # characters, by thread
        self._errors: Counter[str] = Counter()
        self._working: set[str] = set()  # agents that have finished an episode
        self._uncounted: set[str] = set()  # agents that report no tokens
        self._outages: defaultdict[str, list[EpisodeId]] = defaultdict(list)
        self._again: list[EpisodeId] = []  # outages of agents that have answered since
        self._set_aside: dict[str, HousewrightError] = {}
        self._stopped_by: HousewrightError | None = None
        self._drained = self._abandoned = self.interrupted = False

    @property
    def error(self) -> HousewrightError | None:
        return self._stopped_by or next(iter(self._set_aside.values()), None)

    def run(self, progress: Callable[[Tally], object] | None) -> None:
        """One Ctrl-C waits for the replies that are on their way; a second one does not."""
        try:
            try:
                for _ in range(self._jobs):
                    threading.Thread(target=self._work, daemon=True).start()
                self._wait(progress)
            except KeyboardInterrupt:
                self.interrupted = True
                self._stop()
                log.warning("Stopping once the replies on their way are saved. Ctrl-C drops them.")
                self._wait(progress)
        except BaseException:
            self._abandoned = True  # the folder is no longer ours, so late replies are dropped
            self._stop()
            raise

    def _stop(self, error: HousewrightError | None = None) -> None:
        if not self._stopping.is_set():
            self._stopped_by = error
        self._stopping.set()

    def _wait(self, progress: Callable[[Tally], object] | None) -> None:
        is_done = False
        while not is_done:
            if self._pool and self._stopping.is_set():
                self._pool.close()  # the reply that it was building is already saved
            with self._lock:
                is_done = self._lock.wait_for(self._is_done, POLL)
            if progress:
                progress(replace(self._backlog.tally, arriving=sum(list(self._arriving.values()))))

    def _is_done(self) -> bool:
        return not self._running.total() and (self._drained or self._stopping.is_set())

    def _work(self) -> None:
        pause.set(self._pause)
        while episode := self._take():
            try:
                self._play(episode)
            except Exception as error:
                self._stop(explained(error))
            finally:
                with self._lock:
                    self._running[episode.agent] -= 1
                    self._drained = False  # this thread looks for more
                    self._lock.notify_all()

    def _take(self) -> EpisodeId | None:
        """Takes the next episode. Waits while others may spend the budget, so one overshoots."""
        spending, stopping = self._spending, self._stopping
        with self._lock:
            while not (stopping.is_set() or spending.spent or spending.has_room(self._running)):
                self._lock.wait(POLL)
            waiting = chain(self._queue, (self._again.pop() for _ in list(self._again)))
            episode = None if stopping.is_set() else next(filter(self._is_due, waiting), None)
            if episode:
                self._running[episode.agent] += 1
            self._drained = episode is None
            self._lock.notify_all()
            return episode

    def _is_due(self, episode: EpisodeId) -> bool:
        is_afforded = episode in self._backlog.begun or not self._spending.spent
        return is_afforded and episode.agent not in self._set_aside

    def _play(self, episode: EpisodeId) -> None:
        backlog, track, name = self._backlog, self._backlog.track, episode.agent
        before = episode_state(track, folder := episode.folder(backlog.batch))
        played = error = None
        with self._lock:
            backlog.count(episode, before, -1)
        try:
            self._require_not_stopping()
            with track.environment(name, self._pool) as environment:
                opening = environment.reset(track.task(episode.task))
                playing = Episode(type(track), environment, opening, name, folder)
                playing.run(partial(self._ask, name, self._agents[name]()))
                played = playing.record
            self._on_end(folder)
        except Halted:
            pass
        except OF_ONE_EPISODE as raised:
            error = raised
        finally:
            is_scored = played and played.outcome in SCORED
            after = (
                EpisodeState.of(played, True, played.usage)
                if played and is_scored
                else episode_state(track, folder)
            )
            if error and not after.fault:  # it came before the episode could record it
                after = replace(after, fault=str(error))
            if after.finished:
                self._spending.learn(name, after.usage)
            with self._lock:
                backlog.count(episode, after)
        if not self._stopping.is_set():
            self._record_outcome(episode, after, error)

    def _ask(self, name: str, agent: Agent, question: Question) -> Reply:
        """Asks the agent, unless the batch is stopping, and counts what the reply cost."""
        self._require_not_stopping()
        thread = threading.get_ident()
        on_characters_received.set(lambda characters: self._arriving.update({thread: characters}))
        try:
            reply = agent(question)
        except AgentUnusable as error:
            self._stop(AgentUnusable(f"{name}: {error}"))
            raise
        finally:
            self._arriving[thread] = 0
            if self._abandoned:
                raise Halted
        self._spending.add_reply(name, reply.usage)
        if self._spending.budget != Budget() and not reply.usage and name not in self._uncounted:
            self._uncounted.add(name)
            log.warning("%s reports no token use, so the budget cannot count it.", name)
        return reply

    def _require_not_stopping(self) -> None:
        """Raises `Halted` on a stop, or on a full disk, where a reply would be paid for twice."""
        try:
            require_room(self._backlog.batch)
        except HousewrightError as error:
            self._stop(error)
        self._pause(0)

    def _pause(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Halted

    def _record_outcome(
        self, episode: EpisodeId, state: EpisodeState, error: Exception | None
    ) -> None:
        name, why = episode.agent, redact(state.fault)
        with self._lock:
            if state.finished:
                self._working.add(name)
                self._again += self._outages.pop(name, [])
                return
            if not why:
                return
            if isinstance(error, AgentOutage):
                self._outages[name].append(episode)
            self._errors[name] += 1
            if name not in self._working and self._errors[name] >= max(
                MOST_ERRORS_WITHOUT_RESULT, 2 * self._jobs
            ):
                self._set_aside[name] = HousewrightError(
                    f"{name} was set aside, since {self._errors[name]} episodes ended in errors "
                    f"and none in a result. The last: {why}"
                )
        log.warning("%s, %s, sample %d: %s", name, episode.task, episode.sample, why)
