"""Claims a folder for one run, so that no two runs ever mix their files."""

import itertools
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..base.errors import HousewrightError
from ..base.ownership import not_ours, require_ours
from ..taskpack.frame.task import VIEWS

RUNS = Path("runs")
LOCK = ".lock"  # held by a batch, from before it has any other file
RUN_FILES = (
    "attempts",
    "summary.json",
    "results.json",
    "submission.json",
    "structure.blend",
    "task.json",
    "images",
    "batch.json",
)
DRAFT = r"\.[0-9a-f]{8}\.tmp"
OWN_NAME = re.compile(
    rf"""(summary|results?|submission|task|reply|case|plan)\.json | replies\.jsonl | code\.py
    | (prompt|reply|output)\.txt | (structure|kept)\.blend | ({"|".join(VIEWS)})\.png | {DRAFT}
    | \.DS_Store | Thumbs\.db""",
    re.VERBOSE,
)
ELSEWHERE = "choose another --output-dir"


def claim(folder: Path) -> Path:
    lock_file(folder := folder.expanduser().absolute())
    if (used := first_of(folder, RUN_FILES)) or not _make(folder / "attempts"):
        raise HousewrightError(
            f"{folder} already holds {used or 'attempts'}, as a run's folder does, and it is left "
            "as it is. Choose another --output-dir."
        )
    # Each marks the folder and then looks for the other's mark, so at least one gives way.
    if _is_locked(folder) or (folder / "batch.json").exists():
        (folder / "attempts").rmdir()
        raise HousewrightError(f"A batch is running in {folder}. Choose another --output-dir.")
    return folder


def claim_new(label: str, runs: Path = RUNS) -> Path:
    return claim(new_folder(label, runs))


def new_folder(label: str, runs: Path = RUNS) -> Path:
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{re.sub(r'[^A-Za-z0-9_-]', '_', label)[:60]}"
    folders = (runs / (name if n == 1 else f"{name}-{n}") for n in itertools.count(1))
    return next(filter(_make, folders)).absolute()


def first_of(folder: Path, names: Iterable[str]) -> str | None:
    return next((name for name in names if (folder / name).exists()), None)


def lock_file(folder: Path) -> Path:
    """Taking a lock may empty its file, and ours is empty."""
    require_ours(folder / LOCK, r"\Z", ELSEWHERE)
    return folder / LOCK


def remove(folder: Path) -> None:
    """Episodes' or attempts' folders, unless the user has put something in them."""
    for path in folder.rglob("*"):
        if not (OWN_NAME.fullmatch(path.name) or (path.is_dir() and not path.is_symlink())):
            raise not_ours(path, ELSEWHERE)
    shutil.rmtree(folder, ignore_errors=True)


def _is_locked(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    from filelock import FileLock

    try:
        with FileLock(folder / LOCK, timeout=0):
            return False
    except OSError:  # which its Timeout is
        return True


def _make(folder: Path) -> bool:
    """Whether we were the ones to make it; of two runs at once, only one is."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            folder.mkdir()
            return True
    except OSError as error:
        raise HousewrightError(
            f"Cannot make {folder.parent}: {error.strerror}. Choose another output folder."
        ) from None
    return False
