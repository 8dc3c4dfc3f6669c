"""What the layout track's operators do."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.errors import HousewrightError
from ..base.files import require_ours, write_file
from ..base.formats import require_readable
from ..evaluation.episode import Episode
from ..scene import current
from ..scene.layout import building, objects
from ..scene.layout.export import room_data
from ..scene.layout.properties import FORMAT_VERSION, chosen_case, layout_state
from ..scene.properties import PLAN_TASK, state
from ..taskpack.layout.catalog import LayoutCase, case_of
from ..taskpack.layout.documents import load_plan
from ..tracks.layout.design import USUAL_ATTEMPTS, DesignEnvironment, write_design
from ..tracks.layout.environment import LayoutEnvironment
from ..tracks.layout.framing import frame_of_plan
from ..tracks.layout.track import LayoutTrack
from ..validation.frame.verdict import Verdict
from ..validation.layout.plan import Plan
from ..validation.layout.reading.plans import read_plan
from ..validation.layout.score import PlanScore
from ..validation.layout.scoring import score_survey
from ..validation.layout.survey import Survey
from .building import show_frame
from .judging import show_house
from .running import AgentRun


def start() -> AgentRun:
    case, environment = chosen_case(), LayoutEnvironment(layout_state().attempts)

    def show(episode: Episode) -> None:
        if not (plan := environment.record.plan):
            why = environment.record.history[-1].findings[0].message
            raise HousewrightError(f"The reply scores 0. {why} The reply is in {episode.folder}.")
        layout_state().case = case.id
        _show(read_plan(plan), case, episode.folder, needs_doors=True)

    return AgentRun(LayoutTrack, environment, case, show)


def start_design() -> AgentRun:
    case, attempts = case_of(layout_state().brief), max(layout_state().attempts, USUAL_ATTEMPTS)
    environment = DesignEnvironment(attempts)

    def show(episode: Episode) -> None:
        design = write_design(episode.folder, case, environment, None)
        if plan := environment.record.plan:
            layout_state().case = case.id
            _show(read_plan(plan), case, design.page, needs_doors=True)
        if not environment.framed:
            why = design.score.findings[-1].message
            raise HousewrightError(f"No plan could be built. {why} See {design.page}.")
        frame()

    return AgentRun(LayoutTrack, environment, case, show)


def frame() -> Verdict:
    """Builds the frame over the plan's lowest level, and turns to the frame track's panels."""
    built = frame_of_plan(survey := Survey(_plan_in_scene())).frame
    lowest = min(survey.rooms.values(), key=lambda room: room.level)
    shift = (*objects.rooms()[lowest.id].get(objects.SHIFT, (0, 0)), 0)
    boxes = replace(built.boxes, centres=built.boxes.centres + shift)
    state().task_id, state().track = PLAN_TASK, "frame"
    verdict = show_frame(replace(built, boxes=boxes))
    show_house()
    return verdict


def load(file: Path) -> PlanScore:
    return _show(load_plan(file), chosen_case(), file)


def show_reference() -> PlanScore:
    if not (case := chosen_case()).reference:
        raise HousewrightError(f'{case.id} has no "reference" plan. Generate or load one.')
    return _show(read_plan(case.reference), case, "The case's reference plan")


def score_again() -> PlanScore:
    case, survey = chosen_case(), Survey(_plan_in_scene())
    return _store(survey, case)


def save(file: Path) -> Path:
    require_ours(file, r'\{\s*"format_version": \d+,\s*"(units|nodes)"', "name another file")
    write_file(file, _plan_in_scene().to_text())
    return file


def select_finding(index: int) -> int:
    """Selects the rooms that a finding names, and returns how many there are."""
    findings = json.loads(_readable_state().score or "{}").get("findings", [])
    if not 0 <= index < len(findings):
        raise HousewrightError(f"There is no finding {index}. The score has {len(findings)}.")
    layout_state().finding, rooms = index, objects.rooms()
    return current.select([rooms[id].name for id in findings[index]["rooms"] if id in rooms])


def _show(plan: Plan, case: LayoutCase, source: object, needs_doors: bool = False) -> PlanScore:
    survey, stored = Survey(plan, needs_doors), layout_state()
    building.replace_rooms(survey)
    stored.format_version, stored.source = FORMAT_VERSION, str(source)
    stored.plan = json.dumps({"plan": plan.to_json(), "near": [door.near for door in plan.doors]})
    building.look_at_plan()
    return _store(survey, case)


def _store(survey: Survey, case: LayoutCase) -> PlanScore:
    score, stored = score_survey(survey, case.truth), layout_state()
    if not survey.plan.is_graph:
        building.redraw_trim(survey)
    stored.score, stored.scored, stored.finding = score.model_dump_json(), objects.digest(), -1
    return score


def _readable_state() -> Any:
    stored = layout_state()
    require_readable({"format_version": stored.format_version}, FORMAT_VERSION, "scene's plan")
    return stored


def _plan_in_scene() -> Plan:
    """The rooms as they stand now, and the doors of those that are left."""
    stored = _readable_state()
    if not stored.plan:
        raise HousewrightError("There is no plan in this scene. Generate or load one.")
    kept = json.loads(stored.plan)
    given = read_plan(kept["plan"])
    if given.is_graph:
        return given
    now = read_plan({"units": "m", "rooms": room_data()})
    ids = {None, *(room.id for room in now.rooms)}
    doors = tuple(
        replace(door, near=near and tuple(near))
        for door, near in zip(given.doors, kept["near"], strict=False)
        if {door.room, door.to} <= ids
    )
    return replace(now, doors=doors, strays=given.strays)
