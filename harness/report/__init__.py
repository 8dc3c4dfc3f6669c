"""What the reports of all tracks share: statistics, the page's frame, charts and CSV."""

import logging
from importlib import import_module
from pathlib import Path

from ...base.errors import HousewrightError
from ...validation.frame.rules import RuleSet
from ..run_search import track_of

log = logging.getLogger("housewright")


def write_report(folder: Path, rules: RuleSet | None = None, embed_mb: float | None = None) -> Path:
    """Writes report.html, .csv and .json for a batch, any folder of runs, or one run.

    With `rules`, it shows the verdicts that `rescore` stored, in files named after those rules.
    """
    if embed_mb is not None and not embed_mb >= 0:
        raise HousewrightError(f"--embed-mb is {embed_mb:g}. Give 0 or more megabytes.")
    if (track := track_of(folder)) != "frame":
        if rules:
            raise HousewrightError(f"{folder} is of the {track} track, which takes no --rules.")
        return import_module(f"..{track}.report.writing", __package__).write(folder, embed_mb)
    from ..frame.report.writing import write_frame_report

    return write_frame_report(folder, rules, embed_mb)


def try_report(folder: Path, rules: RuleSet | None = None) -> Path | None:
    """For the end of a run, which a failing report must never cost."""
    try:
        return write_report(folder, rules)
    except Exception as error:
        why = error if isinstance(error, HousewrightError) else repr(error)
        log.warning("No report was written; `housewright report` tries again. %s", why)
        return None
