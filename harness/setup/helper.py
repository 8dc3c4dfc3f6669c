"""The process that does a set-up for the sidebar, and tells how far it is through a file."""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...base.errors import HarnessError, HousewrightError
from ...base.files import write_json
from ...base.keys import redact
from .steps import Outcome, set_up
from .wishes import Wishes

INTERVAL = 0.1  # s between reports of progress


def main(wishes: str, folder: str) -> None:
    threading.Thread(target=_leave_with_blender, daemon=True).start()
    outcome, due = Outcome(), 0.0

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due or done in (0, total):
            due = time.monotonic() + INTERVAL
            with suppress(HousewrightError):  # Windows cannot replace a file that is being read
                write_json(Path(folder, "progress.json"), [doing, done, total])

    end: dict[str, Any] = {"error": ""}
    try:
        set_up(Wishes(**json.loads(wishes)), outcome, progress)
    except Exception as error:
        known = error if isinstance(error, HousewrightError) else HarnessError.caught()
        end["error"] = redact(str(known))
    write_json(Path(folder, "end.json"), end | {"warnings": outcome.warnings})


def _leave_with_blender() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever sent, so this is the pipe's end
    os._exit(1)
