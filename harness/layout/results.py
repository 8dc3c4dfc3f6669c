"""Scores every plan in a folder afresh: those that agents gave, and those that a user put there."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...base.errors import HousewrightError, NewerFormat
from ...base.files import read_json
from ...base.wording import natural_order
from ...taskpack.layout.case import LayoutCase, read_case
from ...taskpack.layout.catalog import group_order, load_cases
from ...taskpack.layout.documents import load_plan
from ...validation.layout.reading.plans import read_plan
from ...validation.layout.score import PlanScore, unusable
from ...validation.layout.scoring import score_survey
from ...validation.layout.survey import Survey
from ..batch.folder import EPISODES, RECORD
from ..run_search import name_under, track_of
from .summary import CASE, PLAN, SUMMARY, Summary, summary_in

YOURS = "your plans"
NOT_PLANS = (RECORD, "report.json")


@dataclass(frozen=True)
class Result:
    agent: str  # for a user's plan, its folder
    case: LayoutCase
    sample: int
    path: str  # of the plan's file, from the top folder
    score: PlanScore | None  # None for an episode that has not ended
    survey: Survey | None = None
    summary: Summary | None = None  # None for a user's plan
    unedited: PlanScore | None = None  # that of the agent's own plan, if the file now differs

    @property
    def status(self) -> str:
        if self.score:
            return "scored" if self.survey else "unusable"
        return self.summary.status if self.summary else "interrupted"


@dataclass
class Results:
    plans: list[Result] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by path


def results_in(top: Path, own_cases: Sequence[LayoutCase] = ()) -> Results:
    """An episode is scored by its copy of its case, or by one in `own_cases` with its brief."""
    if any((top / name).exists() for name in (RECORD, SUMMARY)) and track_of(top) != "layout":
        raise HousewrightError(f"{top} holds another track's results. Choose another --output-dir.")
    found, own = Results(), {case.id.casefold(): case for case in own_cases}
    is_episode = (top / SUMMARY).exists()
    for folder in [top] if is_episode else _in_order(top.glob(f"{EPISODES}/*/*/*/")):
        try:
            found.plans.append(_episode(top, folder, own))
        except HousewrightError as error:
            found.skipped[name_under(top, folder)] = str(error)
    if not is_episode:
        used = [*load_cases(), *(result.case for result in found.plans)]
        _add_users_plans(top, {case.id.casefold(): case for case in used} | own, found)
    found.plans.sort(key=lambda r: (group_order(r.case.group), r.case.id, r.agent, r.sample))
    return found


def _episode(top: Path, folder: Path, own: dict[str, LayoutCase]) -> Result:
    summary = summary_in(folder)
    case = read_case(read_json(folder / CASE))
    if (mended := own.get(case.id.casefold())) and mended.prompt == case.prompt:
        case = mended
    sample = int(folder.name) if folder != top and folder.name.isdecimal() else 1
    path = name_under(top, folder / PLAN)
    result = Result(summary.agent, case, sample, path, summary.result, summary=summary)
    if summary.plan:
        survey = Survey(read_plan(summary.plan))
        result = replace(result, score=score_survey(survey, case.truth), survey=survey)
    if not (result.score and (folder / PLAN).exists()):
        return result
    if result.survey and _is_unchanged(folder / PLAN, result.survey):
        return result
    return replace(_scored(result, top), unedited=result.score)


def _is_unchanged(file: Path, survey: Survey) -> bool:
    try:
        return load_plan(file).to_json() == survey.plan.to_json()
    except HousewrightError:
        return False


def _scored(result: Result, top: Path) -> Result:
    try:
        survey = Survey(load_plan(top / result.path))
    except HousewrightError as error:
        why = type(error)(str(error).replace(str(top / result.path), result.path))
        if isinstance(why, NewerFormat):  # it may be a good plan, so it must not score 0
            raise why from None
        return replace(result, score=unusable(why), survey=None)
    return replace(result, score=score_survey(survey, result.case.truth), survey=survey)


def _add_users_plans(top: Path, cases: dict[str, LayoutCase], found: Results) -> None:
    """`CASE.json` or `CASE/plan.json`. Each folder of them stands for one agent."""
    samples: Counter[tuple[str, str]] = Counter()
    for file in _users_files(top):
        named = file.parent if file.name.lower() == PLAN and file.parent != top else file
        name = named.stem if named == file else named.name
        if case := cases.get(name.casefold()):
            agent = YOURS if named.parent == top else f"{name_under(top, named.parent)}/"
            samples[agent, case.id] += 1
            result = Result(agent, case, samples[agent, case.id], name_under(top, file), None)
            try:
                found.plans.append(_scored(result, top))
            except NewerFormat as error:
                found.skipped[result.path] = str(error)
        else:
            why = "It is not named after a case. Rename it, or give its case with --cases."
            found.skipped[name_under(top, file)] = why


def _users_files(top: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(top):
        folder = Path(place)
        if folder != top and {RECORD, SUMMARY}.intersection(names):  # another run
            folders.clear()
            continue
        folders[:] = sorted(n for n in folders if n[0] != "." and folder / n != top / EPISODES)
        yield from _in_order(
            folder / name
            for name in names
            if name.lower().endswith(".json") and name[0] != "." and name not in NOT_PLANS
        )


def _in_order(paths: Iterator[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: natural_order(str(path)))
