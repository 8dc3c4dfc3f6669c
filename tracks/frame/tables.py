"""The figures of a report that are the frame track's own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Self

from ...agents.agent import Json
from ...base.wording import natural_order
from ...evaluation.report.leaderboard import grouped
from ...evaluation.report.section import Row
from ...validation.frame.likeness.comparison import THRESHOLD
from .summary import Summary

MOST_ATTEMPTS = 10  # rows of the table by attempt


@dataclass(slots=True)
class Facts:
    """What a row keeps of its summary, which is large."""

    is_ours: bool
    confined: bool | None
    difficulty: str | None
    blind_likeness: float | None
    provenance: dict[str, str | None]
    statuses: list[str] = field(default_factory=list)
    tests: dict[str, bool] = field(default_factory=dict)  # of the house that counts
    timber: float | None = None

    @classmethod
    def of(cls, summary: Summary, difficulty: str | None) -> Self:
        origin = {"pack": summary.pack, "date": summary.date, **summary.versions}
        return cls(summary.is_ours, summary.confined, difficulty, summary.blind_likeness, origin)


def failures(results: Iterable[tuple[str, bool]]) -> dict[str, dict[str, int]]:
    counts = Counter(results)
    return {
        name: {"failed": counts[name, False], "of": counts[name, False] + counts[name, True]}
        for name, _ in sorted(counts)
    }


def passes_by_difficulty(scored: list[Row]) -> Json:
    levels = grouped((row for row in scored if row.own.difficulty), lambda row: row.own.difficulty)
    return {
        level: {"passed": sum(map(_is_joint, levels[level])), "of": len(levels[level])}
        for level in sorted(levels, key=natural_order)
    }


def passes_by_attempt(scored: list[Row]) -> Json:
    """Within so many attempts. Under `managed` an attempt is only a step, so there are none."""
    if not scored or scored[0].conditions["protocol"] == "managed":
        return {}
    most = min(int(scored[0].conditions["max attempts"]), MOST_ATTEMPTS)
    took = [
        row.own.statuses.index("passed") + 1
        for row in scored
        if _is_joint(row) and "passed" in row.own.statuses
    ]
    return {
        str(n): {"passed": sum(each <= n for each in took), "of": len(scored)}
        for n in range(1, most + 1)
    }


def timber(scored: list[Row]) -> Json | None:
    """Of the joint passes alone, since a part of a house always takes less."""
    shares = [row.own.timber for row in scored if _is_joint(row) and row.own.timber]
    return {"median": median(shares), "most": max(shares), "of": len(shares)} if shares else None


def blind_floor(rows: list[Row]) -> Json | None:
    scores = {row.task: row.own.blind_likeness for row in rows if row.own}
    if not (known := [score for score in scores.values() if score is not None]):
        return None
    alike = fmean(score >= THRESHOLD for score in known)
    return {"alike": alike, "likeness": fmean(known), "tasks": len(known)}


def provenance(rows: list[Row]) -> dict[str, list[str]]:
    """Every pack, date and program version that the episodes name."""
    found: dict[str, set[str]] = {}
    for row in rows:
        for name, value in row.own.provenance.items() if row.own else ():
            if value:
                found.setdefault(name, set()).add(value)
    return {name: sorted(values) for name, values in found.items()}


def by_protocol(boards: list[Json]) -> Json | None:
    """Each agent's joint pass in each group, if the groups differ in protocol."""
    protocols = [board["conditions"].get("protocol", "") for board in boards]
    if len(set(protocols)) < 2:
        return None
    columns = [
        name if protocols.count(name) == 1 else f"{name}, group {n}"
        for n, name in enumerate(protocols, 1)
    ]
    agents: Json = {}
    for column, board in zip(columns, boards, strict=True):
        for standing in board["leaderboard"]:
            agents.setdefault(standing["agent"], {})[column] = standing["joint"]
    return {"protocols": sorted(columns), "agents": agents}


def _is_joint(row: Row) -> bool:
    """A task with no views has no likeness, so there a pass will do."""
    return row.passed and row.measures["joint"] is not False
