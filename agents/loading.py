"""Turns an `--agent` string into an agent. Model clients are imported only when needed."""

import hashlib
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..base.errors import HousewrightError
from ..base.files import read_text
from ..base.limits import SCRIPT_SIZE
from ..base.network import is_offline, require_online
from .agent import Agent, Reply, UserFunction
from .functions import (
    Conversation,
    check_backend,
    function_agent,
    in_working_directory,
    load_own,
    source_file,
)
from .models.providers import PROVIDERS
from .models.spec import ModelSpec, model_spec, refuse_keys

KINDS = (
    "openai[:MODEL], anthropic:MODEL, gemini:MODEL, script:FILE[,FILE...], "
    "module:NAME or file.py:NAME for a function or class"
)
Given = str | UserFunction | type
BuiltIn = Mapping[str, Agent]  # a track's agents that need no model

HOSTED = "examples.openai_agent:generate"
SELF_HOSTED = "examples.openai_compatible_agent:generate"
ALIASES = (HOSTED, SELF_HOSTED)
HOSTED_MODEL = "gpt-4.1"
SELF_HOSTED_URL = "http://127.0.0.1:8001/v1"


@dataclass(frozen=True)
class NamedAgent:
    name: str
    identity: Mapping[str, Any]  # what decides its replies, besides the name; as JSON
    load: Callable[[], Callable[[], Agent]]  # called once, and its result for each episode
    is_paid: bool = True  # by the token


def named_agents(given: Given | Sequence[Given], built_in: BuiltIn) -> list[NamedAgent]:
    """Names and checks each agent, without loading it."""
    agents = [given] if isinstance(given, str) or callable(given) else given
    return [_named(agent, built_in) for agent in agents]


def load_agent(spec: Given, built_in: BuiltIn | None = None) -> Agent:
    """Loads an agent for one episode."""
    return _agent_factory(spec, built_in or {})()


def require_access(agent: str, settings: Mapping[str, str] | None = None) -> None:
    """Refuses a model that offline mode forbids. `settings` add to the agent's environment."""
    environment = {**os.environ, **(settings or {})}
    # First, so that a name with a key in it is refused before it is kept.
    model = as_model(agent, environment)
    if model and is_offline():
        require_online(model.address(environment).url, "the agent")


def _named(agent: Given, built_in: BuiltIn) -> NamedAgent:
    load = partial(_agent_factory, agent, built_in)
    if isinstance(agent, str):
        identity = agent_identity(agent)  # first, since it refuses a key in the string
        require_access(agent)
        return NamedAgent(agent.strip(), identity, load, bool(as_model(agent)))
    identity = {}
    with suppress(OSError, TypeError):  # one typed at a prompt has no source
        identity["code"] = hashlib.sha256(inspect.getsource(agent).encode()).hexdigest()
    name = getattr(agent, "__qualname__", type(agent).__name__)
    return NamedAgent(name, identity, load, is_paid=False)


def _agent_factory(spec: Given, built_in: BuiltIn) -> Callable[[], Agent]:
    """Loads and checks the agent once. Call the result for each episode, from any thread."""
    if isinstance(spec, str) and not is_users_own(spec):
        agent = _provided_agent(_canonical(spec), built_in)
        return lambda: agent
    own = _load_users_agent(spec.strip()) if isinstance(spec, str) else spec
    if isinstance(own, type):
        check_backend(own)
        return partial(Conversation, own)
    return partial(function_agent, own)


def as_model(spec: str, environment: Mapping[str, str] = os.environ) -> ModelSpec | None:
    """The provider, model and options, if the agent is a model."""
    return model_spec(_canonical(spec, environment))


def agent_identity(spec: str) -> dict[str, str]:
    """Returns the model's name or a digest of the agent's code, without running the agent."""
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
    is_ours = name.partition(":")[0] == "script" or as_model(spec)
    return not is_ours and (":" in name or name.endswith(".py"))


def _provided_agent(spec: str, built_in: BuiltIn) -> Agent:
    if model := model_spec(spec):
        from .models.model import ModelAgent

        return ModelAgent(model)
    kind, _, argument = spec.partition(":")
    if kind.lower() == "script":
        return _replay(argument)
    if spec.lower() not in built_in:
        refuse_keys(spec)
        raise HousewrightError(
            f"{spec!r} is not an agent of this track. With no key, use {' or '.join(built_in)}; "
            f"else one of: {KINDS}."
        )
    return built_in[spec.lower()]


def _load_users_agent(spec: str) -> Any:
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
    """An agent that replies with one file for each attempt, and then repeats the last."""
    replies = _scripts(files)
    return lambda question: replies[min(len(question.exchanges), len(replies) - 1)]


def unaliased(alias: str, environment: Mapping[str, str]) -> str:
    """Expands an alias. The self-hosted one never falls back on OpenAI, which would bill for it."""
    openai = PROVIDERS["openai"]
    variables = openai.url_variable, openai.key_variable, "OPENAI_MODEL"
    url, key, model = (environment.get(name, "").strip() for name in variables)
    if url:
        return "openai"
    if alias == HOSTED:
        return f"openai:{model or HOSTED_MODEL}"
    is_for_it = key and not key.startswith(openai.key_prefix)
    return f"openai:{model},url={SELF_HOSTED_URL}" + (
        f",key_env={openai.key_variable}" if is_for_it else ""
    )
