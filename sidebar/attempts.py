"""The attempts of the scene's run folder."""

from pathlib import Path

from ..base.errors import HousewrightError
from ..base.files import read_text
from ..base.limits import SCRIPT_SIZE
from ..base.wording import counted, natural_order
from ..evaluation.folders import new_folder
from ..evaluation.record import OUTCOMES
from ..evaluation.search import Found
from ..scene import current, references
from ..scene.preferences import runs_folder
from ..scene.properties import state
from ..tracks.frame.report import FrameSection
from ..tracks.frame.sources import read_submission_file
from ..tracks.frame.stored import StoredAttempt, frames_under, read_run, save_by_hand
from ..tracks.frame.summary import Summary
from ..validation.frame.frame import Frame
from .building import import_submission
from .judging import shape_digest, show_house, validate_task
from .tasks import task_id


def list_attempts(folder: Path) -> list[StoredAttempt]:
    attempts = read_run(folder)[1]
    state().run_folder = str(folder)
    state().history.clear()
    for attempt in attempts:
        row, tests = state().history.add(), attempt.step.tests or {}
        row.name, row.passed = attempt.folder.name, attempt.passed
        row.label = f"{attempt.number}, by hand" if attempt.by_hand else f"Attempt {attempt.number}"
        row.outcome = (
            f"{sum(tests.values())}/{len(tests)}" + ", unlike" * (all(tests.values()) > row.passed)
            if tests
            else attempt.step.status.replace("_", " ")
        )
    return attempts


def open_run(folder: Path) -> str:
    """Opens a run and shows the attempt that counts; or lists the failures in a folder of runs."""
    folder = (folder.parent if folder.is_file() else folder).absolute()
    if not (folder / "attempts").is_dir() and (found := frames_under(folder)).runs:
        return _list_failures(found)
    state().task_id = read_run(folder)[0] or state().task_id
    attempts, summary = list_attempts(folder), Summary.find(folder)
    built = [n for n, attempt in enumerate(attempts) if attempt.step.tests]
    best = [n for n in built if summary and attempts[n].number == summary.final_attempt]
    if attempts:
        is_mended = built and attempts[built[-1]].by_hand
        load_attempt((best if best and not is_mended else built or [len(attempts) - 1])[-1])
        show_house()
    return f"Opened {counted(len(attempts), 'attempt')}"


def _list_failures(found: Found) -> str:
    rows = list(FrameSection().rows(found))
    failed = [row for row in rows if row.scored and not row.passed]
    state().episodes.clear()
    for row in sorted(failed, key=lambda row: (row.agent, natural_order(row.task))):
        item = state().episodes.add()
        item.name, item.agent, item.task = str(found.top / row.folder), row.agent, row.task
        item.cause = row.tags[0] if row.tags else OUTCOMES[row.outcome]
    return f"Failed: {len(failed):,} of {counted(len(rows), 'episode')}"


def has_mends() -> bool:
    """Whether the task's house has been edited since it was built, loaded or saved."""
    if not (state().loaded and state().task_id and current.has_house(state().task_id)):
        return False
    return bool(shape_digest(current.scene_frame(state().task_id)) != state().loaded)


def load_attempt(index: int) -> str:
    attempt = _attempts(index)[index]
    outcome = f"Attempt {attempt.number} has no members"
    if attempt.step.tests or attempt.step.status == "phase_passed":
        verdict = import_submission(attempt.folder / "submission.json")
        outcome = verdict.headline
        if attempt.rules and attempt.rules != verdict.rules:
            verdict.warnings.append(
                f"The list shows this attempt's score by the rules {attempt.rules}."
            )
            state().verdict = verdict.model_dump_json()
    else:  # another attempt's house must not be taken for this one's
        current.remove_house(task_id())
        state().verdict = state().loaded = ""
    show_code(index, open_editor=False)
    state().shown_attempt = attempt.folder.name
    state().error = f"Attempt {attempt.number}: {attempt.step.error}" if attempt.step.error else ""
    return outcome


def show_code(index: int, open_editor: bool) -> bool:
    attempt = _attempts(index)[index]
    if not (code := attempt.folder / "code.py").exists():
        return False
    text, line = read_text(code, SCRIPT_SIZE), attempt.step.error_line
    references.show_code(f"{attempt.folder.name}.py", text, line, open_editor)
    return True


def previous_house() -> Frame | None:
    """That of the last attempt with members before the one that is shown."""
    names = [row.name for row in state().history]
    earlier = names[: names.index(shown)] if (shown := state().shown_attempt) in names else []
    files = (
        Path(state().run_folder, "attempts", name, "submission.json") for name in earlier[::-1]
    )
    return next((read_submission_file(file) for file in files if file.is_file()), None)


def _attempts(index: int) -> list[StoredAttempt]:
    task, attempts = read_run(Path(state().run_folder)) if state().run_folder else (None, [])
    if not 0 <= index < len(attempts):
        raise HousewrightError(
            f"There is no attempt {index}: the run has {len(attempts)}. Open the run again."
        )
    state().task_id = task or state().task_id
    return attempts


def save_mended() -> Path:
    """Saves the members as an attempt of the scene's run, or of a new run if the task differs."""
    verdict = validate_task(task := task_id())
    folder = Path(state().run_folder)
    if not (state().run_folder and folder.is_dir() and read_run(folder)[0] == task):
        folder = new_folder(task, runs_folder())
        (folder / "attempts").mkdir()
    saved = save_by_hand(folder, current.scene_frame(task), verdict)
    list_attempts(folder)
    state().shown_attempt = saved.name
    return saved
