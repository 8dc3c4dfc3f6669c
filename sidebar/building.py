"""Putting a house in the scene without an agent: a script, a submission, or the example."""

from dataclasses import replace
from pathlib import Path

from ..agents.agent import Reply
from ..base.errors import HousewrightError
from ..base.processes import POLL, Steps, finish
from ..builder.framing import frame_house
from ..builder.timbers import as_frame
from ..scene import current
from ..scene.preferences import preferences
from ..scene.properties import state
from ..scene.sandbox import SceneSandbox
from ..taskpack.frame.generated import HOUSES
from ..tracks.frame import feedback
from ..tracks.frame.scripts import BadReply, extract_script
from ..tracks.frame.sources import frame_of, read_submission_file
from ..validation.frame.frame import Frame
from ..validation.frame.recovery import recover_slopes
from ..validation.frame.verdict import Verdict
from .judging import show_house, validate_task
from .tasks import chosen_rules, task_id

EXAMPLE_TASK, EXAMPLE_JOIST, EXAMPLE_DEPTH = "starter-carriage-house-3", "FloorJoist_08", 0.14


class PastedRun:
    """Builds a script pasted from a chat window as an agent's, while Blender stays responsive."""

    status, thinking = "Building", True

    def __init__(self, text: str, carry_on: bool) -> None:
        self._steps, self.over = _building(text, "The clipboard", None, carry_on), False

    def ask(self) -> None:
        """Does nothing, since the reply is already there."""

    def advance(self) -> bool:
        self.over = next(self._steps, True) is True
        return self.over

    def close(self) -> None:
        self._steps.close()


def scene_sandbox(task: str, carry_on: bool, for_agent: bool = True) -> SceneSandbox:
    """Makes a sandbox from the preferences. An agent's never blocks, since a timer advances it."""
    chosen = preferences()
    return SceneSandbox(
        task,
        chosen.timeout,
        isolated=not chosen.agents_here if for_agent else chosen.isolated,
        carry_on=carry_on,
        memory=chosen.memory,
        fast=chosen.fast_operators,
        wait=0 if for_agent else POLL,
    )


def run_script(text: str, source: str, file: Path, carry_on: bool) -> Verdict:
    return finish(_building(text, source, str(file.resolve()), carry_on))


def _building(text: str, source: str, file: str | None, carry_on: bool) -> Steps[Verdict]:
    try:  # it may be a whole reply from a chat window
        script = extract_script(Reply(text))
    except BadReply as error:
        state().feedback = str(error)
        raise HousewrightError(
            f"{source} holds no complete Python script. Copy or choose one."
        ) from None
    with scene_sandbox(task := task_id(), carry_on, for_agent=not file) as sandbox:
        build = yield from sandbox.building(script, file)
        if build.failure:
            state().feedback = feedback.on_failed_build(build)
        frame = frame_of(build, source)
        sandbox.keep(build)
    state().shown_attempt = ""
    verdict = validate_task(task, frame.warnings)
    if not carry_on:
        show_house()
    return verdict


def import_submission(path: Path) -> Verdict:
    frame, rules = read_submission_file(path), chosen_rules()
    if not frame.oriented and rules.recovers_slopes:
        frame = recover_slopes(frame, rules.limits)
    return show_frame(frame)


def show_example() -> Verdict:
    """A sound house but for one joist that is a size too shallow. Apply Fix mends it."""
    timbers = frame_house(HOUSES[EXAMPLE_TASK])
    n, joist = next((n, timber) for n, timber in enumerate(timbers) if timber.name == EXAMPLE_JOIST)
    timbers[n] = replace(joist, size=(joist.size[0], joist.size[1], EXAMPLE_DEPTH))
    state().task_id = EXAMPLE_TASK
    return show_frame(as_frame(timbers))


def show_frame(frame: Frame) -> Verdict:
    current.replace_with_boxes(frame, task := task_id())
    state().shown_attempt = ""
    return validate_task(task, frame.warnings)
