"""The agent that the sidebar names, and the keys and endpoint that the preferences give it."""

import re
from pathlib import Path

from ...agents.loading import as_model, is_users_own
from ...agents.models.providers import PROVIDERS, same_server
from ...base import keys
from ...base.errors import HousewrightError
from ...base.files import read_text
from ...scene.preferences import KEY_FIELDS, blend_folder, preferences, preferred_path
from ...scene.properties import state
from .. import online
from ..agent_process import AgentProcess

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


def start_agent(spec: str, track: str) -> AgentProcess:
    environment = agent_environment()
    online.require_access(spec, environment)
    python = preferred_path("python") if is_users_own(spec) else None
    return AgentProcess(spec, track, blend_folder() or Path.cwd(), environment, python)


def agent_environment() -> dict[str, str]:
    """What the preferences add to the agent's: a typed key comes before the key file's."""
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
