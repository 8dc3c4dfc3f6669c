"""One set-up, from the wishes to what is installed. The command and the sidebar both run it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from ...base.errors import HousewrightError
from ...base.installed import note_installed
from ...base.places import artifacts_folder, cache_folder, given_path, path_from_environment
from ..blender.probe import Probe, probe
from .artifacts import SUMS, holds_artifacts, install_artifacts
from .checksums import Progress
from .homebench import install_homebench
from .program import install_blender
from .transfer import DownloadError
from .validator import install_validator
from .wishes import ARTIFACTS, BLENDER, HOMEBENCH, Origin, Wishes

# Each of these comes before what was installed.
OVERRIDES = {
    "pack": ("DREAMHOUSE_TASKS_PACK", "DREAMHOUSE_TASKS_DIR"),
    "validator": ("DREAMHOUSE_VALIDATOR",),
    "blender": ("BLENDER_PATH",),
}
BY_HAND = {
    ARTIFACTS: f"download the files of {ARTIFACTS.usual} yourself, and name their folder",
    BLENDER: "check the version, or install Blender yourself and set BLENDER_PATH",
    HOMEBENCH: "give `housewright home` a copy with --data",
}


@dataclass
class Outcome:
    """Filled as the work goes on, so that it holds what was done before an error."""

    installed: dict[str, Path] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def set_up(wishes: Wishes, outcome: Outcome, progress: Progress) -> None:
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / "setup.lock", timeout=0):
            _steps(wishes, outcome, progress)
    except Timeout:
        raise HousewrightError("Another set-up is at work. Wait for it, or stop it.") from None
    except OSError as error:
        raise HousewrightError(
            f"Cannot read or write {error.filename or 'a file'}: {error.strerror or error}. Make "
            "room, or choose other folders with HOUSEWRIGHT_HOME and --artifacts-dir."
        ) from None
    outcome.warnings += [
        f"{variable} is set, and comes before the installed {part}. Unset it to use that."
        for part, path in outcome.installed.items()
        for variable in OVERRIDES.get(part, ())
        if path_from_environment(variable) not in (None, path)
    ]


def _steps(wishes: Wishes, outcome: Outcome, progress: Progress) -> None:
    program = given_path(wishes.blender)
    if wishes.blender_version:
        with _from(BLENDER):
            new = install_blender(wishes.blender_version, progress)
        probe(new)  # one that does not work must not take the place of one that does
        note_installed("blender", new)
        outcome.installed["blender"] = new
    if wishes.homebench:
        with _from(HOMEBENCH):
            outcome.installed["homebench"] = install_homebench(progress)
    validators = _artifacts(wishes, outcome, progress)
    if wishes.validator:
        validators = [Path(wishes.validator).expanduser().absolute()]
    if validators:
        progress("Trying the validator", 0, 0)
        blender = _working(program, outcome)
        outcome.installed["validator"] = install_validator(validators, blender, program)
    elif "pack" in outcome.installed:
        outcome.warnings.append("No validation.pyc is with the pack. Only official rules need it.")


def _artifacts(wishes: Wishes, outcome: Outcome, progress: Progress) -> list[Path]:
    """Installs the pack, if that is meant, and returns the validators beside it."""
    folder = Path(wishes.artifacts_dir or artifacts_folder()).expanduser().absolute()
    only_this = not (wishes.validator or wishes.homebench or wishes.blender_version)
    this_too = (wishes.artifacts_dir or wishes.blender_version) and holds_artifacts(folder)
    if not (wishes.download_artifacts or only_this or this_too):
        return []
    with _from(ARTIFACTS):
        artifacts = install_artifacts(folder, wishes.download_artifacts, progress)
    note_installed("pack", artifacts.pack)
    outcome.installed["pack"] = artifacts.pack
    outcome.warnings += [
        f"No {SUMS} lists {file.name}, so it is not verified." for file in artifacts.unverified
    ]
    return artifacts.validators


def _working(program: Path | None, outcome: Outcome) -> Probe | None:
    try:
        return probe(program)
    except HousewrightError as error:
        outcome.warnings.append(f"The validator is chosen for Blender 4.5, and untried. {error}")
        return None


@contextmanager
def _from(origin: Origin) -> Iterator[None]:
    try:
        yield
    except DownloadError as error:
        raise HousewrightError(
            f"{error} Run the set-up again, name a mirror in {origin.variable}, or "
            f"{BY_HAND[origin]}."
        ) from None
