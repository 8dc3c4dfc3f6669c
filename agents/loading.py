"""From an `--agent` string to an agent. Each kind is imported only when it is asked for."""

import hashlib
import importlib
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ..base.errors import HousewrightError
from ..base.files import read_text
from ..base.limits import SCRIPT_SIZE
from .agent import Agent, Reply, UserFunction
from .aliases import ALIASES, unaliased
from .backends import Session, check_backend
from .functions import function_agent, in_working_directory, load_own, source_file
from .models.spec import ModelSpec, model_spec, refuse_keys

KINDS = (
    "baseline, stub, openai[:MODEL], anthropic:MODEL, gemini:MODEL, script:FILE[,FILE...], "
    "module:NAME or file.py:NAME for a function or class"
)
# The agents that need no model. Each track has its own, in its `builtin.AGENTS`.
KEYLESS = ("baseline", "stub", "error_input")


def agent_maker(spec: str | UserFunction | type, track: str = "frame") -> Callable[[], Agent]:
    """Loads and checks the agent once. Call the result for each episode, from any thread."""
    if isinstance(spec, str) and not is_users_own(spec):
        agent = _built_in(_canonical(spec), track)
        return lambda: agent
    own = _own(spec.strip()) if isinstance(spec, str) else spec
    if isinstance(own, type):
        check_backend(own)
        return partial(Session, own)
    return partial(function_agent, own)


def load_agent(spec: str | UserFunction | type, track: str = "frame") -> Agent:
    """For one episode."""
    return agent_maker(spec, track)()


def as_model(spec: str, environment: Mapping[str, str] = os.environ) -> ModelSpec | None:
    """The provider, model and options, if the agent is a model."""
    return model_spec(_canonical(spec, environment))


def agent_identity(spec: str) -> dict[str, str]:
    """What decides an agent's replies that its name does not show. It asks and runs nothing."""
    spec = _canonical(spec)
    if model := as_model(spec):
        return {"model": model.model}
    kind, _, argument = spec.partition(":")
    if kind.lower() == "script":
        texts = [reply.text for reply in _scripts(argument)]
    elif is_users_own(spec) and (file := source_file(spec.rpartition(":")[0])):
        texts = [read_text(file)]
    else:
        return {}
    return {"code": hashlib.sha256(repr(texts).encode()).hexdigest()}


def is_users_own(spec: str) -> bool:
    name = _canonical(spec).lower()
    return not (name in (*KEYLESS, "script") or name.startswith("script:") or as_model(spec))


def _built_in(spec: str, track: str) -> Agent:
    if model := model_spec(spec):
        from .models.model import Model

        return Model(model)
    kind, _, argument = spec.partition(":")
    if kind.lower() == "script":
        return _replay(argument)
    keyless: dict[str, Agent] = importlib.import_module(f".{track}.builtin", __package__).AGENTS
    if spec.lower() not in keyless:
        raise HousewrightError(
            f"The {track} track has no agent {spec}. With no key, use {' or '.join(keyless)}."
        )
    return keyless[spec.lower()]


def _own(spec: str) -> Any:
    location, _, name = spec.rpartition(":")
    if not (location and name.isidentifier()):
        refuse_keys(spec)
        if spec.lower().endswith(".py"):
            raise HousewrightError(
                f"{spec!r} is a file. Name the function or class in it, as in {spec}:generate."
            )
        raise HousewrightError(f"{spec!r} is not an agent. Give one of: {KINDS}.")
    return load_own(location, name)


def _canonical(spec: str, environment: Mapping[str, str] = os.environ) -> str:
    spec = spec.strip()
    is_alias = spec in ALIASES and not in_working_directory(spec.partition(":")[0])
    return unaliased(spec, environment) if is_alias else spec


def _scripts(files: str) -> list[Reply]:
    names = (
        [files]
        if Path(files).is_file()
        else [name.strip() for name in files.split(",") if name.strip()]
    )
    if not names:
        raise HousewrightError("script: needs a file, as in script:house.py.")
    paths = (Path(name).expanduser() for name in names)
    return [Reply(read_text(path, SCRIPT_SIZE), file=str(path.resolve())) for path in paths]


def _replay(files: str) -> Agent:
    """One file an attempt; the last is repeated."""
    replies = _scripts(files)
    return lambda question: replies[min(len(question.history), len(replies) - 1)]
