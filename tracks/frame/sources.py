"""Reads a frame from any file that can hold one: a script, a scene or a submission."""

from pathlib import Path
from typing import Self

from ...base.errors import FrameError, HarnessError, HousewrightError
from ...base.files import SUBMISSION, read_json, read_text, require_ours, write_json
from ...base.limits import SCRIPT_SIZE, SUBMISSION_SIZE
from ...evaluation.report.formats import write_csv
from ...sandbox.job import Build
from ...sandbox.sandbox import Sandbox
from ...validation.frame.cut_list import INCH, cut_list
from ...validation.frame.frame import Frame, write_submission
from ...validation.frame.submission import read_submission


class FrameReader:
    """Starts Blender only if a file needs it, and only once."""

    def __init__(
        self, task_id: str | None, timeout: float | None = None, program: Path | None = None
    ) -> None:
        self._settings = task_id, timeout, program
        self._sandbox: Sandbox | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._sandbox:
            self._sandbox.__exit__()

    def read(self, path: Path) -> Frame:
        kind = path.suffix.lower()
        if path.is_dir():
            raise HousewrightError(
                f"{path} is a folder. Give a script, a scene or a submission, such as a run's "
                "submission.json."
            )
        if not path.is_file():
            raise HousewrightError(f"There is no file at {path}. Check the path.")
        if kind == ".json":
            return read_submission_file(path)
        if kind not in (".py", ".blend"):
            raise HousewrightError(
                f"{path} is not a script (.py), a scene (.blend) or a submission (.json)."
            )
        script = read_text(path, SCRIPT_SIZE) if kind == ".py" else None
        self._sandbox = sandbox = self._sandbox or Sandbox(*self._settings)
        file = str(path.resolve())
        build = sandbox.read(path) if script is None else sandbox.build(script, file)
        return frame_of(build, str(path))


def frame_of(build: Build, source: str) -> Frame:
    if build.failure == "harness_error":
        raise HarnessError(build.error)
    if build.frame is None:
        printed = f"\nIt printed:\n{build.output.strip()[-1000:]}" if build.output.strip() else ""
        raise HousewrightError(f"{source} failed:\n{build.error}{printed}")
    return build.frame


def save_submission(frame: Frame, path: Path) -> None:
    if path.suffix.lower() in (".py", ".blend"):
        raise HousewrightError(f"A submission is JSON, and {path} is not. Use a .json name.")
    require_ours(path, SUBMISSION, "name another file")
    write_json(path, write_submission(frame), indent=None)


def save_cut_list(frame: Frame, path: Path, imperial: bool) -> None:
    require_ours(path, r"\W?section,length,count,volume", "name another file")
    column, each = ("volume_ft3", (12 * INCH) ** 3) if imperial else ("volume_m3", 1)
    rows = [
        {
            "section": cut.section,
            "length": cut.length,
            "count": cut.count,
            column: cut.volume / each,
        }
        for cut in cut_list(frame, imperial)
    ]
    write_csv(path, lambda: rows)


def read_submission_file(path: Path) -> Frame:
    try:
        frame = read_submission(read_json(path, SUBMISSION_SIZE))
    except FrameError as error:
        raise FrameError(f"{path}: {error}") from None
    if not len(frame):
        raise FrameError(
            " ".join([f"{path} has no members.", *frame.warnings, "Export a house that has some."])
        )
    return frame
