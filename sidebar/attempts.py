"""The attempts of the scene's run folder."""

from pathlib import Path

from ..base.errors import HousewrightError
from ..base.files import read_text
from ..base.limits import SCRIPT_SIZE
from ..evaluation.folders import new_folder
from ..scene import current, references
from ..scene.preferences import runs_folder
from ..scene.properties import state
from ..tracks.frame.stored import StoredAttempt, read_run, save_by_hand
from .building import import_submission
from .judging import validate_task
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


def open_run(folder: Path) -> int:
    """Opens a run, shows its last attempt that has members, and returns the number of attempts."""
    folder = folder.parent if folder.is_file() else folder
    state().task_id = read_run(folder)[0] or state().task_id
    attempts = list_attempts(folder.absolute())
    if built := [n for n, attempt in enumerate(attempts) if attempt.step.tests]:
        load_attempt(built[-1], open_editor=False)
    return len(attempts)


def load_attempt(index: int, open_editor: bool = True) -> str:
    task, attempts = read_run(Path(state().run_folder)) if state().run_folder else (None, [])
    if not 0 <= index < len(attempts):
        raise HousewrightError(
            f"There is no attempt {index}: the run has {len(attempts)}. Open the run again."
        )
    attempt = attempts[index]
    state().task_id = task or state().task_id
    outcome = f"Attempt {attempt.number} has no members"
    if attempt.step.tests or attempt.step.status == "phase_passed":
        verdict = import_submission(attempt.folder / "submission.json")
        outcome = verdict.headline
        if attempt.rules and attempt.rules != verdict.rules:
            verdict.warnings.append(
                f"The list shows this attempt's score by the rules {attempt.rules}."
            )
            state().verdict = verdict.model_dump_json()
    if (code := attempt.folder / "code.py").exists():
        references.show_code(
            f"{attempt.folder.name}.py",
            read_text(code, SCRIPT_SIZE),
            attempt.step.error_line,
            open_editor,
        )
    state().shown_attempt = attempt.folder.name
    state().error = f"Attempt {attempt.number}: {attempt.step.error}" if attempt.step.error else ""
    return outcome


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
