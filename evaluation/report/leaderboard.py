"""Groups the episodes that may be pooled, and works out each group's leaderboard."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import chain, combinations
from statistics import fmean
from typing import Any, TypeVar

from ...agents.agent import Json
from ...base.errors import HousewrightError
from ...base.wording import counted, natural_order
from ..record import OUTCOMES, UNSCORED
from .section import Row, Section
from .statistics import ByTask, Difference, Estimate, mean_score, paired, pass_at, rate

USUAL_K = (2, 3, 5, 10, 20, 50, 100)
TOKENS = ("input_tokens", "output_tokens")
UNKNOWN = "unknown"
DIGEST_SHOWN = 12  # characters

Key = TypeVar("Key", bound=Hashable)
Known = Callable[[Row], Mapping[str, Any] | None]
# Rules of one name may differ all the same: another validator, or an edited file.
_HIDDEN_CONDITIONS: dict[str, Known] = {
    "batch settings": lambda row: row.batch.settings if row.batch else None,
    "rule settings": lambda row: row.rule_settings,
}
_HIDDEN_AGENTS: tuple[Known, ...] = (
    lambda row: row.batch.agent_identities.get(row.agent, {}) if row.batch else None,
    lambda row: {"model": row.model} if row.model else None,
)


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def comparable(rows: list[Row]) -> list[list[Row]]:
    """The largest group first. Rows are changed to say what sets them apart."""
    for title, known in _HIDDEN_CONDITIONS.items():
        for group in grouped(rows, _conditions).values():
            for row, difference in _differences(group, known):
                row.conditions = row.conditions | {title: difference}
    groups = grouped(rows, _conditions)
    for group in groups.values():
        for known in _HIDDEN_AGENTS:
            for namesakes in grouped(group, lambda row: row.agent).values():
                for row, difference in _differences(namesakes, known):
                    row.agent += f" ({difference})"
        group.sort(key=lambda row: (natural_order(row.task), natural_order(row.agent)))
    return [groups[key] for key in sorted(groups, key=lambda key: (-len(groups[key]), key))]


def rename(groups: list[list[Row]], names: Mapping[str, str]) -> None:
    """Gives agents their display names. Two that are compared may not share one."""
    for group in groups:
        shown = Counter(names.get(agent, agent) for agent in {row.agent for row in group})
        if shared := [name for name, count in shown.items() if count > 1]:
            raise HousewrightError(f"Two agents would be named {shared[0]!r}. Give each its own.")
        for row in group:
            row.agent = names.get(row.agent, row.agent)


def group_figures(section: Section, rows: list[Row]) -> Json:
    """As `report.json` holds them."""
    agents = grouped(rows, lambda row: row.agent)
    samples = Counter((row.agent, row.task) for row in rows if row.scored)
    most = max(samples.values(), default=1)
    ks = sorted({k for k in (*USUAL_K, most) if 1 < k <= most})
    rates = [measure.key for measure in section.measures if measure.most is None]

    def rank(standing: Json) -> tuple[list[float], str]:
        """Outages lower no rate, but one answer in five must not head the table at 100%."""
        answered = standing["scored"] / max(standing["scored"] + standing["outcomes"]["outage"], 1)
        estimates = (standing[measure.key] for measure in section.measures)
        return [-each["value"] * answered if each else 1 for each in estimates], standing["agent"]

    leaderboard = sorted((_standing(section, own, ks) for own in agents.values()), key=rank)
    pairs = [
        {"first": a, "second": b}
        | {key: _data(paired(_scores(agents[a], key), _scores(agents[b], key))) for key in rates}
        for a, b in combinations((each["agent"] for each in leaderboard if each["scored"]), 2)
    ]
    figures = {"conditions": rows[0].conditions, "leaderboard": leaderboard, "pairs": pairs}
    return figures | section.overview(rows)


def common_notes(groups: list[list[Row]]) -> Iterator[str]:
    rows = list(chain.from_iterable(groups))
    if len(groups) > 1:
        yield (
            f"The episodes ran under {len(groups)} different conditions. Each has its own "
            "figures; none are pooled or compared."
        )
    if apart := Counter(row.outcome for row in rows if not row.scored):
        counts = (f"{label}: {apart[key]:,}" for key, label in UNSCORED.items() if apart[key])
        yield (
            f"Not scored, and in no rate: {apart.total():,} of {counted(len(rows), 'episode')} "
            f"({', '.join(counts)})."
        )
    if behind := sum(row.first_try is False and not row.scored for row in rows):
        yield f"Of those, {behind:,} had already failed an attempt, so the rates may be too high."
    if apart["outage"] and len({row.agent for row in rows}) > 1:
        yield "An agent's place is that of its rate with its outages counted as failures."
    for group in groups:
        agents = grouped((row for row in group if row.scored), lambda row: row.agent)
        if len({frozenset(row.task for row in own) for own in agents.values()}) > 1:
            yield (
                "The agents were not all scored on the same tasks. The page's paired comparisons "
                "allow for that."
            )
            break


def by_task(rows: Iterable[Row], measure: Callable[[Row], float | None]) -> ByTask:
    values = defaultdict(list)
    for row in rows:
        if (value := measure(row)) is not None:
            values[row.task].append(float(value))
    return values


def as_texts(values: Mapping[str, Any]) -> dict[str, str]:
    """The same for 180 and 180.0."""

    def text(value: Any) -> str:
        if isinstance(value, float):
            return str(value).removesuffix(".0")
        return json.dumps(value, sort_keys=True) if isinstance(value, dict | bool) else str(value)

    return {name: text(value) for name, value in values.items() if value is not None}


def _standing(section: Section, rows: list[Row], ks: list[int]) -> Json:
    """Means are over the scored episodes that have the figure. Totals are over all."""
    scored = [row for row in rows if row.scored]
    metered = [row for row in scored if row.usage]
    outcomes, passes = Counter(row.outcome for row in rows), by_task(scored, lambda r: r.passed)
    costs = [row.cost for row in rows if row.cost is not None]
    estimates = {
        each.key: mean_score(scores, each.most) if each.most else rate(scores)
        for each in section.measures
        for scores in [_scores(rows, each.key)]
    }
    return {
        "agent": rows[0].agent,
        "episodes": len(rows),
        "scored": len(scored),
        "outcomes": {outcome: outcomes[outcome] for outcome in OUTCOMES},
        "counts": {
            each.key: sum(bool(row.measures.get(each.key)) for row in scored)
            for each in section.measures
            if not each.most
        },
        **{key: _data(estimate) for key, estimate in estimates.items()},
        "first_try": _data(rate(by_task(rows, lambda row: row.first_try))),
        "pass_at": {k: _data(pass_at(k, passes)) for k in ks},
        "mean_attempts": _mean(row.attempts for row in scored),
        "mean_tokens": {kind: _mean(row.usage.get(kind) for row in metered) for kind in TOKENS},
        "with_tokens": len(metered),
        "mean_cost": _mean(row.cost for row in metered),
        "tokens": {kind: sum(row.usage.get(kind, 0) for row in rows) for kind in TOKENS},
        "cost": sum(costs) if costs else None,
        **section.figures(rows),
    }


def _scores(rows: list[Row], key: str) -> ByTask:
    return by_task(rows, lambda row: row.measures.get(key) if row.scored else None)


def _data(figure: Estimate | Difference | None) -> Json | None:
    return asdict(figure) if figure else None


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _conditions(row: Row) -> tuple[tuple[str, str], ...]:
    return tuple(sorted(row.conditions.items()))


def _differences(rows: list[Row], known: Known) -> Iterator[tuple[Row, str]]:
    """Each row with what sets it apart; nothing if all that is known agrees."""
    values = list(map(known, rows))
    variants = [as_texts(each) for each in {id(v): v for v in values if v is not None}.values()]
    names = sorted({name for variant in variants for name in variant})
    if differing := [name for name in names if len({each.get(name) for each in variants}) > 1]:
        for row, own in zip(rows, values, strict=True):
            told = (_setting(name, as_texts(own or {}).get(name, "not set")) for name in differing)
            yield row, UNKNOWN if own is None else ", ".join(told)


def _setting(name: str, value: str) -> str:
    return f"{name}={value[:DIGEST_SHOWN] if name.endswith('sha256') else value}"
