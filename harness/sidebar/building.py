"""Putting a house in the scene without an agent: a script, a submission, or the example."""

from dataclasses import replace
from pathlib import Path

from ...agents.agent import Reply
from ...agents.frame.code import BadReply, extract_script
from ...base.errors import HousewrightError
from ...builder.framing import frame_house
from ...builder.timbers import as_frame
from ...scene import current
from ...scene.preferences import preferences
from ...scene.properties import state
from ...taskpack.frame.starter import HOUSES
from ...validation.frame.frame import Frame
from ...validation.frame.recovery import recover_slopes
from ...validation.frame.verdict import Verdict
from ..blender.workshop import SceneWorkshop
from ..frame import feedback
from ..frame.sources import frame_of, read_submission_file
from .judging import validate_task
from .rules import chosen_rules
from .tasks import task_id

EXAMPLE_TASK, EXAMPLE_JOIST, EXAMPLE_DEPTH = "starter-carriage-house-3", "FloorJoist_08", 0.14


def workshop(task: str, carry_on: bool) -> SceneWorkshop:
    chosen = preferences()
    return SceneWorkshop(
        task,
        chosen.timeout,
        isolated=chosen.isolated,
        carry_on=carry_on,
        memory=chosen.memory,
        fast=chosen.fast_operators,
    )


def run_script(text: str, source: str, carry_on: bool) -> Verdict:
    try:  # it may be a whole reply from a chat window
        script = extract_script(Reply(text))
    except BadReply as error:
        state().feedback = str(error)
        raise HousewrightError(
            f"{source} holds no complete Python script. Copy or choose one."
        ) from None
    with workshop(task := task_id(), carry_on) as bench:
        build = bench.build(script)
        if build.failure:
            state().feedback = feedback.on_failed_build(build)
        frame = frame_of(build, source)
        bench.keep(build)
    state().shown_attempt = ""
    return validate_task(task, frame.warnings)


def import_submission(path: Path) -> Verdict:
    frame, rules = read_submission_file(path), chosen_rules()
    if not frame.oriented and rules.recovers_slopes:
        frame = recover_slopes(frame, rules.limits)
    return _show(frame)


def show_example() -> Verdict:
    """A sound house but for one joist that is a size too shallow. Scaling it mends it."""
    timbers = frame_house(HOUSES[EXAMPLE_TASK])
    n, joist = next((n, timber) for n, timber in enumerate(timbers) if timber.name == EXAMPLE_JOIST)
    timbers[n] = replace(joist, size=(joist.size[0], joist.size[1], EXAMPLE_DEPTH))
    state().task_id = EXAMPLE_TASK
    return _show(as_frame(timbers))


def _show(frame: Frame) -> Verdict:
    current.replace_with_boxes(frame, task := task_id())
    state().shown_attempt = ""
    return validate_task(task, frame.warnings)
