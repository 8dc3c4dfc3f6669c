"""Reads what a batch's folder holds already: what is done, what it cost, and what is left."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ...base.errors import HousewrightError, NewerFormat
from ...base.files import write_json
from ..folders import MANIFEST, EpisodeId, agent_folder, remove_episodes
from ..record import SCORED, Record
from ..track import Track
from .budget import Budget, Spending
from .manifest import Manifest

# The order of running: episodes that are partly paid for first, those that met an error last.
BEGUN, NEW, FAULTY, FINISHED = range(4)


@dataclass(frozen=True)
class EpisodeState:
    """How far an episode has got. The defaults describe one that has not begun."""

    passed: bool | None = None  # None while there is nothing to count for or against the agent
    fault: str = ""  # the outage or error that ended it
    replied: bool = False
    usage: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record | None, replied: bool, usage: Mapping[str, int]) -> Self:
        outcome = record.outcome if record else "unfinished"
        if outcome in SCORED:
            return cls(outcome == "passed", "", True, usage)
        fault = (record.error or record.status) if record and outcome != "unfinished" else ""
        return cls(None, fault, replied, usage)

    @property
    def finished(self) -> bool:
        return self.passed is not None


def episode_state(track: Track, folder: Path) -> EpisodeState:
    if not folder.is_dir():
        return EpisodeState()
    record = track.record.find(folder)
    if record and record.outcome in SCORED:
        return EpisodeState.of(record, True, record.usage)
    try:
        replies = track.replies(folder)
    except NewerFormat:
        raise
    except HousewrightError:  # running the episode will report what is wrong
        return EpisodeState(replied=True)
    has_work = replies.is_damaged or any((folder / name).exists() for name in track.editable)
    return EpisodeState.of(record, bool(replies.saved) or has_work, replies.usage)


def has_replies(track: Track, batch: Path, agent: str) -> bool:
    folders = agent_folder(batch, agent).glob("*/*")
    return any(episode_state(track, folder).replied for folder in folders)


@dataclass(frozen=True)
class Tally:
    """Counts of the episodes that this command names. Tokens and cost are of the whole folder."""

    episodes: int = 0
    passed: int = 0
    failed: int = 0
    outages: int = 0  # and other errors that are not the model's: neither passed nor failed
    tokens: int = 0
    cost: float | None = None  # None without prices
    arriving: int = 0  # characters so far, of the replies on their way

    @property
    def ended(self) -> int:
        return self.passed + self.failed + self.outages

    @property
    def unfinished(self) -> int:
        return self.episodes - self.ended


class Backlog:
    """A batch's episodes, at one byte each. The folder is not changed until `save` is called."""

    def __init__(
        self, batch: Path, track: Track, old: Manifest | None, wanted: Manifest, budget: Budget
    ) -> None:
        self.batch, self.track, self._wanted = batch, track, wanted
        self.manifest, self._forgotten = wanted, set[str]()
        if old:
            old.settings = dict(track.upgraded(old.settings))
            # An agent with no replies, such as a mistyped model, puts no limit on later commands.
            silent = {agent for agent in old.agents if not has_replies(track, batch, agent)}
            self._forgotten = {agent for agent in silent if not wanted.continues(old, agent)}
            if self._forgotten != set(old.agents):
                self.manifest = old.without(self._forgotten).joined(wanted, batch)
        self.spending = Spending(budget, self.manifest.prices, track.most_replies)
        self.begun: set[EpisodeId] = set()  # paid for in part, and so finished whatever the budget
        self.waiting: Counter[str] = Counter()  # episodes, by agent
        self._counts: Counter[str] = Counter()
        self._priorities, self._spread = bytearray(), budget != Budget()
        for episode in wanted.episodes(self._spread):
            state = self._state(episode)
            self.spending.add(episode.agent, state.usage)
            self.count(episode, state)
            self.waiting[episode.agent] += not state.finished
            self._priorities.append(_priority(state))
        for episode in self.manifest.episodes():
            if not wanted.holds(episode):
                self.spending.add(episode.agent, self._state(episode).usage)

    @property
    def tally(self) -> Tally:
        counts = (self._counts[name] for name in ("passed", "failed", "outages"))
        passed, failed, outages = counts
        cost = self.spending.cost if self.manifest.prices else None
        return Tally(len(self._priorities), passed, failed, outages, self.spending.tokens, cost)

    def count(self, episode: EpisodeId, state: EpisodeState, times: int = 1) -> None:
        if state.finished:
            self._counts["passed" if state.passed else "failed"] += times
            return
        self._counts["outages"] += times * bool(state.fault)
        if state.replied:
            self.begun.add(episode)

    def save(self) -> None:
        for agent in self._forgotten:
            remove_episodes(agent_folder(self.batch, agent), self.track.files)
        write_json(self.batch / MANIFEST, self.manifest.model_dump())

    def to_run(self) -> Iterator[EpisodeId]:
        for now in (BEGUN, NEW, FAULTY):
            for episode, priority in zip(
                self._wanted.episodes(self._spread), self._priorities, strict=True
            ):
                if priority == now:
                    yield episode

    def _state(self, episode: EpisodeId) -> EpisodeState:
        if episode.agent in self._forgotten:
            return EpisodeState()
        return episode_state(self.track, episode.folder(self.batch))


def _priority(state: EpisodeState) -> int:
    if state.finished:
        return FINISHED
    return FAULTY if state.fault else BEGUN if state.replied else NEW
