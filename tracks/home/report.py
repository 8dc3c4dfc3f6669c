"""The home track's part of a report: each figure beside the floor, mistakes, and transcripts."""

import html
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from markupsafe import Markup

from ...agents.agent import Json
from ...base.wording import clipped
from ...evaluation.report.section import Measure, Row, Section
from ...evaluation.report.statistics import wilson
from ...taskpack.home.data import STARTER, data_title
from ...validation.home import contradictions, mistakes
from ...validation.home.commands import REFUSAL, read_commands
from ...validation.home.home import Home, Sample
from ...validation.home.reward import WEIGHTS, Score, Totals, score
from .summary import HomeRecord

NOWHERE = Home("", {})  # a refusal's score does not depend on the home
LONGEST_TEXT = 4000  # characters of a reply, arguments or a result; summary.json has the rest
DOUBTED = "gold contradicts the home"


class HomeSection(Section):
    noun, turn, listed_measure, has_transcripts = "smart-home request", "turn", "mean_reward", True
    about = (
        f"The most reward is {sum(WEIGHTS.values()):g}. Success is an exact match with the gold."
    )
    measures = (
        Measure("mean_reward", "Reward", most=sum(WEIGHTS.values()), decimals=3),
        Measure("success", "Success"),
    )

    def row(self, record: HomeRecord, folder: str) -> Row:
        row = super().row(record, folder)
        row.category, row.caption, row.attempts = record.category, record.request, len(record.turns)
        row.conditions = {
            "data": data_title(record.data, record.split),
            "turns": f"at most {record.max_turns}",
        }
        row.measures["mean_reward"] = record.reward
        row.tags = [kind.replace("_", " ") for kind in _kinds(record.mistakes)]
        row.tags += [DOUBTED] * bool(record.contradictions)
        row.own, record.turns = record, []  # a split's transcripts would take gigabytes
        return row

    def columns(self, row: Row) -> Json:
        if not (record := row.own):
            return {"id": row.task}
        names = ("id", "data", "split", "category", "status", "ending", "reward")
        return {
            **{name: getattr(record, name) for name in names},
            **{key: record.rewards.get(key) for key in WEIGHTS},
            "mistakes": " ".join(_kinds(record.mistakes)),
            "contradictions": " ".join(_kinds(record.contradictions)),
            "turns": row.attempts,
            "request": record.request,
            "commands": ", ".join(record.commands),
            "gold": ", ".join(record.gold),
            "error": record.error,
        }

    def figures(self, rows: list[Row]) -> Json:
        """Mistakes and contradictions count the episodes that have one of the kind."""
        scored = [row.own for row in rows if row.scored]
        floors = [(each, _floor(each)) for each in scored]
        outages = sum(row.outcome in ("outage", "harness_error") for row in rows)
        usage: Counter[str] = Counter()
        for row in rows:
            usage.update(row.usage)
        return {
            "outages": outages,
            "unfinished": len(rows) - outages - len(scored),
            **_beside_floor(floors),
            "without_contradictions": _beside_floor(e for e in floors if not e[0].contradictions),
            "contradictions": _ranked(k for each in scored for k in _kinds(each.contradictions)),
            "mistakes": _ranked(kind for each in scored for kind in _kinds(each.mistakes)),
            "endings": _ranked(str(each.ending) for each in scored),
            "turns": sum(row.attempts for row in rows if row.scored),
            "usage": usage,
        }

    def overview(self, rows: list[Row]) -> Json:
        return {
            "weights": WEIGHTS,
            "kinds": mistakes.KINDS | contradictions.KINDS,
            "system_prompt": rows[0].batch and rows[0].batch.settings.get("own_system_prompt"),
        }

    def notes(self, rows: list[Row], leaderboard: list[Json]) -> Iterator[str]:
        if any(row.own and row.own.data.startswith(STARTER) for row in rows):
            yield (
                "This is Housewright's generated starter data, so these are no HomeBench scores. "
                "`housewright setup --homebench` fetches the real data."
            )

    def data(self, rows: list[Row], leaderboard: list[Json], table: Iterable[Json]) -> Json:
        """Returns the first group's figures. The episodes, often very many, are only in the CSV."""
        first = rows[0]
        settings = first.batch.settings if first.batch else vars(first.own)
        agents = {row.agent for row in rows if row.conditions == first.conditions}
        return {
            **{name: settings.get(name) for name in ("data", "split", "max_turns")},
            "system_prompt": settings.get("own_system_prompt"),
            "leaderboard": leaderboard[: len(agents)],
        }

    def details(self, top: Path, row: Row, is_among_few: bool) -> Json:
        record = HomeRecord.read(top / row.folder)
        return {"s": record, "shown": _shown, "matched": mistakes.matched}


def _floor(record: HomeRecord) -> Score:
    """Returns what a single `error_input` would score on this request."""
    gold = tuple(read_commands(record.gold))
    return score([REFUSAL], Sample(record.id, record.request, gold, NOWHERE, record.category))


def _beside_floor(episodes: Iterable[tuple[Any, Score]]) -> Json:
    own, floor = Totals(), Totals()
    for record, least in episodes:
        own.add(record.category, record.score)
        floor.add(record.category, least)
    figures = own.figures()
    for each in (figures, *figures["categories"].values()):
        count, share = each["samples"], each["exact_match_reward"]
        each["success_interval"] = wilson(share, count) if count else None
    return figures | {"floor": floor.figures()}


def _kinds(found: Iterable[Any]) -> list[str]:
    return list(dict.fromkeys(each.kind for each in found))


def _ranked(kinds: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(kinds).items(), key=lambda item: (-item[1], item[0])))


def _shown(value: Any) -> Markup:
    """Clips and escapes a value as an element's text, where its many quotes need no escaping."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Markup(html.escape(clipped(text, LONGEST_TEXT), quote=False))
