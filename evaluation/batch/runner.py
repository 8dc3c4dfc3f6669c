"""Starts or resumes a batch in a folder, and ends with its report."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ...agents.loading import NamedAgent
from ...agents.models.spec import without_address
from ...base.errors import HousewrightError
from ...base.wording import listed
from ..folders import locked, require_no_run
from ..report.formats import require_replaceable
from ..report.section import Section
from ..report.writing import write_report
from ..track import Track
from .backlog import Backlog, Tally, has_replies
from .budget import Budget, Prices, checked_prices
from .cluster import RayPool
from .manifest import Manifest
from .pool import LocalPool, Pool, Service
from .scheduler import Scheduler

USUAL_JOBS = 16
MOST = 10_000  # samples, jobs or workers; more is taken for a typing error
RESUME = "The same command resumes the batch."


@dataclass(frozen=True)
class BatchOptions:
    """What may change from one resume to the next, since it alters no result."""

    samples: int = 1
    jobs: int | None = None
    workers: int | None = None
    ray: str | None = None
    budget: Budget = field(default_factory=Budget)
    prices: Prices | None = None
    same_model: bool | None = None
    progress: Callable[[Tally], object] | None = None


@dataclass(frozen=True)
class Batch:
    folder: Path
    report: Path
    tally: Tally
    stopped: Literal["budget", "interrupted"] | None  # why episodes are unfinished
    agents: list[str]  # their names in the folder
    earlier: int  # episodes that were finished before this call


def run_batch(
    folder: Path,
    track: Track,
    agents: Sequence[NamedAgent],
    options: BatchOptions,
    section: Section | None = None,
) -> Batch:
    _require_valid_options([agent.name for agent in agents], options)
    prices = checked_prices(options.prices or {}, [agent.name for agent in agents])
    section, error, interrupted = section or track.section(), None, False
    require_no_run(folder)
    require_replaceable(folder)
    with locked(folder, "Another batch is running"):
        require_no_run(folder)  # one may have begun just before the lock was taken
        if (old := Manifest.find(folder)) and old.track != track.name:
            raise HousewrightError(
                f"{folder} holds a batch of the {old.track} track. Choose another --output-dir."
            )
        names = _names_in(folder, track, old, agents, options.same_model)
        wanted = Manifest(
            track=track.name,
            agents=list(names.values()),
            tasks=list(track.tasks),
            samples=options.samples,
            prices={names[name]: price for name, price in prices.items()},
            settings=_as_stored(track.settings),
            agent_identities={names[each.name]: _as_stored(each.identity) for each in agents},
            task_digests=track.tasks,
        )
        backlog = Backlog(folder, track, old, wanted, options.budget)
        paid = (names[agent.name] for agent in agents if agent.is_paid)
        options.budget.require_prices(paid, backlog.manifest.prices)
        waiting, earlier = backlog.waiting, backlog.tally.passed + backlog.tally.failed
        if not waiting.total() or (backlog.spending.spent and not backlog.begun):
            backlog.save()
        else:
            with _pool(track, options) as pool:
                loaded = {names[a.name]: a.load() for a in agents if waiting[names[a.name]]}
                if pool:
                    pool.check()
                backlog.save()
                jobs = options.jobs or max(USUAL_JOBS, 2 * pool.size if pool else 0)
                on_end = partial(section.prepare, folder)
                scheduler = Scheduler(backlog, loaded, pool, min(jobs, waiting.total()), on_end)
                scheduler.run(options.progress)
            error, interrupted = scheduler.error, scheduler.interrupted
        try:
            report = write_report(folder, {track.name: section})
        except HousewrightError as unwritten:
            error = error or unwritten
    if error:
        raise HousewrightError(f"{error} {RESUME}")
    tally = backlog.tally
    is_cut_short = backlog.spending.spent and tally.passed + tally.failed < tally.episodes
    stopped: Any = "interrupted" if interrupted else "budget" if is_cut_short else None
    return Batch(folder, report, tally, stopped, wanted.agents, earlier)


def _require_valid_options(names: Sequence[str], options: BatchOptions) -> None:
    if not names:
        raise HousewrightError("A batch needs an agent. Give one or more.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise HousewrightError(
            f"The agent {listed(twice)} is given twice. For repeats, use --samples."
        )
    require_valid_counts(options)


def require_valid_counts(options: BatchOptions) -> None:
    for name in ("samples", "jobs", "workers"):
        count = getattr(options, name)
        if count is not None and not (isinstance(count, int) and 1 <= count <= MOST):
            raise HousewrightError(f"The number of {name} is {count!r}. Give 1 to {MOST:,}.")


def _names_in(
    batch: Path,
    track: Track,
    old: Manifest | None,
    agents: Sequence[NamedAgent],
    same_model: bool | None,
) -> dict[str, str]:
    """Maps each agent to its name in the batch, which includes its model's address.

    A model that has moved keeps its old name if `same_model` is set, so it is not paid for again.
    """
    known, names = old.agents if old else [], {each.name: each.name for each in agents}
    absent = [name for name in known if name not in names and has_replies(track, batch, name)]
    for name in [each.name for each in agents if each.is_paid and each.name not in known]:
        was = next((was for was in absent if without_address(was) == without_address(name)), None)
        if was and same_model is None:
            raise HousewrightError(
                f"{batch} has replies of {was}, and {name} differs only by its address. Add "
                "--same-model to go on from them, or --no-same-model to ask this one afresh."
            )
        if was and same_model:
            names[name] = absent.pop(absent.index(was))
    return names


def _pool(track: Track, options: BatchOptions) -> AbstractContextManager[Pool | None]:
    return closing(new_pool(track.service, options)) if track.service else nullcontext()


def new_pool(service: Callable[[], Service], options: BatchOptions) -> Pool:
    if options.ray is None:
        return LocalPool(service, options.workers)
    return RayPool(service, options.ray, options.workers)


def _as_stored(data: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(dict(data)))
