"""The layout track's part of the Python API."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ...agents.agent import UserFunction
from ...base.errors import HousewrightError
from ...base.places import Place, given_path
from ...base.wording import listed
from ...taskpack.layout.case import LayoutCase
from ...taskpack.layout.catalog import chosen_cases, find_case, load_cases
from ...taskpack.layout.documents import load_plan, load_truth
from ...validation.layout.reading.plans import read_plan
from ...validation.layout.reading.truths import read_truth
from ...validation.layout.score import PlanScore
from ...validation.layout.scoring import score_survey
from ...validation.layout.survey import Survey
from ..batch.budget import Budget, checked_prices
from ..batch.entrants import at_known_addresses, entrant
from ..batch.runner import Batch, Pace, run_batch
from ..batch.tally import Tally
from ..run_folder import RUNS
from .report.figures import notes, plan_row, standing_row, standings
from .report.writing import prices_in, publish
from .results import Result, results_in
from .track import LayoutTrack, set_apart

MOST_ATTEMPTS = 100


@dataclass(frozen=True)
class LayoutRun:
    """Of the agents and cases that were named. The report has the whole folder."""

    folder: Path
    report: Path
    leaderboard: list[dict[str, Any]]
    plans: list[dict[str, Any]]
    notes: list[str]
    batch: Batch | None  # None without `generate`


def get_test_cases(cases: Place | None = None) -> list[LayoutCase]:
    """The 20 layout cases, or those in your own file or folder."""
    return load_cases(given_path(cases))


def layout_score(
    plan: Place | dict[str, Any],
    test: str | None = None,
    *,
    truth: Place | dict[str, Any] | None = None,
    cases: Place | None = None,
) -> PlanScore:
    """Scores a plan against a case or your own ground truth. Each is a file, or its data."""
    if (test is None) == (truth is None):
        raise HousewrightError("Give either a case (--test ID) or a ground truth (--truth FILE).")
    if isinstance(truth, str | PathLike):
        asked = load_truth(Path(truth).expanduser())
    else:
        asked = read_truth(truth) if test is None else find_case(get_test_cases(cases), test).truth
    is_file = isinstance(plan, str | PathLike)
    read = load_plan(Path(plan).expanduser()) if is_file else read_plan(plan)  # type: ignore[arg-type]
    return score_survey(Survey(read), asked)


def layout_run(
    agents: str | UserFunction | Sequence[str | UserFunction] = (),
    tests: str | Sequence[str] = (),
    *,
    generate: bool = False,
    output_dir: Place = RUNS / "layout",
    cases: Place | None = None,
    max_retries: int = 1,
    samples: int = 1,
    jobs: int | None = None,
    prices: Mapping[str, Sequence[float]] | None = None,
    token_budget: int | None = None,
    cost_budget: float | None = None,
    same_model: bool | None = None,
    progress: Callable[[Tally], object] | None = None,
) -> LayoutRun:
    """Scores the plans in the folder. With `generate`, first asks for those that it lacks."""
    folder, known = Path(output_dir).expanduser().absolute(), get_test_cases(cases)
    agents = [agents] if isinstance(agents, str) or callable(agents) else agents
    tests = [tests] if isinstance(tests, str) else tests
    found: list[Result] = []
    remarks: list[str] = []

    def report(folder: Path) -> Path:
        results = results_in(folder, known if cases else ())
        found.extend(results.plans)
        remarks.extend(f"Skipped, {name}: {why}" for name, why in results.skipped.items())
        return publish(folder, results)

    if generate:
        if not (isinstance(max_retries, int) and 1 <= max_retries <= MOST_ATTEMPTS):
            raise HousewrightError(f"--max-retries is {max_retries}. Give 1 to {MOST_ATTEMPTS}.")
        track = LayoutTrack(chosen_cases(known, tests), max_retries, report)
        given = [entrant(agent, track.name) for agent in agents or ["baseline"]]
        entrants = [set_apart(each, max_retries, folder) for each in given]
        names = {old.name: new.name for old, new in zip(given, entrants, strict=True)}
        priced = {names[name]: p for name, p in checked_prices(prices or {}, [*names]).items()}
        entrants, known_prices = at_known_addresses(folder, entrants, priced, same_model)
        names = {old.name: new.name for old, new in zip(given, entrants, strict=True)}
        pace = Pace(jobs, budget=Budget(token_budget, cost_budget), prices=known_prices)
        if kept := track.finished_in(folder, [*names.values()], samples):
            remarks.append(
                f"The folder held {kept:,} of these plans already, and nothing is asked "
                "twice. For new plans, raise --samples or choose another --output-dir."
            )
        batch = run_batch(folder, track, entrants, samples, pace, progress)
        page = batch.report
        shown = [r for r in found if r.agent in names.values() and r.case.id in track.tasks]
    else:
        batch, page = None, report(folder)
        shown = _selected(found, known, agents, tests)
    board = standings(shown, prices_in(folder))
    rows = list(map(standing_row, board)), list(map(plan_row, shown))
    return LayoutRun(folder, page, *rows, [*notes(board, shown), *remarks], batch)


def _selected(
    found: list[Result], known: list[LayoutCase], agents: Sequence[object], tests: Sequence[str]
) -> list[Result]:
    ids = {case.id for case in chosen_cases([*known, *(each.case for each in found)], tests)}
    names = {str(getattr(agent, "__qualname__", agent)).strip() for agent in agents}
    shown = [each for each in found if each.case.id in ids and (not names or each.agent in names)]
    if not shown:
        there = listed(dict.fromkeys(each.agent for each in found))
        raise HousewrightError(
            f"The folder has no plan of that agent for those cases; it has plans by {there}. "
            "Add --generate to ask for them."
        )
    return shown
