"""Claims a folder for one run, so that no two runs ever mix their files."""

import itertools
import re
import time
from contextlib import suppress
from pathlib import Path

from ..base.errors import HousewrightError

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


def claim(folder: Path) -> Path:
    folder = folder.expanduser().absolute()
    if any((folder / name).exists() for name in RUN_FILES) or not _make(folder / "attempts"):
        raise HousewrightError(
            f"{folder} already holds a run's files, and they are left as they are. "
            "Choose another --output-dir, or delete that one."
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
