"""Lets a run that its server left waiting go on, from the replies that it has saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ....base.errors import HousewrightError
from ... import run_folder
from ..batch.reopening import summary_in
from ..settings import Settings
from .client import ServerError


def claim(folder: Path, task_id: str, settings: Settings, timeout: float) -> Path:
    """A folder that holds no run, or this very run unfinished."""
    if _awaits_server(folder, task_id, settings, timeout):
        return folder.absolute()
    return run_folder.claim(folder)


def _awaits_server(folder: Path, task_id: str, settings: Settings, timeout: float) -> bool:
    summary, rules = summary_in(folder), settings.judge.rules
    return bool(
        settings.sign
        and summary
        and summary.server
        and not summary.finished
        and (summary.task_id, summary.agent) == (task_id, settings.agent)
        and (summary.rules, summary.rules_version) == (rules.name, rules.version)
        and summary.protocol == settings.protocol
        and summary.max_retries == settings.new_protocol().most_attempts
        and summary.settings == settings.recorded() | {"timeout": timeout}
    )


@contextmanager
def resumable(folder: Path) -> Iterator[None]:
    """An unfinished run may also be one that is still going, so each holds a lock."""
    try:
        with FileLock(folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise HousewrightError(
            f"A run is still at work in {folder}. Wait for it, or choose another --output-dir."
        ) from None
    except ServerError as error:
        raise ServerError(
            f"{error}\nEvery reply is saved: the same command with --output-dir {folder} goes on."
        ) from None
