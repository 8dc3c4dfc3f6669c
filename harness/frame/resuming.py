"""Lets a single run that was cut short go on, from the replies that it has saved."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ...base.errors import HousewrightError
from ...validation.frame.rule_sets import is_superseded
from .. import run_folder
from ..report.files import require_replaceable
from .batch.reopening import summary_in
from .settings import Settings
from .summary import Summary

log = logging.getLogger("housewright")


def claim(folder: Path, task: str, settings: Settings) -> Path:
    """A folder that holds no run, or this very run unfinished."""
    require_replaceable(folder)
    summary = summary_in(folder)
    if summary and not summary.finished and _is_this_run(summary, task, settings):
        log.info("%s holds this run, unfinished.", folder)
        return folder.absolute()
    return run_folder.claim(folder)


def _is_this_run(summary: Summary, task: str, settings: Settings) -> bool:
    """The digest of its conditions holds the rules, so after an upgrade the rest is compared."""
    if not is_superseded(summary.rules, summary.rules_version):
        return summary.conditions == settings.conditions
    then = (summary.task_id, summary.agent, summary.protocol, summary.max_retries)
    now = (task, settings.agent, settings.protocol, settings.new_protocol().most_attempts)
    return then == now and settings.recorded().items() <= summary.settings.items()


@contextmanager
def resumable(folder: Path) -> Iterator[None]:
    """An unfinished run may also be one that is still going, so each holds a lock."""
    lock = run_folder.lock_file(folder)
    try:
        with FileLock(lock, timeout=0):
            yield
    except Timeout:
        raise HousewrightError(
            f"A run is still at work in {folder}. Wait for it, or choose another --output-dir."
        ) from None
    except KeyboardInterrupt as stop:
        stop.add_note(_way_on(folder) or f"Run folder: {folder}")
        raise
    except HousewrightError as error:
        error.args = (f"{error}\n{_way_on(folder)}".strip(),)
        raise
    with suppress(OSError):
        lock.unlink()  # the run is over, so nobody can take it up again


def _way_on(folder: Path) -> str:
    summary = summary_in(folder)
    if not summary or summary.finished or not any(folder.glob("attempts/*/reply.json")):
        return ""
    return f"Every reply is saved: the same command with --output-dir {folder} goes on."
