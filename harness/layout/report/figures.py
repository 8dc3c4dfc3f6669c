"""Each agent's figures, and the rows of the CSV and the JSON."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from ....base.wording import counted
from ....validation.layout.score import PlanScore, band_of, is_livable
from ....validation.layout.thresholds import WEIGHTS
from ...report.plan import Plan
from ...report.statistics import Estimate, mean_score
from ..results import Result

Scored = list[tuple[Result, PlanScore]]


@dataclass(frozen=True)
class Standing:
    """Every mean is over cases, of the case's own mean."""

    agent: str
    score: float | None  # None while none of its episodes has ended
    interval: tuple[float, float] | None
    band: str | None
    parts: dict[str, float]
    groups: dict[str, float]
    livable: float | None  # the share of plans with nothing found beside the score
    first_attempt: float | None  # only where there were retries
    unedited: float | None  # only where plans were edited
    cases: int
    plans: int  # the unusable ones among them
    unusable: int
    edited: int
    declared: int
    unfinished: int
    tokens: int
    cost: float | None


def standings(results: Sequence[Result], prices: Plan | None) -> list[Standing]:
    by_agent = defaultdict(list)
    for result in results:
        by_agent[result.agent].append(result)
    board = [_standing(agent, own, prices) for agent, own in by_agent.items()]
    return sorted(board, key=lambda each: (each.score is None, -(each.score or 0), each.agent))


def standing_row(standing: Standing) -> dict[str, Any]:
    return asdict(standing)


def plan_row(result: Result) -> dict[str, Any]:
    row = {"agent": result.agent, "case": result.case.id, "group": result.case.group}
    about = {"sample": result.sample, "status": result.status, "file": result.path}
    score = result.score.model_dump(mode="json") if result.score else {"score": None}
    return row | about | {"edited": result.unedited is not None} | score


def csv_row(result: Result) -> dict[str, Any]:
    row = plan_row(result)
    names = ("agent", "case", "group", "sample", "status", "edited", "basis", "score", "band")
    parts = {name: row.get("parts", {}).get(name) for name in WEIGHTS}
    said = " ".join(found["message"] for found in row.get("findings", []))
    usage = result.summary.usage if result.summary else {}
    return (
        {name: row.get(name) for name in names}
        | parts
        | usage
        | {"file": result.path, "findings": said}
    )


def notes(board: Sequence[Standing], results: Sequence[Result]) -> Iterator[str]:
    for each in board:
        if each.edited:
            yield (
                f"{each.agent}: {counted(each.edited, 'plan')} edited since, so the score is not "
                f"the agent's own. Unedited, it is {each.unedited:.1f}."
            )
        if each.declared:
            yield (
                f"{each.agent}: {counted(each.declared, 'graph')} with no geometry, whose areas "
                "and adjacency are as declared, not measured."
            )
        if each.unfinished:
            yield (
                f"{each.agent}: {counted(each.unfinished, 'episode')} with no plan yet, and in no "
                "score. The same command with --generate goes on."
            )
    scored = [{r.case.id for r in results if r.score and r.agent == each.agent} for each in board]
    if len({frozenset(cases) for cases in scored if cases}) > 1:
        yield "The agents have plans for different cases, so their means are not comparable."


def _standing(agent: str, results: list[Result], prices: Plan | None) -> Standing:
    scored = [(result, result.score) for result in results if result.score]
    total = _mean(scored, lambda _, score: score.score / 100)
    score, edited = _points(total), sum(result.unedited is not None for result in results)
    usage = sum((Counter(r.summary.usage) for r in results if r.summary), Counter[str]())
    by_group = defaultdict(list)
    for result, each in scored:
        by_group[result.case.group].append((result, each))
    has_retries = any(r.summary and r.summary.max_retries > 1 for r in results)
    measured = [(result, each) for result, each in scored if each.basis == "measured"]
    livable = _mean(measured, lambda _, each: is_livable(each))
    return Standing(
        agent=agent,
        score=score,
        interval=_interval(total),
        band=None if score is None else band_of(score),
        parts={name: _part(scored, name) for name in WEIGHTS if scored},
        groups={
            group: _points(_mean(own, lambda _, each: each.score / 100)) or 0.0
            for group, own in by_group.items()
        },
        livable=livable.value if livable else None,
        first_attempt=_points(_mean(scored, _first_attempt)) if has_retries else None,
        unedited=_points(_mean(scored, lambda r, each: (r.unedited or each).score / 100))
        if edited
        else None,
        cases=total.tasks if total else 0,
        plans=len(scored),
        unusable=sum(result.status == "unusable" for result in results),
        edited=edited,
        declared=len(scored) - len(measured),
        unfinished=len(results) - len(scored),
        tokens=usage["input_tokens"] + usage["output_tokens"],
        cost=prices.cost(agent, usage) if prices else None,
    )


def _by_case(scored: Scored, value: Callable[[Result, PlanScore], float]) -> dict[str, list[float]]:
    values = defaultdict(list)
    for result, score in scored:
        values[result.case.id].append(value(result, score))
    return values


def _mean(scored: Scored, value: Callable[[Result, PlanScore], float]) -> Estimate | None:
    return mean_score(_by_case(scored, value))


def _part(scored: Scored, name: str) -> float:
    return fmean(map(fmean, _by_case(scored, lambda _, score: score.parts[name]).values()))


def _first_attempt(result: Result, score: PlanScore) -> float:
    history = result.summary.history if result.summary else []
    return (history[0].score if history else score.score) / 100


def _points(estimate: Estimate | None) -> float | None:
    return round(estimate.value * 100, 2) if estimate else None


def _interval(estimate: Estimate | None) -> tuple[float, float] | None:
    if not estimate or estimate.low is None or estimate.high is None:
        return None
    return round(estimate.low * 100, 2), round(estimate.high * 100, 2)
