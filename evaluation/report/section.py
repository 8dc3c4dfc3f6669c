"""A track's part of a report: a row for each episode, and the columns that are its own."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from ...base.errors import HousewrightError
from ...base.wording import clipped
from ..batch.manifest import Manifest
from ..record import SCORED, Record
from ..search import Found

REASON_SHOWN = 240  # characters


@dataclass(frozen=True)
class Measure:
    """A column of the leaderboard: a rate, or with `most` a mean score."""

    key: str
    label: str
    most: float | None = None
    decimals: int = 2


@dataclass(slots=True)
class Row:
    agent: str
    task: str
    outcome: str
    folder: str = ""  # from the report's; none if it was never started
    category: str = "unknown"
    conditions: dict[str, str] = field(default_factory=dict)  # rows are pooled if these agree
    # These three are not known of every episode, so they count only where known ones differ.
    batch: Manifest | None = None
    rule_settings: dict[str, str] | None = None
    model: str | None = None
    attempts: int = 0
    first_try: bool | None = None  # whether it passed before any feedback
    measures: dict[str, float | None] = field(default_factory=dict)
    usage: dict[str, int] = field(default_factory=dict)
    cost: float | None = None
    caption: str = ""
    tags: list[str] = field(default_factory=list)  # what went wrong, to filter by
    reason: str = ""
    links: dict[str, str] = field(default_factory=dict)  # paths in its folder, by their titles
    own: Any = None  # whatever else the track needs

    @property
    def scored(self) -> bool:
        return self.outcome in SCORED

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"


class Section:
    """As it is, it shows the rate of passes and each episode's record.

    Beside a subclass's file may lie its own `summary.html`, `figures.html`, `episode.html` and
    `style.css`.
    """

    noun, turn, category = "task", "attempt", "category"
    about = ""  # the measures, in a sentence or two
    measures: tuple[Measure, ...] = (Measure("success", "Success"),)  # ranked by the first
    listed_measure: str | None = None  # the one that the list of episodes shows
    is_unfolded = False  # whether that list shows them in full at once
    has_transcripts = False  # whether those that do not fit the page get pages of their own

    def __init__(self, record: type[Record]) -> None:
        self.record = record

    @property
    def templates(self) -> Path:
        return Path(inspect.getfile(type(self))).parent

    def rows(self, found: Found) -> Iterator[Row]:
        for folder in found.runs:
            try:
                yield self.row(self.record.read(folder), found.name(folder))
            except HousewrightError as error:
                found.skipped[found.name(folder)] = str(error)

    def row(self, record: Any, folder: str) -> Row:
        return Row(
            record.agent,
            record.task_id,
            record.outcome,
            folder,
            model=record.model,
            measures={"success": record.outcome == "passed"},
            usage=record.usage,
            reason=clipped(record.error or "", REASON_SHOWN),
        )

    def not_started(self, batch: Manifest, rows: list[Row]) -> Iterator[Row]:
        started = Counter((row.agent, row.task) for row in rows)
        conditions = rows[0].conditions if rows else {}
        for agent, task in product(batch.agents, batch.tasks):
            for _ in range(batch.samples - started[agent, task]):
                yield Row(agent, task, "not_started", conditions=conditions, batch=batch)

    def columns(self, row: Row) -> dict[str, Any]:
        """For the CSV."""
        return dict(row.measures) if row.scored else {}

    def figures(self, rows: list[Row]) -> dict[str, Any]:
        """Of one agent's episodes, for its row of the leaderboard."""
        return {}

    def overview(self, rows: list[Row]) -> dict[str, Any]:
        """Of a group's episodes, for its tables."""
        return {}

    def summary(self, rows: list[Row], boards: list[dict[str, Any]]) -> dict[str, Any]:
        """Across all groups, for the JSON and for `summary.html`."""
        return {}

    def notes(self, rows: list[Row], leaderboard: list[dict[str, Any]]) -> Iterable[str]:
        """What a reader must know before quoting the figures."""
        return ()

    def data(
        self, rows: list[Row], leaderboard: list[dict[str, Any]], table: Iterable[dict[str, Any]]
    ) -> dict[str, Any]:
        """For the JSON. `table` has the rows of the CSV."""
        return {"episodes": list(table)}

    def details(self, top: Path, row: Row, is_among_few: bool) -> dict[str, Any]:
        """For `episode.html`."""
        return {"record": self.record.read(top / row.folder)}

    def prepare(self, top: Path, run: Path) -> None:
        """An episode of a running batch has ended, so slow work for its details can begin."""
