"""DreamHouse's example agents, which its users have in their commands, with their defaults."""

from collections.abc import Mapping

from .models.providers import PROVIDERS

HOSTED = "examples.openai_agent:generate"
SELF_HOSTED = "examples.openai_compatible_agent:generate"
ALIASES = (HOSTED, SELF_HOSTED)
HOSTED_MODEL = "gpt-4.1"
SELF_HOSTED_URL = "http://127.0.0.1:8001/v1"


def unaliased(alias: str, environment: Mapping[str, str]) -> str:
    """The self-hosted one must never fall back on the vendor, who would bill for it."""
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
