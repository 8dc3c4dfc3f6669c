"""Judging what is in the scene, and finding a verdict's members again."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ..base.errors import HousewrightError, RulesError
from ..base.formats import require_readable
from ..scene import current, view
from ..scene.export import objects_of
from ..scene.preferences import preferences, preferred_path
from ..scene.properties import FORMAT_VERSION, state
from ..scene.units import is_imperial
from ..taskpack.frame.task import Reference, Task
from ..tracks.frame import feedback
from ..tracks.frame.review import Submitted
from ..tracks.frame.sources import save_cut_list, save_submission
from ..validation.frame.frame import Frame
from ..validation.frame.geometry.index import near_pairs
from ..validation.frame.inspection import Inspection
from ..validation.frame.judging import analyse
from ..validation.frame.rule_sets import RULE_SETS
from ..validation.frame.verdict import Verdict
from .tasks import (
    chosen_judge,
    chosen_rules,
    reference_to_judge,
    rules_in_words,
    task_id,
    task_to_judge,
)

SAME_PLACE = 1e-3  # m


class Judged(BaseModel):
    """What the scene's verdict is about. Stored with it."""

    task_id: str | None = None
    collection: str | None = None
    objects: list[str] | None = None
    is_own: bool = False  # the user's own objects, with no task
    fingerprint: str = ""
    picked: list[str] = []  # what a click on a finding selected, which is not the user's choice
    # Where the members in its findings were, to know them again once they are renamed.
    centres: dict[str, tuple[float, float, float]] = {}

    def frame(self) -> Frame:
        if self.task_id:
            return current.scene_frame(self.task_id)
        if self.is_own:
            return current.scene_frame(current.NO_COLLECTION)
        return current.frame_of(self.objects, self.collection)


@dataclass(eq=False)
class Snapshot:
    """The judged members as they stand now."""

    frame: Frame
    task_id: str | None
    fingerprint: str
    stale: bool = False
    inspection: Inspection | None = None  # until it has been worked out
    error: str = ""  # why it cannot be

    @cached_property
    def task(self) -> Task | None:
        return task_to_judge(self.task_id) if self.task_id else None

    @cached_property
    def reference(self) -> Reference | None:
        return reference_to_judge(self.task) if self.task else None

    def submitted(self) -> Submitted:
        judging = rules_in_words(), preferred_path("validator"), preferences().timeout
        return Submitted(self.frame, self.task, self.reference, *judging)


_latest: list[Snapshot] = []  # one at most, so that nothing is worked out twice


def validate(judged: Judged | None = None, warnings: tuple[str, ...] = ()) -> Verdict:
    judged = judged or _chosen()
    now = Snapshot(frame := _members(judged), judged.task_id, _fingerprint(frame))
    try:
        with chosen_judge() as judge:
            structure = analyse(frame, judge.rules, now.task.constraints if now.task else None)
            verdict = judge.verdict(frame, now.task, structure, now.reference)
    except RulesError:
        state().verdict = ""  # an earlier pass must not stand for this one
        raise
    if judge.rules.loads and not judge.rules.external:  # it has been solved
        now.inspection = Inspection(structure)
    verdict.warnings = list(dict.fromkeys([*warnings, *verdict.warnings]))
    store(judged, now, verdict.model_dump_json())
    return verdict


def store(judged: Judged, now: Snapshot, verdict: str) -> None:
    findings, centres = json.loads(verdict)["findings"], now.frame.boxes.centres.round(4)
    blamed = {name for finding in findings for name in finding["members"]}
    judged.centres = {
        name: tuple(centres[i].tolist()) for i, name in enumerate(now.frame.names) if name in blamed
    }
    judged.fingerprint, now.stale, _latest[:] = now.fingerprint, False, [now]
    shown = state()
    shown.verdict, shown.judged = verdict, judged.model_dump_json()
    shown.format_version, shown.feedback = FORMAT_VERSION, ""
    shown.finding = min(max(shown.finding, 0), len(findings) - 1)


def last_judged() -> Judged:
    return Judged.model_validate_json(state().judged)


def validate_task(task: str, warnings: tuple[str, ...] = ()) -> Verdict:
    """For a house that has just been put in the scene, or saved from it."""
    state().scope, state().sag = "TASK", 0
    verdict = validate(Judged(task_id=task), warnings)
    state().loaded = shape_digest(_latest[0].frame)
    return verdict


def snapshot() -> Snapshot | None:
    """Reads the judged members again."""
    if not state().verdict or state().format_version > FORMAT_VERSION:
        return None
    judged = last_judged()
    fingerprint = _fingerprint(frame := judged.frame())
    if [(each.fingerprint, each.task_id) for each in _latest] != [(fingerprint, judged.task_id)]:
        _latest[:] = [Snapshot(frame, judged.task_id, fingerprint)]
    _latest[0].stale = fingerprint != judged.fingerprint
    return _latest[0]


def fresh_snapshot() -> Snapshot:
    last_verdict()
    if not (now := snapshot()) or now.stale:
        raise HousewrightError("The members or the rules have changed. Press Validate first.")
    return now


