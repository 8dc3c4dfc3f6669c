"""Judging what is in the scene, and finding a verdict's members again."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ..base.errors import HousewrightError, RulesError
from ..base.formats import require_readable
from ..scene import current
from ..scene.export import objects_of
from ..scene.properties import FORMAT_VERSION, state
from ..taskpack.frame.task import Task
from ..tracks.frame import feedback
from ..tracks.frame.sources import save_submission
from ..validation.frame.frame import Frame
from ..validation.frame.judging import analyse
from ..validation.frame.rule_sets import RULE_SETS
from ..validation.frame.structure import Structure
from ..validation.frame.verdict import Verdict
from .tasks import chosen_judge, chosen_rules, reference_to_judge, task_id, task_to_judge

SAME_PLACE = 1e-3  # m


class Judged(BaseModel):
    """What the scene's verdict is about. Stored with it."""

    task_id: str | None = None
    collection: str | None = None
    objects: list[str] | None = None
    fingerprint: str = ""
    # Where the members in its findings were, to know them again once they are renamed.
    centres: dict[str, tuple[float, float, float]] = {}

    def frame(self) -> Frame:
        if self.task_id:
            return current.scene_frame(self.task_id)
        return current.frame_of(self.objects, self.collection)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The judged members as they stand now."""

    frame: Frame
    stale: bool
    task_id: str | None

    @cached_property
    def task(self) -> Task | None:
        return task_to_judge(self.task_id) if self.task_id else None

    @cached_property
    def structure(self) -> Structure:
        return analyse(self.frame, chosen_rules(), self.task.constraints if self.task else None)


# Keyed by the scene's `judged`, so that the watcher does not analyse a fresh verdict again.
_last_judged: dict[str, Snapshot] = {}


def validate(judged: Judged | None = None, warnings: tuple[str, ...] = ()) -> Verdict:
    judged = judged or _chosen()
    judged.fingerprint = _fingerprint(frame := _members(judged))
    try:
        return _judge(judged, Snapshot(frame, False, judged.task_id), warnings)
    except RulesError:
        state().verdict = ""  # an earlier pass must not stand for this one
        raise


def validate_task(task: str, warnings: tuple[str, ...] = ()) -> Verdict:
    state().scope = "TASK"
    return validate(Judged(task_id=task), warnings)


def snapshot() -> Snapshot | None:
    """Reads the judged members again. With live validation on, it also renews a stale verdict."""
    if not state().verdict or state().format_version > FORMAT_VERSION:
        return None
    judged = Judged.model_validate_json(state().judged)
    frame = judged.frame()
    stale = (fingerprint := _fingerprint(frame)) != judged.fingerprint
    if not stale and (known := _last_judged.get(state().judged)):
        return known
    now = Snapshot(frame, stale and not (state().live and len(frame)), judged.task_id)
    if stale and not now.stale:
        judged.fingerprint = fingerprint
        _judge(judged, now, ())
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
    if not all(objects_of(names := findings[index].members)):
        judged = Judged.model_validate_json(state().judged)
        names = names_now(names, judged, judged.frame())
    return current.select(names)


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
        return Judged(objects=current.selected_names())
    if state().scope == "TASK":
        return Judged(task_id=task_id())
    if not state().collection:
        raise HousewrightError("Choose the collection to validate.")
    return Judged(collection=state().collection.name)


def _members(judged: Judged) -> Frame:
    if not len(frame := judged.frame()):
        cure = (
            "Run an agent or a script first." if judged.task_id else "Choose some that are meshes."
        )
        raise HousewrightError(f"There are no members to judge. {cure}")
    return frame


def _judge(judged: Judged, now: Snapshot, warnings: tuple[str, ...]) -> Verdict:
    frame = now.frame
    with chosen_judge() as judge:
        analysed = None if judge.rules.external else now.structure
        reference = reference_to_judge(now.task) if now.task else None
        verdict = judge.verdict(frame, now.task, analysed, reference)
    verdict.warnings = list(dict.fromkeys([*warnings, *verdict.warnings]))
    blamed = verdict.failing_members
    centres = frame.boxes.centres.round(4)
    judged.centres = {
        name: tuple(centres[i].tolist()) for i, name in enumerate(frame.names) if name in blamed
    }
    shown = state()
    shown.verdict, shown.judged = verdict.model_dump_json(), judged.model_dump_json()
    _last_judged.clear()
    _last_judged[shown.judged] = now
    shown.format_version, shown.feedback = FORMAT_VERSION, ""
    shown.finding = min(max(shown.finding, 0), len(verdict.findings) - 1)
    return verdict


def _fingerprint(frame: Frame) -> str:
    places = np.sort(frame.boxes.corners(), axis=1).round(4) + 0.0
    versions = [rules.version for rules in RULE_SETS.values()]
    return hashlib.sha256(
        repr((state().rules, versions, state().species, state().snow, frame.names)).encode()
        + b"".join(each.round(4).tobytes() for each in (places, *frame.notches.values()))
    ).hexdigest()
