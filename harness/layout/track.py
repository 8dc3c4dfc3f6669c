"""Floor plans, as a batch runs them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ...agents.agent import Agent
from ...agents.layout import prompt
from ...base.errors import HousewrightError, NewerFormat
from ...taskpack.layout.case import LayoutCase
from ...validation.layout.thresholds import BANDS
from ..batch.bench import Bench
from ..batch.folder import agent_folder, safe_name
from ..batch.pool import Pool
from ..batch.record import Record
from ..batch.track import Entrant, Entry, Outcome
from ..conversation import REPLIES, Journal, drive
from .episode import episode
from .summary import PLAN, summary_in

PASS_MARK = BANDS["Acceptable"]


class LayoutTrack:
    name = "layout"
    make_bench: Callable[[], Bench] | None = None

    def __init__(
        self, cases: Sequence[LayoutCase], attempts: int, report: Callable[[Path], Path]
    ) -> None:
        self._cases, self._attempts = {case.id: case for case in cases}, attempts
        self._report, self.most_replies = report, attempts
        self.tasks = {case.id: case.digest for case in cases}
        self.settings: dict[str, Any] = {"prompt_version": prompt.VERSION}

    def brought_up_to_date(self, stored: dict[str, Any]) -> dict[str, Any]:
        return stored

    def outcome(self, folder: Path) -> Outcome:
        so_far = Outcome(replied=_holds_work(folder))
        try:
            so_far = replace(so_far, usage=Journal(folder).usage)
            summary = summary_in(folder)
        except NewerFormat:
            raise
        except HousewrightError:
            return so_far
        if summary.result:
            return replace(so_far, passed=summary.result.score >= PASS_MARK)
        return replace(so_far, fault=summary.error)

    def finished_in(self, batch: Path, agents: Sequence[str], samples: int) -> int:
        return sum(
            self.outcome(folder).finished
            for agent in agents
            for case in self.tasks
            for folder in (agent_folder(batch, agent) / safe_name(case)).glob("*")
            if folder.name.isdecimal() and int(folder.name) <= samples
        )

    def play(self, entry: Entry, agent: Agent, folder: Path, scratch: Path, pool: Pool) -> None:
        drive(episode(self._cases[entry.task], entry.agent, self._attempts, folder), agent)

    def report(self, batch: Path) -> Path:
        return self._report(batch)


def set_apart(entrant: Entrant, attempts: int, batch: Path) -> Entrant:
    """The usual folder is used again and again, so other conditions get a name of their own."""
    identity = {**entrant.identity, "max_retries": attempts}
    name = entrant.name + (f" ({attempts} attempts)" if attempts > 1 else "")
    known = record.agent_identities if (record := Record.read(batch)) else {}

    def is_free(name: str) -> bool:
        episodes = agent_folder(batch, name).glob("*/*")
        return known.get(name, identity) == identity or not any(map(_holds_work, episodes))

    names = (name if n == 1 else f"{name} #{n}" for n in count(1))
    return replace(entrant, name=next(filter(is_free, names)), identity=identity)


def _holds_work(folder: Path) -> bool:
    return (folder / REPLIES).exists() or (folder / PLAN).exists()
