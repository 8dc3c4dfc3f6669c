"""One set-up, from the options to what is installed. The command and the sidebar both run it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from ..base.errors import HousewrightError
from ..base.files import write_file
from ..base.formats import compiled_for
from ..base.limits import script_time
from ..base.places import (
    artifacts_folder,
    cache_folder,
    given_path,
    homebench_folder,
    note_installed,
    path_from_environment,
)
from ..base.wording import listed
from ..sandbox.sandbox import Probe, probe
from ..tracks.frame.official import Validator
from .artifacts import SUMS, holds_artifacts, install_artifacts
from .blender import install_blender
from .downloads import DownloadError, Progress, at, download, git_blob_id
from .options import ARTIFACTS, BLENDER, BLENDER_VERSION, HOMEBENCH, Origin, SetupOptions

# Environment variables that take precedence over what was installed.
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

USUAL_PYTHON = "Python 3.11"  # Blender 4.5's

BLOB_IDS = {
    "home_status_method.jsonl": "5c61266f1f7e1facac69414afa2d8833ec87b6ab",
    "test_data.jsonl": "19cc48175e684cd2c85ce544b10134ce61ee5696",
    "valid_data.jsonl": "4163539a470eeb47d473180de2fbf6b3d8dff26d",
    "train_data_part1.jsonl": "9f89c157b0ac646e44cfcb53be6f51d3c69813f4",
    "train_data_part2.jsonl": "168ba9437210d06234f41346fb91f0a1cf0a2aaf",
}


@dataclass
class Installed:
    """What a set-up installed. It is filled step by step, so it is still right after an error."""

    installed: dict[str, Path] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def set_up(options: SetupOptions, outcome: Installed, progress: Progress) -> None:
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / "setup.lock", timeout=0):
            _steps(options, outcome, progress)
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


def _steps(options: SetupOptions, outcome: Installed, progress: Progress) -> None:
    program = given_path(options.blender)
    if options.blender_version:
        with _from(BLENDER):
            new = install_blender(options.blender_version, progress)
        probe(new)  # one that does not work must not take the place of one that does
        note_installed("blender", new)
        outcome.installed["blender"] = new
    if options.homebench:
        with _from(HOMEBENCH):
            outcome.installed["homebench"] = install_homebench(progress)
    validators = _artifacts(options, outcome, progress)
    if options.validator:
        validators = [Path(options.validator).expanduser().absolute()]
    if validators:
        progress("Trying the validator", 0, 0)
        blender = _working(program, outcome)
        outcome.installed["validator"] = install_validator(validators, blender, program)
    elif "pack" in outcome.installed:
        outcome.warnings.append("No validation.pyc is with the pack. Only official rules need it.")


def _artifacts(options: SetupOptions, outcome: Installed, progress: Progress) -> list[Path]:
    """Installs the pack if the options call for it, and returns the validators beside it."""
    folder = Path(options.artifacts_dir or artifacts_folder()).expanduser().absolute()
    only_this = not (options.validator or options.homebench or options.blender_version)
    this_too = (options.artifacts_dir or options.blender_version) and holds_artifacts(folder)
    if not (options.download_artifacts or only_this or this_too):
        return []
    with _from(ARTIFACTS):
        artifacts = install_artifacts(folder, options.download_artifacts, progress)
    note_installed("pack", artifacts.pack)
    outcome.installed["pack"] = artifacts.pack
    outcome.warnings += [
        f"No {SUMS} lists {file.name}, so it is not verified." for file in artifacts.unverified
    ]
    return artifacts.validators


def _working(program: Path | None, outcome: Installed) -> Probe | None:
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


def install_validator(files: list[Path], blender: Probe | None, program: Path | None) -> Path:
    """Installs the validator that suits Blender's Python. A working Blender loads it first."""
    python = blender.python_series if blender else USUAL_PYTHON
    kinds = {file: _kind(file) for file in files}
    suited = [file for wanted in (python, "source") for file in files if kinds[file] == wanted]
    if not suited:
        raise HousewrightError(
            f"No validator was installed: Blender has {python}, and "
            f"{listed(f'{file.name} is {_described(kind)}' for file, kind in kinds.items())}. "
            f"Get the one for {python}, or set up with Blender {BLENDER_VERSION}: "
            "--install-blender fetches it, and BLENDER_PATH chooses it over any other."
        )
    if blender:
        validator = Validator(suited[0], script_time(None), program)
        try:
            validator.check()
        finally:
            validator.close()
    copy = cache_folder() / "validator" / f"validation{suited[0].suffix.lower()}"
    write_file(copy, suited[0].read_bytes())
    note_installed("validator", copy)
    return copy


def _kind(file: Path) -> str | None:
    """Returns "source", or the Python that compiled it: by content, as a name may mislead."""
    if not file.is_file() or file.suffix.lower() not in (".py", ".pyc"):
        raise HousewrightError(
            f"{file} is not a validator. Give DreamHouse's validation.pyc, or a .py file."
        )
    return "source" if file.suffix.lower() == ".py" else compiled_for(file.read_bytes()[:4])


def _described(kind: str | None) -> str:
    return f"for {kind}" if kind else "not compiled Python"


def install_homebench(progress: Progress) -> Path:
    """Downloads HomeBench's five files, all or none, so that no split is ever read in part."""
    folder = homebench_folder()
    incoming = folder.with_name(f".{folder.name}")
    fetched = [
        download(at(f"{HOMEBENCH.url}/{name}"), incoming / name, blob, progress, git_blob_id)
        for name, blob in BLOB_IDS.items()
        if not (folder / name).is_file() or git_blob_id(folder / name, progress) != blob
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for file in fetched:
        file.replace(folder / file.name)
    return folder
