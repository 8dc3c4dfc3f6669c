"""A set-up in a helper process, so that Blender never waits for it and can end it at once."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ...base import child
from ...base.errors import HousewrightError
from ...base.files import read_json
from .. import online, processes
from .wishes import Wishes


class SetupProcess:
    def __init__(self, wishes: Wishes) -> None:
        for origin in wishes.origins:
            online.require_online(origin.url, "the download")
        self._scratch = tempfile.TemporaryDirectory(
            prefix="housewright-", ignore_cleanup_errors=True
        )
        self._folder = Path(self._scratch.name)
        self.doing, self.done, self.total = "Starting", 0, 0
        arguments = ["harness.setup.helper", json.dumps(asdict(wishes)), self._scratch.name]
        self._process = subprocess.Popen(
            [sys.executable, child.__file__, *arguments],
            stdin=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": processes.python_path()},
        )

    def warnings(self) -> list[str] | None:
        """None while it is still at work. Raises what ended it."""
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
