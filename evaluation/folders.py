"""Where runs and batches lie. No two may mix their files, and none of a user's is removed."""

import hashlib
import itertools
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from filelock import FileLock, Timeout

from ..base.errors import HousewrightError
from ..base.files import DRAFT, not_ours, require_ours

RUNS = Path("runs")
MANIFEST, EPISODES, LOCK = "batch.json", "episodes", ".lock"
RUN_FILES = ("attempts", "summary.json")
# What an episode's folder holds beside its track's own files.
EPISODE_FILES = (
    *("summary.json", "replies.jsonl", "reply.json", "reply.txt", "prompt.txt"),
    *(DRAFT, ".DS_Store", "Thumbs.db"),
)
LONGEST_NAME = 48  # characters; Windows allows 260 for a whole path
ELSEWHERE = "choose another --output-dir"
_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"  # no file on Windows may have these names


@dataclass(frozen=True)
class EpisodeId:
    agent: str
    task: str
    sample: int  # from 1

    def folder(self, batch: Path) -> Path:
        return agent_folder(batch, self.agent) / safe_name(self.task) / str(self.sample)


def agent_folder(batch: Path, agent: str) -> Path:
    return batch / EPISODES / safe_name(agent)


def safe_name(name: str) -> str:
    """Makes a name into one path component that is unique even where case is ignored."""
    if re.fullmatch(rf"(?!({_DEVICES})$)[a-z0-9][a-z0-9_-]{{,{LONGEST_NAME - 1}}}", name):
        return name
    readable = re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:LONGEST_NAME]
    return f"{readable}+{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()[:12]}"


def new_folder(label: str, runs: Path = RUNS) -> Path:
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{re.sub(r'[^A-Za-z0-9_-]', '_', label)[:60]}"
    folders = (runs / (name if n == 1 else f"{name}-{n}") for n in itertools.count(1))
    return next(filter(_make, folders)).absolute()


def claim_run(folder: Path, own_files: Iterable[str]) -> None:
    """Claims a folder for a new run that will write these files. Raises if it is in use."""
    _lock_file(folder)
    names = (*RUN_FILES, MANIFEST, *(name.partition("/")[0] for name in own_files))
    if (used := _first_of(folder, names)) or not _make(folder / "attempts"):
        raise HousewrightError(
            f"{folder} already holds {used or 'attempts'}, as a run's folder does, and it is left "
            "as it is. Choose another --output-dir."
        )
    # A run and a batch each mark the folder and then look for the other's mark, so one gives way.
    if _is_locked(folder) or (folder / MANIFEST).exists():
        (folder / "attempts").rmdir()
        raise HousewrightError(f"A batch is running in {folder}. Choose another --output-dir.")


@contextmanager
def locked(folder: Path, holder: str) -> Iterator[None]:
    """Locks a folder. The system frees the lock when the process ends, even if it is killed."""
    lock = FileLock(_lock_file(folder))
    new = [path for path in (folder / LOCK, folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise HousewrightError(f"{holder} in {folder}. Wait for it, or {ELSEWHERE}.") from None
    except OSError as error:
        raise HousewrightError(
            f"Cannot use {folder}: {error.strerror}. Choose another --output-dir, or make room."
        ) from None
    try:
        yield
    except HousewrightError:
        _remove(new)
        raise
    finally:
        lock.release()


def _remove(made: list[Path]) -> None:
    """Takes away what a refused command made for its lock, as far as nothing else is in it."""
    with suppress(OSError):
        for path in made:
            path.unlink() if path.name == LOCK else path.rmdir()


def require_no_run(batch: Path) -> None:
    if (used := _first_of(batch, (*RUN_FILES, EPISODES))) and not (batch / MANIFEST).exists():
        raise HousewrightError(
            f"{batch} holds {used} and no {MANIFEST}, and it is left as it is. "
            "Choose another --output-dir."
        )


def remove_episodes(folder: Path, own_files: Iterable[str]) -> None:
    """Deletes a folder of episodes or attempts. Raises if the user has put something in it."""
    ours = [*EPISODE_FILES, *(name.rpartition("/")[2] for name in own_files)]
    for path in folder.rglob("*"):
        is_folder = path.is_dir() and not path.is_symlink()
        if not (is_folder or any(fnmatchcase(path.name, name) for name in ours)):
            raise not_ours(path, ELSEWHERE)
    shutil.rmtree(folder, ignore_errors=True)


def remove_drafts(folder: Path) -> None:
    """Deletes the temporary files that a killed process left."""
    for draft in list(folder.rglob(DRAFT)):
        draft.unlink()


def _first_of(folder: Path, names: Iterable[str]) -> str | None:
    return next((name for name in names if (folder / name).exists()), None)


def _lock_file(folder: Path) -> Path:
    """Returns the lock's path. Locking may empty a file, so one with content is refused."""
    require_ours(folder / LOCK, r"\Z", ELSEWHERE)
    return folder / LOCK


def _is_locked(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    try:
        with FileLock(folder / LOCK, timeout=0):
            return False
    except OSError:  # filelock's Timeout is an OSError
        return True


def _make(folder: Path) -> bool:
    """Creates a folder, and returns False if it exists, so that only one of two runs gets it."""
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
