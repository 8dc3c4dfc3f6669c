"""The agent that the sidebar names, with the preferences' keys, in a helper process."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import bs4

from ..agents.agent import ERRORS, AgentError, Question, Reply
from ..agents.helper import ARRIVED
from ..agents.loading import as_model, is_users_own, require_access
from ..agents.models.providers import PROVIDERS
from ..base import child, keys, processes
from ..base.errors import HousewrightError
from ..base.files import read_text
from ..base.network import same_server
from ..scene.preferences import KEY_FIELDS, blend_folder, preferences, preferred_path
from ..scene.properties import state
from ..taskpack.frame.catalog import PACK_VARIABLE

OPENAI = PROVIDERS["openai"]
KEY_LINE = re.compile(r"""^\s*(?:export +)?(\w+) *= *["']?([^\s"']+)""", re.MULTILINE)


def chosen_agent() -> str:
    agent, model = state().agent.strip(), state().model.strip()
    spec = f"{agent.lower()}:{model}" if agent.lower() in PROVIDERS and model else agent
    if (named := as_model(spec)) and named.key_env:
        raise HousewrightError(
            "The agent is saved in the .blend file, which may be anyone's, so it cannot choose a "
            "key. Remove url and key_env, and set Endpoint and its key in the preferences."
        )
    return spec


def start_agent(spec: str, track: str) -> "AgentProcess":
    environment = agent_environment()
    if pack := preferred_path("pack"):  # where `reference` finds its houses
        environment[PACK_VARIABLE] = str(pack)
    require_access(spec, environment)
    python = preferred_path("python") if is_users_own(spec) else None
    return AgentProcess(spec, track, blend_folder() or Path.cwd(), environment, python)


def agent_environment() -> dict[str, str]:
    """Returns the variables that the preferences give the agent. A typed key beats the file's."""
    file = preferred_path("key_file")
    settings = _keys_in(file) if file else {}
    for provider, field in KEY_FIELDS.items():
        if typed := getattr(preferences(), field).strip():
            settings[PROVIDERS[provider].key_variable] = typed
    for key in settings.values():
        keys.remember(key)
    if endpoint := preferences().endpoint.strip():
        if not same_server(endpoint, OPENAI.usual_url()):
            settings.setdefault(OPENAI.key_variable, "")  # the environment's is another server's
        settings[OPENAI.url_variable] = endpoint
    return settings


def _keys_in(file: Path) -> dict[str, str]:
    text, variables = read_text(file).strip(), [each.key_variable for each in PROVIDERS.values()]
    if found := {name: key for name, key in KEY_LINE.findall(text) if name in variables}:
        return found
    if not re.fullmatch(r"\S+", text) or re.match(r"[A-Z_]+=.", text):
        raise HousewrightError(
            f"{file} should hold just a key, or a line NAME=… for any of {', '.join(variables)}."
        )
    issuer = next((each for each in PROVIDERS.values() if text.startswith(each.key_prefix)), OPENAI)
    return {issuer.key_variable: text}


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
            f"tracks.{track}.agents",
            str(self._answer),
            str(Path(bs4.__file__).parents[1]),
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
        """Returns the agent's reply, or None if it has not answered yet."""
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
