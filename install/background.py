"""Runs a set-up in a helper process, so that Blender never waits and can end it at once."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..base import child, processes
from ..base.errors import HarnessError, HousewrightError
from ..base.files import read_json, write_json
from ..base.keys import redact
from ..base.network import require_online
from .options import SetupOptions
from .setup import Installed, set_up

INTERVAL = 0.1  # s between reports of progress


class SetupProcess:
    def __init__(self, options: SetupOptions) -> None:
        for origin in options.origins:
            require_online(origin.url, "the download")
        self._scratch = tempfile.TemporaryDirectory(
            prefix="housewright-", ignore_cleanup_errors=True
        )
        self._folder = Path(self._scratch.name)
        self.doing, self.done, self.total = "Starting", 0, 0
        arguments = ["install.background", json.dumps(asdict(options)), self._scratch.name]
        self._process = subprocess.Popen(
            [sys.executable, child.__file__, *arguments],
            stdin=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": processes.python_path()},
        )

    def warnings(self) -> list[str] | None:
        """Returns the set-up's warnings, or None while it runs. Raises the error that ended it."""
        if (status := self._process.poll()) is None:
            with suppress(HousewrightError):
                self.doing, self.done, self.total = read_json(self._folder / "progress.json")
            return None
        if not (self._folder / "end.json").exists():
            raise HousewrightError(
                f"The set-up's process ended with status {status}. See Blender's console."
            )
        end = read_json(self._folder / "end.json")
        if end["error"]:
            raise HousewrightError(end["error"])
        return list(end["warnings"])

    def close(self) -> None:
        processes.end(self._process)
        assert self._process.stdin
        self._process.stdin.close()
        self._scratch.cleanup()


def main(options: str, folder: str) -> None:
    threading.Thread(target=_exit_when_blender_ends, daemon=True).start()
    outcome, due = Installed(), 0.0

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due or done in (0, total):
            due = time.monotonic() + INTERVAL
            with suppress(HousewrightError):  # Windows cannot replace a file that is being read
                write_json(Path(folder, "progress.json"), [doing, done, total])

    end: dict[str, Any] = {"error": ""}
    try:
        set_up(SetupOptions(**json.loads(options)), outcome, progress)
    except Exception as error:
        known = error if isinstance(error, HousewrightError) else HarnessError.caught()
        end["error"] = redact(str(known))
    write_json(Path(folder, "end.json"), end | {"warnings": outcome.warnings})


def _exit_when_blender_ends() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever sent, so this returns when the pipe closes
    os._exit(1)
