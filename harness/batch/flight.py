"""Keeps a number of episodes in flight, a thread each, until they are done or must stop."""

import logging
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...agents.agent import Agent, AgentError, AgentOutage
from ...base.errors import HarnessError, HousewrightError, RulesError
from ...base.keys import redact
from ..room import explained
from ..run_folder import DRAFT
from .budget import Spending
from .folder import SCRATCH, episode_folder
from .gate import Gate
from .pool import Halted, Pool
from .tally import Tally
from .track import Entry, Outcome, Track

POLL = 0.2  # s between reports of progress
# An agent is set aside once so many episodes, and twice the jobs, end in errors and none well.
HOPELESS = 10
# These end one episode. Any other error, such as a full disk, would end the next one too.
OF_ONE_EPISODE = (AgentError, HarnessError, RulesError)

log = logging.getLogger("housewright")


class Flight:
    def __init__(
        self,
        batch: Path,
        track: Track,
        agents: Mapping[str, Callable[[], Agent]],
        pool: Pool,
        spending: Spending,
        tally: Tally,
        begun: set[Entry],
    ) -> None:
        self._batch, self._track, self._agents, self._pool = batch, track, agents, pool
        self._spending, self._gate = spending, Gate(batch, spending)
        self._lock = threading.Condition()
        self._begun, self._jobs, self._drained = begun, 0, False
        self._flying: Counter[str] = Counter()  # episodes, by agent
        self._working: set[str] = set()  # agents that have finished an episode
        self._errors: Counter[str] = Counter()
        self._outages: defaultdict[str, list[Entry]] = defaultdict(list)
        self._again: list[Entry] = []  # outages of agents that have answered since
        self._set_aside: dict[str, HousewrightError] = {}
        self.tally, self.interrupted = tally, False

    @property
    def error(self) -> HousewrightError | None:
        return self._gate.error or next(iter(self._set_aside.values()), None)

    def fly(self, entries: Iterator[Entry], jobs: int, watch: Callable[[Tally], object]) -> None:
        """One Ctrl-C waits for the replies that are on their way; a second one does not."""
        self._jobs = jobs
        try:
            try:
                self._launch(entries)
                self._wait(watch)
            except KeyboardInterrupt:
                self.interrupted = True
                self._gate.close()
                log.warning("Stopping once the replies on their way are saved. Ctrl-C drops them.")
                self._wait(watch)
        except BaseException:
            self._gate.abandoned = True
            self._gate.close()
            raise

    def _launch(self, entries: Iterator[Entry]) -> None:
        for _ in range(self._jobs):
            threading.Thread(target=self._work, args=(entries,), daemon=True).start()

    def _wait(self, watch: Callable[[Tally], object]) -> None:
        landed = False
        while not landed:
            if self._gate.closed:
                self._pool.close()  # what it was building is on disk as a reply
            with self._lock:
                landed = self._lock.wait_for(self._has_landed, POLL)
            watch(replace(self.tally, arriving=self._gate.arriving))

    def _has_landed(self) -> bool:
        return not self._flying.total() and (self._drained or self._gate.closed)

    def _work(self, entries: Iterator[Entry]) -> None:
        while entry := self._take(entries):
            try:
                self._play(entry)
            except Exception as error:
                self._gate.close(explained(error))
            finally:
                with self._lock:
                    self._flying[entry.agent] -= 1
                    self._drained = False  # this thread looks for more
                    self._lock.notify_all()

    def _take(self, entries: Iterator[Entry]) -> Entry | None:
        """Waits while those in flight may use up the budget, so that only one overshoots it."""
        spending = self._spending
        with self._lock:
            while not (self._gate.closed or spending.spent or spending.has_room(self._flying)):
                self._lock.wait(POLL)
            waiting = chain(entries, (self._again.pop() for _ in list(self._again)))
            entry = None if self._gate.closed else next(filter(self._is_due, waiting), None)
            if entry:
                self._flying[entry.agent] += 1
            self._drained = entry is None
            self._lock.notify_all()
            return entry

    def _is_due(self, entry: Entry) -> bool:
        is_afforded = entry in self._begun or not self._spending.spent
        return is_afforded and entry.agent not in self._set_aside

    def _play(self, entry: Entry) -> None:
        folder = episode_folder(self._batch, entry)
        before = self._track.outcome(folder)
        counted, error = Counter(before.usage), None
        for draft in [path for path in folder.rglob(".*") if re.fullmatch(DRAFT, path.name)]:
            draft.unlink()  # of a process that was killed
        with self._lock:
            self.tally = self.tally.counting(before, -1)
        try:
            with suppress(Halted):
                self._gate.require_open()
                agent = self._gate.around(self._agents[entry.agent](), entry.agent, counted)
                self._track.play(entry, agent, folder, self._batch / SCRATCH, self._pool)
        except OF_ONE_EPISODE as raised:
            error = raised
        finally:
            after = self._track.outcome(folder)
            if error and not after.fault:  # it came before the episode could record it
                after = replace(after, fault=str(error))
            # A reply that reached disk just before a kill is in no total until now.
            self._spending.add(entry.agent, Counter(after.usage) - counted)
            if after.finished:
                self._spending.learn(entry.agent, after.usage)
            with self._lock:
                if after.replied and not after.finished:
                    self._begun.add(entry)
                self.tally = self.tally.counting(after)
        if not self._gate.closed:
            self._note(entry, after, error)

    def _note(self, entry: Entry, outcome: Outcome, error: HousewrightError | None) -> None:
        name, why = entry.agent, redact(outcome.fault)
        with self._lock:
            if outcome.passed is not None:
                self._working.add(name)
                self._again += self._outages.pop(name, [])
                return
            if not why:
                return
            if isinstance(error, AgentOutage):
                self._outages[name].append(entry)
            self._errors[name] += 1
            if name not in self._working and self._errors[name] >= max(HOPELESS, 2 * self._jobs):
                self._set_aside[name] = HousewrightError(
                    f"{name} was set aside, since {self._errors[name]} episodes ended in errors "
                    f"and none in a result. The last: {why}"
                )
        log.warning("%s, %s, sample %d: %s", name, entry.task, entry.sample, why)
