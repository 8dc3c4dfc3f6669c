"""Finds the user's DreamHouse validator, and asks it in a worker of its own."""

import hashlib
import tempfile
from pathlib import Path
from typing import Any

from ...base.errors import HousewrightError, RulesError
from ...base.files import write_json
from ...base.limits import SCRIPT_DISK, SCRIPT_MEMORY
from ...base.places import artifacts_folder, installed, path_from_environment
from ...base.processes import finish
from ...sandbox.job import Job
from ...sandbox.worker import Stopped, Worker
from ...taskpack.frame.catalog import OFFICIAL_PACK, files_under, official_pack
from ...validation.frame.frame import Frame, write_submission
from ...validation.frame.official import official_verdict
from ...validation.frame.verdict import Verdict

VARIABLE = "DREAMHOUSE_VALIDATOR"
BLENDERS_PYTHON = "cp311"
NAMES = (f"validation-{BLENDERS_PYTHON}.pyc", f"validation_{BLENDERS_PYTHON}.pyc", "validation.pyc")
IN_DREAMHOUSE = "server/_private/validation.pyc"  # where its set-up puts a copy


def find_validator(place: Path | None = None) -> Path:
    """In `place`, a file or a folder; else as the environment says; else the installed one."""
    place = place or path_from_environment(VARIABLE) or installed_validator() or artifacts_folder()
    if found := place if place.is_file() else validator_in(place):
        return found.absolute()
    raise RulesError(
        f"There is no DreamHouse validator at {place}. Run `housewright setup "
        f"--download-artifacts`, or set {VARIABLE} to your copy of validation.pyc."
    )


def installed_validator() -> Path | None:
    """By our set-up, or else by DreamHouse's."""
    from importlib.metadata import distributions

    if found := installed("validator") or validator_in(artifacts_folder()):
        return found
    theirs = distributions(name="dreamhouse")
    copies = (Path(str(package.locate_file(IN_DREAMHOUSE))) for package in theirs)
    return next(filter(Path.is_file, copies), None)


def validator_in(folder: Path) -> Path | None:
    # Source counts only at the top: deeper down, any project may have a file of that name.
    files = files_under(folder)
    places = [*(files[name] for name in NAMES if name in files), folder / "validation.py"]
    return next(filter(Path.is_file, places), None)


class Validator:
    def __init__(self, place: Path | None, timeout: float, program: Path | None) -> None:
        self._path, self._timeout = find_validator(place), timeout
        self._worker = Worker(program)

    def check(self) -> None:
        self._ask(None, None)

    def judge(self, frame: Frame, task_id: str | None) -> Verdict:
        answer = self._ask(frame, task_id)
        try:
            verdict = official_verdict(answer, frame, task_id)
        except RulesError as error:
            raise self._fault(str(error)) from None
        digest = hashlib.sha256(self._path.read_bytes()).hexdigest()
        verdict.settings = {"validator": self._path.name, "validator_sha256": digest}
        return verdict

    def close(self) -> None:
        self._worker.close()

    def _ask(self, frame: Frame | None, task_id: str | None) -> Any:
        with tempfile.TemporaryDirectory(
            dir=self._worker.folder, ignore_cleanup_errors=True
        ) as folder:
            job = Job(folder, None, task_id, None, self._timeout, str(self._path))
            if frame is not None:
                write_json(job.submission, write_submission(frame), indent=None)
            try:
                outcome = finish(self._worker.asking(job))
            except Stopped as stop:
                raise self._fault(self._why(stop)) from None
        if "error" in outcome:
            raise self._fault(outcome["error"])
        return outcome["answer"]

    def _why(self, stop: Stopped) -> str:
        return {
            "time": f"gave no answer within {self._timeout:g} s. --timeout raises that.",
            "memory": f"went over the memory limit. {SCRIPT_MEMORY.variable} raises it.",
            "disk": f"went over the limit on files. {SCRIPT_DISK.variable} raises it.",
            "crash": "ended Blender without an answer. Check that it is DreamHouse's.",
        }[stop.cause]

    def _fault(self, what: str) -> RulesError:
        return RulesError(f"The validator {self._path} {what}")


def given_pack(folder: Path) -> Path | None:
    """None if the folder is there for its validator."""
    if pack := official_pack(folder):
        return pack
    if any(name.startswith(f"{OFFICIAL_PACK}.part-") for name in files_under(folder)):
        raise HousewrightError(
            f"The pack in {folder} is still in parts. `housewright setup` joins them, given the "
            "same --artifacts-dir."
        )
    given_validator(folder)
    return None


def given_validator(folder: Path) -> Path | None:
    """None if the folder is there for its pack."""
    validator = validator_in(folder)
    if not (validator or official_pack(folder)):
        raise HousewrightError(
            f"There is no {OFFICIAL_PACK} and no validator in {folder}. Check --artifacts-dir, or "
            "give it to `housewright setup` first."
        )
    return validator