def last_verdict() -> Verdict:
    if not state().verdict:
        raise HousewrightError(
            "There are no results yet. Run an agent or a script, or press Validate."
        )
    require_readable({"format_version": state().format_version}, FORMAT_VERSION, "scene's verdict")
    return Verdict.model_validate_json(state().verdict)


def select_finding(index: int) -> int:
    findings = last_verdict().findings
    if not 0 <= index < len(findings):
        raise HousewrightError(
            f"There is no finding {index}: the last verdict has {len(findings)}."
        )
    state().finding = index
    judged = last_judged()
    if not all(objects_of(names := findings[index].members)):
        names = names_now(names, judged, judged.frame())
    count = current.select(names)
    if judged.objects is not None:
        judged.picked = current.selected_names()
        state().judged = judged.model_dump_json()
    return count


def show_house() -> None:
    if _latest and state().verdict and len(_latest[0].frame):
        view.show_house(_latest[0].frame.boxes)


def show_finding() -> None:
    """From outside the house, since what fails is drawn through whatever hides it."""
    frame = _latest[0].frame if _latest else last_judged().frame()
    names = last_verdict().findings[state().finding].members
    if len(part := frame.boxes[np.isin(frame.names, names)]):
        view.show_part(part, frame.boxes)


def neighbours(reach: float) -> list[str]:
    """The chosen finding's members, and those so near that they could meet them."""
    last = last_verdict().findings[state().finding]
    frame = last_judged().frame()
    own = frame.boxes[np.isin(frame.names, last.members)]
    return [frame.names[n] for n in np.unique(near_pairs(own, frame.boxes, reach)[1])]


def step_finding(step: int) -> int:
    count = max(len(last_verdict().findings), 1)
    start = state().finding if state().finding >= 0 else (-1 if step > 0 else 0)
    return select_finding((start + step) % count)


def names_now(names: list[str], judged: Judged, frame: Frame) -> list[str]:
    """Returns members' present names. Deleted ones are dropped, renamed ones found by place."""
    present = set(frame.names)
    found = [name for name in names if name in present]
    for name in (name for name in names if name not in present and name in judged.centres):
        here = (
            np.abs(frame.boxes.centres - judged.centres[name]).max(axis=1, initial=0) < SAME_PLACE
        )
        found += [frame.names[i] for i in np.flatnonzero(here)[:1]]
    return found


def feedback_text() -> str:
    """Returns feedback for a chat window, and turns Keep Members on, as the feedback promises."""
    text = state().feedback
    if not text:
        text = feedback.on_verdict(verdict := last_verdict(), chosen_rules().passes(verdict))
    state().keep = bool(state().verdict)
    return str(text)


def export_members(path: Path) -> int:
    frame = _members(_chosen())
    save_submission(frame, path)
    return len(frame)


def export_cut_list(path: Path) -> int:
    save_cut_list(frame := _members(_chosen()), path, is_imperial())
    return len(frame)


def house_centre(frame: Frame) -> tuple[float, float]:
    """Returns the centre of the lowest metre, which eaves do not skew; the origin with no house."""
    if not len(frame):
        return 0.0, 0.0
    corners = frame.boxes.corners().reshape(-1, 3)
    base = corners[corners[:, 2] < corners[:, 2].min() + 1]
    x, y, _ = (base.min(axis=0) + base.max(axis=0)) / 2
    return float(x), float(y)


def task_centre() -> tuple[float, float]:
    return house_centre(current.scene_frame(task_id(), or_own=False))


def _chosen() -> Judged:
    if state().scope == "SELECTION":
        last, selected = state().judged and last_judged(), current.selected_names()
        is_ours = last and last.picked and sorted(last.picked) == sorted(selected)
        return last if is_ours else Judged(objects=selected)
    if state().scope == "TASK":
        is_chosen = state().task_id or current.has_house(task_id())
        return Judged(task_id=task_id()) if is_chosen else Judged(is_own=True)
    if not state().collection:
        raise HousewrightError("Choose the collection to validate.")
    return Judged(collection=state().collection.name)


def _members(judged: Judged) -> Frame:
    if not len(frame := judged.frame()):
        cure = (
            "Run an agent or a script first."
            if state().scope == "TASK"
            else "Choose some that are meshes."
        )
        raise HousewrightError(f"There are no members to judge. {cure}")
    return frame


def shape_digest(frame: Frame) -> str:
    """It changes with any edit to the members, and not with the rules."""
    return hashlib.sha256(repr(frame.names).encode() + _places(frame)).hexdigest()


def _places(frame: Frame) -> bytes:
    places = np.sort(frame.boxes.corners(), axis=1).round(4) + 0.0
    return b"".join(each.round(4).tobytes() for each in (places, *frame.notches.values()))


def _fingerprint(frame: Frame) -> str:
    versions = [rules.version for rules in RULE_SETS.values()]
    return hashlib.sha256(
        repr((state().rules, versions, state().species, state().snow, frame.names)).encode()
        + _places(frame)
    ).hexdigest()
