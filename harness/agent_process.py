"""Asks an agent that runs in a helper process, without ever waiting for it."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from ..agents.agent import ERRORS, AgentError, Question, Reply
from ..agents.helper import ARRIVED
from ..base import child
from ..base.errors import HousewrightError
from . import processes


class AgentProcess:
    def __init__(
        self, spec: str, track: str, folder: Path, settings: dict[str, str], python: Path | None
    ) -> None:
        """`settings` are added to its environment. `python` is for an agent of the user's own."""
        self._scratch = tempfile.TemporaryDirectory(
            prefix="housewright-", ignore_cleanup_errors=True
        )
        self._answer = Path(self._scratch.name, "answer.json")
        environment = os.environ | settings
        if not python:
            environment["PYTHONPATH"] = processes.python_path()
        command = [
            str(python or sys.executable),
            child.__file__,
            "agents.helper",
            spec,
            track,
            str(self._answer),
        ]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, env=environment, cwd=folder
            )
        except OSError as error:
            self._scratch.cleanup()
            raise HousewrightError(
                f"Cannot start {command[0]}: {error.strerror}. Check Agent's Python in the "
                "preferences."
            ) from None

    def ask(self, question: Question) -> None:
        assert self._process.stdin
        with suppress(OSError):  # `reply` reports a helper that has died
            self._process.stdin.write(json.dumps(question.to_json()).encode() + b"\n")
            self._process.stdin.flush()

    @property
    def doing(self) -> str:
        with suppress(OSError):
            if arrived := self._answer.with_name(ARRIVED).stat().st_size:
                return f"{arrived:,} characters,"
        return "thinking"

    def reply(self) -> Reply | None:
        """None while it is still thinking."""
        status = self._process.poll()
        if not self._answer.exists():
            if status is None:
                return None
            raise AgentError(
                f"The agent's process ended with status {status}. See Blender's console."
            )
        answer = json.loads(self._answer.read_text("utf-8"))
        self._answer.unlink()
        if "error" in answer:
            raise ERRORS.get(answer["kind"], AgentError)(answer["error"])
        return Reply.from_json(answer["reply"])

    def close(self) -> None:
        processes.end(self._process)
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._scratch.cleanup()
