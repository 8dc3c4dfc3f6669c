"""The layout track's part of the Python API."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ...agents.agent import UserFunction
from ...agents.loading import named_agents
from ...base.errors import HousewrightError
from ...base.places import Place, given_path
from ...base.processes import finish
from ...base.wording import listed
from ...evaluation.batch.backlog import Tally
from ...evaluation.batch.budget import Budget, checked_prices
from ...evaluation.batch.runner import Batch, BatchOptions, run_batch
from ...evaluation.episode import Episode
from ...evaluation.folders import MANIFEST, RUNS, new_folder
from ...evaluation.record import SUMMARY
from ...evaluation.report.writing import TrackReport, write_report
from ...evaluation.search import track_of
from ...evaluation.training import TrainingEnvironment
from ...sandbox.sandbox import Sandbox
from ...taskpack.layout.briefs import brief_ids
from ...taskpack.layout.catalog import LayoutCase, case_of, chosen_cases, find_case, load_cases
from ...taskpack.layout.documents import load_plan, load_truth
from ...validation.layout.reading.plans import read_plan
from ...validation.layout.reading.truths import read_truth
from ...validation.layout.score import PlanScore
from ...validation.layout.scoring import score_survey
from ...validation.layout.survey import Survey
from .agents import AGENTS
from .design import USUAL_ATTEMPTS, DesignEnvironment, HouseDesign, claimed, write_design
from .environment import LayoutEnvironment
from .framing import FramedPlan, frame_of_plan, require_writable, save_frame
from .report import LayoutSection, no_plans
from .track import LayoutTrack

MOST_ATTEMPTS = 100


@dataclass(frozen=True)
class LayoutRun:
    """The results of the agents and cases that were named. The report covers the whole folder."""

    folder: Path
    report: Path
    leaderboard: list[dict[str, Any]]
    plans: list[dict[str, Any]]
    notes: list[str]
    batch: Batch | None  # None without `generate`


def get_test_cases(
    cases: Place | None = None,
    *,
    split: str | None = None,
    difficulty: int | None = None,
    count: int | None = None,
    seed: int = 0,
) -> list[LayoutCase]:
    """The 20 layout cases, those in your own file or folder, or `count` generated ones."""
    ids = _generated_ids(cases, split, difficulty, count, seed)
    return [find_case([], id) for id in ids] or load_cases(given_path(cases))


def _generated_ids(
    cases: Place | None, split: str | None, difficulty: int | None, count: int | None, seed: int
) -> list[str]:
    """Of the generated cases, if any is asked for."""
    if (split, difficulty, count, seed) == (None, None, None, 0):
        return []
    if cases:
        raise HousewrightError("Give --cases, or a --split of generated briefs, but not both.")
    return brief_ids(split or "test", difficulty, count, seed)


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
    return score_survey(_surveyed(plan), asked)


def layout_frame(
    plan: Place | dict[str, Any], output: Place | None = None, *, blender: Place | None = None
) -> FramedPlan:
    """Frames a plan, and writes it as a script (.py), a scene (.blend) or a submission (.json)."""
    if file := given_path(output):
        require_writable(file)
    framed = frame_of_plan(_surveyed(plan))
    if file:
        save_frame(framed, file, given_path(blender))
    return framed


def design(
    brief: str,
    agent: str | UserFunction = "baseline",
    *,
    output_dir: Place | None = None,
    max_retries: int = USUAL_ATTEMPTS,
    blender: Place | None = None,
) -> HouseDesign:
    """Asks for a plan until one is livable and stands. Writes its page, script and scene."""
    case, (who,) = case_of(brief), named_agents(agent, AGENTS)
    environment, ask = DesignEnvironment(checked_attempts(max_retries)), who.load()()
    with Sandbox(None, program=given_path(blender)) as sandbox:
        finish(sandbox.checking())
        folder = (given_path(output_dir) or new_folder(case.id)).absolute()
        with claimed(folder, case, who.name):
            episode = Episode(LayoutTrack, environment, environment.reset(case), who.name, folder)
            episode.run(ask)
            return write_design(folder, case, environment, sandbox)


def _surveyed(plan: Place | dict[str, Any]) -> Survey:
    is_file = isinstance(plan, str | PathLike)
    return Survey(load_plan(Path(plan).expanduser()) if is_file else read_plan(plan))  # type: ignore[arg-type]


def layout_environment(
    *,
    max_retries: int = 1,
    cases: Place | None = None,
    split: str | None = None,
    difficulty: int | None = None,
    count: int | None = None,
    seed: int = 0,
) -> TrainingEnvironment:
    """Its `reset` takes a case, or a case's id. Its reward is the score over 100."""
    known = get_test_cases(cases)
    ids = _generated_ids(cases, split, difficulty, count, seed) or [case.id for case in known]

    def find(task: LayoutCase | str | None) -> LayoutCase:
        return task if isinstance(task, LayoutCase) else find_case(known, task or ids[0])

    environment = LayoutEnvironment(checked_attempts(max_retries))
    return TrainingEnvironment(environment, ids, find)


