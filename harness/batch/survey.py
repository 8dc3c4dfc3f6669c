"""Reads what a batch's folder holds already: what is done, what it cost, and what is left."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .. import run_folder
from .budget import Budget, Spending
from .folder import agent_folder, episode_folder
from .record import Record
from .tally import Tally
from .track import Entry, Outcome, Track

# What has been paid for goes first, and what has failed before goes last.
BEGUN, NEW, FAULTY, FINISHED = range(4)


class Survey:
    """It changes nothing until it is saved. It keeps one byte an episode."""

    def __init__(self, batch: Path, track: Track, wanted: Record, budget: Budget) -> None:
        self._batch, self._track = batch, track
        self.record, self._forgotten = wanted, set[str]()
        if old := Record.read(batch):
            old.settings = track.brought_up_to_date(old.settings)
            # A mistyped model or a wrong option yields nothing, and so binds no later command.
            silent = {agent for agent in old.agents if not self._has_replies(old, agent)}
            self._forgotten = {agent for agent in silent if not wanted.continues(old, agent)}
            if self._forgotten != set(old.agents):
                self.record = old.without(self._forgotten).joined(wanted, batch)
        self.spending = Spending(budget, self.record.prices, track.most_replies)
        self.begun: set[Entry] = set()  # paid for in part, and so finished whatever the budget
        self.tally = Tally(len(wanted.agents) * len(wanted.tasks) * wanted.samples)
        self.waiting: Counter[str] = Counter()  # episodes, by agent
        self._turns = bytearray()
        self._order = wanted.spread() if budget != Budget() else wanted
        for entry in self._order.entries():
            outcome = self._outcome(entry)
            self.spending.add(entry.agent, outcome.usage)
            self.tally = self.tally.counting(outcome)
            self.waiting[entry.agent] += not outcome.finished
            self._turns.append(_turn(outcome))
            if outcome.replied and not outcome.finished:
                self.begun.add(entry)
        for entry in self.record.entries():
            if not wanted.holds(entry):
                self.spending.add(entry.agent, self._outcome(entry).usage)

    def save(self) -> None:
        for agent in self._forgotten:
            run_folder.remove(agent_folder(self._batch, agent))
        self.record.write(self._batch)

    def to_run(self) -> Iterator[Entry]:
        for now in (BEGUN, NEW, FAULTY):
            for entry, turn in zip(self._order.entries(), self._turns, strict=True):
                if turn == now:
                    yield entry

    def _has_replies(self, record: Record, agent: str) -> bool:
        outcomes = (
            self._track.outcome(episode_folder(self._batch, entry))
            for entry in record.entries()
            if entry.agent == agent
        )
        # Another track's episodes cannot be read, and must not be taken for none.
        return record.track != self._track.name or any(each.replied for each in outcomes)

    def _outcome(self, entry: Entry) -> Outcome:
        if entry.agent in self._forgotten:
            return Outcome()
        return self._track.outcome(episode_folder(self._batch, entry))


def _turn(outcome: Outcome) -> int:
    if outcome.finished:
        return FINISHED
    return FAULTY if outcome.fault else BEGUN if outcome.replied else NEW
