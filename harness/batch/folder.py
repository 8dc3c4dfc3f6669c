"""A batch's folder: where each episode lies, and the lock that keeps a second batch out."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...base.errors import HousewrightError
from ..report.files import require_replaceable
from ..run_folder import RUN_FILES, first_of, lock_file
from .track import Entry

RECORD, EPISODES, SCRATCH = "batch.json", "episodes", ".housewright-scratch"
LONGEST_NAME = 48  # characters; Windows allows 260 for a whole path
_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"  # no file on Windows may have these names


def safe_name(name: str) -> str:
    """One path component, and another for every other name, even where case is ignored."""
    if re.fullmatch(rf"(?!({_DEVICES})$)[a-z0-9][a-z0-9_-]{{,{LONGEST_NAME - 1}}}", name):
        return name
    readable = re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:LONGEST_NAME]
    return f"{readable}+{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()[:12]}"


def agent_folder(batch: Path, agent: str) -> Path:
    return batch / EPISODES / safe_name(agent)


def episode_folder(batch: Path, entry: Entry) -> Path:
    return agent_folder(batch, entry.agent) / safe_name(entry.task) / str(entry.sample)


@contextmanager
def claimed(batch: Path) -> Iterator[None]:
    """The system holds the lock for the process, so a killed batch leaves none."""
    lock = FileLock(lock_file(batch))
    try:
        batch.mkdir(parents=True, exist_ok=True)
        _require_no_other_results(batch)
        require_replaceable(batch)
        lock.acquire(blocking=False)
        shutil.rmtree(batch / SCRATCH, ignore_errors=True)
        (batch / SCRATCH).mkdir(exist_ok=True)
    except Timeout:
        raise HousewrightError(
            f"Another batch is running in {batch}. Wait for it, or choose another --output-dir."
        ) from None
    except OSError as error:
        lock.release()
        raise HousewrightError(
            f"Cannot use {batch}: {error.strerror}. Choose another --output-dir, or make room."
        ) from None
    try:
        _require_no_other_results(batch)  # a run may have begun just before the lock was taken
        yield
    finally:
        shutil.rmtree(batch / SCRATCH, ignore_errors=True)
        lock.release()


def _require_no_other_results(batch: Path) -> None:
    if (used := first_of(batch, (*RUN_FILES, EPISODES))) and not (batch / RECORD).exists():
        raise HousewrightError(
            f"{batch} holds {used} and no {RECORD}, and it is left as it is. "
            "Choose another --output-dir."
        )
