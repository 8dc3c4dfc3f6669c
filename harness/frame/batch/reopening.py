"""Readies an episode's folder for another try, whatever state it was left in."""

import json
import re
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from ....base.errors import HousewrightError, NewerFormat
from ....base.formats import require_readable
from ....base.wording import natural_order
from ... import run_folder
from ..summary import FORMAT_VERSION, Summary, read_summary


def summary_in(folder: Path) -> Summary | None:
    try:
        return read_summary(folder / "summary.json")
    except NewerFormat:
        raise
    except HousewrightError:
        return None


def reopen(folder: Path) -> None:
    """Without a summary, an episode builds its saved replies again and asks only for the rest.

    That mends a damaged record, and retries an agent of the user's that raised to the end.
    """
    found = (path for path in folder.glob("attempts/*") if re.fullmatch(r"attempt_\d+", path.name))
    attempts = sorted(found, key=lambda path: natural_order(path.name))
    sound = list(takewhile(_is_sound, attempts))  # a later reply answers the damaged one's feedback
    if (summary := summary_in(folder)) and not summary.finished and sound == attempts:
        return
    (folder / "summary.json").unlink(missing_ok=True)
    kept = [attempt for attempt in sound if (attempt / "reply.json").exists()]
    for attempt in reversed(attempts):
        if attempt not in kept:
            run_folder.remove(attempt)
    for number, attempt in enumerate(kept, 1):
        attempt.rename(attempt.with_name(f"attempt_{number}"))


def _is_sound(attempt: Path) -> bool:
    with suppress(FileNotFoundError):
        try:
            reply = json.loads((file := attempt / "reply.json").read_bytes())
        except ValueError:
            return False
        require_readable(reply, FORMAT_VERSION, f"reply, {file},")
    return True
