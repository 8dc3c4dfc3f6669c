"""Smart-home requests, as a batch runs them."""

import hashlib
from pathlib import Path
from typing import Any

from ...agents.agent import Agent
from ...base.errors import HousewrightError, NewerFormat
from ...taskpack.home.data import Data
from ..batch.pool import Pool
from ..batch.track import Entry, Outcome
from ..conversation import Journal, drive
from .environment import Settings
from .episode import Player, episode
from .report.writing import write
from .summary import Summary

DIGEST_LENGTH = 16  # hex digits; batch.json holds one for each of many thousand samples


class HomeTrack:
    name, make_bench = "home", None

    def __init__(self, data: Data, settings: Settings, players: list[Player]) -> None:
        self._data, self._settings, self.most_replies = data, settings, settings.max_turns
        self._players = {each.name: each for each in players}
        self._samples = {sample.id: sample for sample in data.samples}
        homes = {sample.home.id: sample.home for sample in data.samples}
        digests = {name: _digest(home) for name, home in homes.items()}
        self.tasks = {
            each.id: _digest((each.request, each.gold, each.category, digests[each.home.id]))
            for each in data.samples
        }
        self.settings: dict[str, Any] = {
            "data": data.name,
            "split": data.split,
            "max_turns": settings.max_turns,
            "system_prompt": _digest(settings.system, None),
            "own_system_prompt": settings.system_prompt,
        }

    def brought_up_to_date(self, stored: dict[str, Any]) -> dict[str, Any]:
        return stored

    def outcome(self, folder: Path) -> Outcome:
        if not folder.is_dir():
            return Outcome()
        fault = ""
        try:
            summary = Summary.read(folder)
            if summary.score:
                return Outcome(summary.score.is_exact, replied=True, usage=summary.usage)
            fault = summary.error or ""
        except NewerFormat:
            raise
        except HousewrightError:
            pass
        try:
            journal = Journal(folder)
        except HousewrightError:  # playing it says what is wrong
            return Outcome(replied=True)
        return Outcome(None, fault, bool(journal.replies), journal.usage)

    def play(self, entry: Entry, agent: Agent, folder: Path, scratch: Path, pool: Pool) -> None:
        sample, player = self._samples[entry.task], self._players[entry.agent]
        drive(episode(sample, self._data, self._settings, player, folder), agent)

    def report(self, batch: Path) -> Path:
        return write(batch)


def _digest(content: object, length: int | None = DIGEST_LENGTH) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:length]
