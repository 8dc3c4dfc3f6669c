"""Starts or resumes a batch in a folder, and ends with its report."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from ...base.errors import HousewrightError
from ...base.wording import listed
from .budget import Budget, Prices, checked_prices
from .cluster import RayPool
from .flight import Flight
from .folder import claimed
from .pool import LocalPool, NoPool, Pool
from .record import Record
from .survey import Survey
from .tally import Tally
from .track import Entrant, Track

USUAL_JOBS = 16
MOST = 10_000  # samples, jobs or workers: more is a slip of the finger
RESUME = "The same command resumes the batch."


@dataclass(frozen=True)
class Pace:
    """What may change from one resume to the next, since it alters no result."""

    jobs: int | None = None
    workers: int | None = None
    ray: str | None = None
    budget: Budget = field(default_factory=Budget)
    prices: Prices = field(default_factory=dict)


@dataclass(frozen=True)
class Batch:
    folder: Path
    report: Path
    tally: Tally
    stopped: Literal["budget", "interrupted"] | None = None  # why episodes are unfinished


def run_batch(
    folder: Path,
    track: Track,
    entrants: Sequence[Entrant],
    samples: int,
    pace: Pace,
    progress: Callable[[Tally], object] | None = None,
) -> Batch:
    names = [entrant.name for entrant in entrants]
    _require_sense(names, samples, pace)
    wanted = Record.of(track, entrants, samples, checked_prices(pace.prices, names))
    with claimed(folder):
        survey = Survey(folder, track, wanted, pace.budget)
        paid = (entrant.name for entrant in entrants if entrant.is_paid)
        pace.budget.require_prices(paid, survey.record.prices)
        tally, error, interrupted = survey.tally, None, False

        def priced(tally: Tally) -> Tally:
            cost = survey.spending.cost if survey.record.prices else None
            return replace(tally, tokens=survey.spending.tokens, cost=cost)

        if not survey.waiting.total() or (survey.spending.spent and not survey.begun):
            survey.save()
        else:
            with closing(_open_pool(track, pace)) as pool:
                agents = {each.name: each.load() for each in entrants if survey.waiting[each.name]}
                pool.check()
                survey.save()
                flight = Flight(folder, track, agents, pool, survey.spending, tally, survey.begun)
                jobs = min(pace.jobs or max(USUAL_JOBS, 2 * pool.size), survey.waiting.total())
                flight.fly(survey.to_run(), jobs, lambda now: progress and progress(priced(now)))
            tally, error, interrupted = flight.tally, flight.error, flight.interrupted
        try:
            report = track.report(folder)
        except HousewrightError as unwritten:
            error = error or unwritten
    if error:
        raise HousewrightError(f"{error} {RESUME}")
    if interrupted:
        return Batch(folder, report, priced(tally), "interrupted")
    is_cut_short = survey.spending.spent and tally.passed + tally.failed < tally.episodes
    return Batch(folder, report, priced(tally), "budget" if is_cut_short else None)


def _require_sense(names: Sequence[str], samples: int, pace: Pace) -> None:
    if not names:
        raise HousewrightError("A batch needs an agent. Give one or more.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise HousewrightError(
            f"The agent {listed(twice)} is given twice. For repeats, use --samples."
        )
    for name, count in (("samples", samples), ("jobs", pace.jobs), ("workers", pace.workers)):
        if count is not None and not (isinstance(count, int) and 1 <= count <= MOST):
            raise HousewrightError(f"The number of {name} is {count!r}. Give 1 to {MOST:,}.")


def _open_pool(track: Track, pace: Pace) -> Pool:
    if track.make_bench is None:
        return NoPool()
    if pace.ray is None:
        return LocalPool(track.make_bench, pace.workers)
    return RayPool(track.make_bench, pace.ray, pace.workers)