def checked_attempts(count: int) -> int:
    if not (isinstance(count, int) and 1 <= count <= MOST_ATTEMPTS):
        raise HousewrightError(f"--max-retries is {count}. Give 1 to {MOST_ATTEMPTS}.")
    return count


def layout_run(
    agents: str | UserFunction | Sequence[str | UserFunction] = (),
    tests: str | Sequence[str] = (),
    *,
    generate: bool = False,
    output_dir: Place = RUNS / "layout",
    cases: Place | None = None,
    split: str | None = None,
    difficulty: int | None = None,
    count: int | None = None,
    seed: int = 0,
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
    folder = Path(output_dir).expanduser().absolute()
    known = get_test_cases(cases, split=split, difficulty=difficulty, count=count, seed=seed)
    tests = [tests] if isinstance(tests, str) else tests
    section, batch, remarks = LayoutSection(known if cases else (), folder), None, []
    if generate:
        track = LayoutTrack(chosen_cases(known, tests), checked_attempts(max_retries))
        track.continue_in(folder)
        given = {each.name: each for each in named_agents(agents or "baseline", AGENTS)}
        named = {name: track.with_distinct_name(each, folder) for name, each in given.items()}
        priced = {named[name].name: p for name, p in checked_prices(prices or {}, [*given]).items()}
        budget = Budget(token_budget, cost_budget)
        options = BatchOptions(samples, jobs, None, None, budget, priced, same_model, progress)
        batch = run_batch(folder, track, list(named.values()), options, section)
        page, names, ids = batch.report, set(batch.agents), set(track.tasks)
        if batch.earlier:
            remarks.append(
                f"The folder held {batch.earlier:,} of these plans already, and nothing is asked "
                "twice. For new plans, raise --samples or choose another --output-dir."
            )
    else:
        page = _report(folder, section)
        agents = [agents] if isinstance(agents, str) or callable(agents) else agents
        names = {str(getattr(agent, "__qualname__", agent)).strip() for agent in agents}
        is_chosen = bool(_generated_ids(cases, split, difficulty, count, seed))
        found = [] if is_chosen else [row.own.case for row in section.listed]
        ids = {case.id for case in chosen_cases([*known, *found], tests)}
    shown = [r for r in section.listed if r.task in ids and (not names or r.own.agent in names)]
    if not shown and not generate:
        there = listed(dict.fromkeys(row.own.agent for row in section.listed))
        raise HousewrightError(
            f"The folder has no plan of that agent for those cases; it has plans by {there}. "
            "Add --generate to ask for them."
        )
    data = TrackReport(LayoutTrack.name, section, shown).data()
    remarks += [f"Skipped, {name}: {why}" for name, why in section.skipped.items()]
    notes = [*data["notes"], *remarks]
    return LayoutRun(folder, page, data["leaderboard"], data["episodes"], notes, batch)


def _report(folder: Path, section: LayoutSection) -> Path:
    if not folder.is_dir():
        raise no_plans(folder, {})
    has_results = any((folder / name).exists() for name in (MANIFEST, SUMMARY))
    if has_results and track_of(folder) != LayoutTrack.name:
        raise HousewrightError(
            f"{folder} holds another track's results. Choose another --output-dir."
        )
    return write_report(folder, {LayoutTrack.name: section})
