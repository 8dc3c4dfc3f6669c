"""Scores every plan in a folder afresh: those that agents gave, and those that a user put there."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...base.errors import HousewrightError, NewerFormat
from ...base.files import read_json
from ...base.wording import natural_order
from ...evaluation.folders import EPISODES, MANIFEST
from ...evaluation.record import SUMMARY
from ...evaluation.search import Found
from ...taskpack.layout.briefs import ID
from ...taskpack.layout.catalog import LayoutCase, find_case, group_order, load_cases, read_case
from ...taskpack.layout.documents import load_plan
from ...validation.layout.plan import PlanError
from ...validation.layout.reading.plans import read_plan
from ...validation.layout.score import PlanScore, unusable
from ...validation.layout.scoring import score_survey
from ...validation.layout.survey import Survey
from .environment import CASE, PLAN, LayoutRecord

YOURS = "your plans"


@dataclass(frozen=True)
class ScoredPlan:
    agent: str  # for a user's plan, its folder
    case: LayoutCase
    sample: int
    path: str  # of the plan's file, from the top folder
    score: PlanScore | None  # None for an episode that has not ended
    survey: Survey | None = None
    record: LayoutRecord | None = None  # None for a user's plan
    unedited: PlanScore | None = None  # that of the agent's own plan, if the file now differs

    @property
    def status(self) -> str:
        if self.score:
            return "scored" if self.survey else "unusable"
        return self.record.status if self.record else "interrupted"


def with_attempts(agent: str, attempts: int) -> str:
    said = f" ({attempts} attempts)"
    return agent + said * (attempts > 1 and said not in agent)


def plans_in(found: Found, homes: Iterable[Path], own: Sequence[LayoutCase]) -> list[ScoredPlan]:
    """Scores the episodes that were found, and the user's own plans in the folders `homes`.

    An episode is scored by its copy of its case, or by ours or one in `own` with its id and brief.
    """
    plans, mended = [], {case.id.casefold(): case for case in own}
    ours = {case.id: case for case in load_cases()}
    for folder in found.runs:
        try:
            plans.append(_episode(found, folder, ours | mended))
        except HousewrightError as error:
            found.skipped[found.name(folder)] = str(error)
    for home in homes:
        used = [*ours.values(), *(plan.case for plan in plans)]
        plans += _users_plans(found, home, {case.id.casefold(): case for case in used} | mended)
    return sorted(plans, key=lambda p: (group_order(p.case.group), p.case.id, p.agent, p.sample))


def _episode(found: Found, folder: Path, own: dict[str, LayoutCase]) -> ScoredPlan:
    record, case = LayoutRecord.read(folder), read_case(read_json(folder / CASE))
    if (mended := own.get(case.id.casefold())) and mended.prompt == case.prompt:
        case = mended
    sample = int(folder.name) if folder != found.top and folder.name.isdecimal() else 1
    agent, path = with_attempts(record.agent, record.max_retries), found.name(folder / PLAN)
    plan = ScoredPlan(agent, case, sample, path, record.result, record=record)
    given = record.plan and read_plan(record.plan)
    if given:
        try:
            survey = Survey(given, needs_doors=True)
            plan = replace(plan, score=score_survey(survey, case.truth), survey=survey)
        except PlanError as error:  # an earlier release took it
            plan = replace(plan, score=unusable(error))
    if not (plan.score and (folder / PLAN).exists()):
        return plan
    with suppress(HousewrightError):
        if given and load_plan(folder / PLAN).to_json() == given.to_json():
            return plan
    return replace(_scored(plan, found.top), unedited=plan.score)


def _scored(plan: ScoredPlan, top: Path) -> ScoredPlan:
    try:
        survey = Survey(load_plan(top / plan.path))
    except HousewrightError as error:
        why = type(error)(str(error).replace(str(top / plan.path), plan.path))
        if isinstance(why, NewerFormat):  # it may be a good plan, so it must not score 0
            raise why from None
        return replace(plan, score=unusable(why), survey=None)
    return replace(plan, score=score_survey(survey, plan.case.truth), survey=survey)


def _users_plans(found: Found, home: Path, cases: dict[str, LayoutCase]) -> Iterator[ScoredPlan]:
    """Scores each `CASE.json` or `CASE/plan.json`. Each folder of them stands for one agent."""
    samples: Counter[tuple[str, str]] = Counter()
    for file in _users_files(home):
        named = file.parent if file.name.lower() == PLAN and file.parent != home else file
        id = (named.stem if named == file else named.name).casefold()
        if not (case := cases.get(id) or (ID.fullmatch(id) and find_case([], id))):
            why = "It is not named after a case. Rename it, or give its case with --cases."
            found.skipped[found.name(file)] = why
            continue
        agent = YOURS if named.parent == found.top else f"{found.name(named.parent)}/"
        samples[agent, case.id] += 1
        plan = ScoredPlan(agent, case, samples[agent, case.id], found.name(file), None)
        try:
            yield _scored(plan, found.top)
        except NewerFormat as error:
            found.skipped[plan.path] = str(error)


def _users_files(home: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(home):
        folder = Path(place)
        if folder != home and {MANIFEST, SUMMARY}.intersection(names):  # another run
            folders.clear()
            continue
        folders[:] = sorted(n for n in folders if n[0] != "." and folder / n != home / EPISODES)
        for name in sorted(names, key=natural_order):
            is_ours = name in (MANIFEST, "report.json")
            if name.lower().endswith(".json") and name[0] != "." and not is_ours:
                yield folder / name
