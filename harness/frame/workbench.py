"""What the sidebar does, on the current scene. Needs Blender."""

from contextlib import ExitStack, closing
from pathlib import Path

from ...agents.agent import AgentError, Reply
from ...agents.frame.code import BadReply, extract_script
from ...base.errors import HousewrightError
from ...base.files import read_text
from ...base.limits import SCRIPT_SIZE
from ...scene import current, properties
from ...scene.properties import state
from ...taskpack.frame.catalog import Catalog
from ...taskpack.frame.task import Task
from ...validation.frame.frame import Frame
from ...validation.frame.rules import judge
from ...validation.frame.verdict import Verdict
from .. import online, run_folder
from ..agent_process import AgentProcess
from ..workshop import SceneWorkshop
from .episode import Episode, Settings
from .sources import frame_of, save_submission


def chosen_task() -> tuple[Catalog, Task]:
    catalog = Catalog(properties.chosen_pack())
    return catalog, catalog.task(state().task_id or None)


def validate(warnings: tuple[str, ...] = ()) -> Verdict:
    """Judges the members as they stand, and shows the verdict."""
    task_id = chosen_task()[1].id
    verdict = judge(_members(task_id), task_id=task_id)
    verdict.warnings = list(dict.fromkeys([*warnings, *verdict.warnings]))
    state().verdict, state().format_version = verdict.model_dump_json(), properties.FORMAT_VERSION
    return verdict


def run_script(path: Path, carry_on: bool) -> Verdict:
    try:  # it may be a whole reply, saved from a chat window
        script = extract_script(Reply(read_text(path, SCRIPT_SIZE)))
    except BadReply:
        raise HousewrightError(
            f"{path} holds no complete Python script. Choose another file."
        ) from None
    with _workshop(chosen_task()[1], carry_on) as workshop:
        build = workshop.build(script)
        frame = frame_of(build, path.name)
        workshop.keep(build)
    return validate(frame.warnings)


def export_members(path: Path) -> int:
    frame = _members(chosen_task()[1].id)
    save_submission(frame, path)
    return len(frame)


def select_finding(index: int) -> int:
    findings = Verdict.model_validate_json(state().verdict).findings if state().verdict else []
    if not 0 <= index < len(findings):
        raise HousewrightError(
            f"There is no finding {index}: the last verdict has {len(findings)}. Validate again."
        )
    return current.select(findings[index].members)


class AgentRun:
    """An episode that advances a step at a time, so that Blender stays responsive."""

    def __init__(self) -> None:
        settings, (catalog, task) = Settings(state().agent, state().attempts), chosen_task()
        online.require_access(settings.agent)
        with ExitStack() as stack:
            workshop = stack.enter_context(_workshop(task, carry_on=False))
            workshop.check()
            folder = run_folder.claim_new(task.id, properties.runs_folder())
            self._episode = Episode(task, catalog, workshop, folder, settings)
            self._agent = stack.enter_context(
                closing(AgentProcess(settings.agent, properties.blend_folder() or Path.cwd()))
            )
            self._steps = stack.enter_context(closing(self._episode.steps()))
            self._agent.ask(next(self._steps))
            self._resources = stack.pop_all()
        state().run_folder = str(folder)

    @property
    def status(self) -> str:
        summary = self._episode.summary
        return f"Attempt {summary.attempts_made} of {summary.max_retries}"

    def advance(self) -> bool:
        """Builds and judges the reply, if it has come. Returns whether the episode is over."""
        attempt = self._episode.summary.history[-1]
        try:
            try:
                if (reply := self._agent.reply()) is None:
                    return False
            except AgentError as error:
                question = self._steps.throw(error)
            else:
                question = self._steps.send(reply)
            self._agent.ask(question)
            over = False
        except StopIteration:
            over = True
        state().error = f"Attempt {attempt.attempt}: {attempt.error}" if attempt.error else ""
        if attempt.tests and (verdict := self._episode.summary.final_results):
            # Judged again, since a member is renamed if one of the user's objects has its name.
            validate(tuple(verdict.warnings))
        return over

    def close(self) -> None:
        self._resources.close()


def _workshop(task: Task, carry_on: bool) -> SceneWorkshop:
    return SceneWorkshop(task.id, state().timeout, isolated=state().isolated, carry_on=carry_on)


def _members(task_id: str) -> Frame:
    frame = current.scene_frame(task_id)
    if not len(frame):
        raise HousewrightError(
            f"The scene has no members for {task_id}. Run an agent or a script first."
        )
    return frame
