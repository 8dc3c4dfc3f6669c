"""Finds the episodes of a home run's folder, or the one episode that a folder is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ....base.errors import HousewrightError
from ...batch.folder import RECORD, episode_folder
from ...batch.track import Entry
from ...report.plan import FORMAT_VERSION, Plan
from ...report.stored import read_stored
from ..summary import SUMMARY, Summary


@dataclass
class Records:
    top: Path
    plan: Plan
    is_batch: bool
    skipped: dict[str, str] = field(default_factory=dict)  # why, by the episode's folder

    def __len__(self) -> int:
        return len(self.plan.agents) * len(self.plan.tasks)

    def __iter__(self) -> Iterator[tuple[str, Summary | None, str]]:
        """Each episode's agent, its summary if it has one, and its folder from the top."""
        for task in self.plan.tasks:
            for agent in self.plan.agents:
                inner = episode_folder(Path(), Entry(agent, task, 1)) if self.is_batch else Path()
                yield agent, self._summary(inner), inner.as_posix()

    def _summary(self, inner: Path) -> Summary | None:
        try:
            return Summary.read(self.top / inner)
        except HousewrightError as error:
            if (self.top / inner / SUMMARY).exists():
                self.skipped[inner.as_posix()] = str(error)
            return None


def records_in(top: Path) -> Records:
    if (top / RECORD).exists():
        return Records(top, read_stored(top, RECORD, Plan, FORMAT_VERSION), is_batch=True)
    alone = Summary.read(top)
    settings = alone.model_dump(include={"data", "split", "max_turns"})
    plan = Plan(agents=[alone.agent], tasks=[alone.id], samples=1, settings=settings)
    return Records(top, plan, is_batch=False)
