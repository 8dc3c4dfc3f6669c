"""Where each provider is, and which key may go where. Standard library only."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit, urlunsplit

from ...base.network import same_server, shown
from ..agent import AgentUnusable


@dataclass(frozen=True)
class Provider:
    name: str
    hosted: str
    key_variable: str
    url_variable: str
    key_prefix: str  # no other provider's keys begin so

    def usual_url(self, environment: Mapping[str, str] = os.environ) -> str:
        """The address that the key in `key_variable` is meant for."""
        return environment.get(self.url_variable, "").strip() or self.hosted


# The variables are those that the vendors' own SDKs read.
PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL", "sk-proj-"
        ),
        Provider(
            "anthropic",
            "https://api.anthropic.com",
            "ANTHROPIC_API_KEY",
            "ANTHROPIC_BASE_URL",
            "sk-ant-",
        ),
        Provider(
            "gemini",
            "https://generativelanguage.googleapis.com",
            "GEMINI_API_KEY",
            "GOOGLE_GEMINI_BASE_URL",
            "AIza",
        ),
    )
}


@dataclass(frozen=True)
class Address:
    url: str
    url_setting: str  # where the user changes it
    key_variable: str | None  # None when no key is meant for it

    @property
    def owner(self) -> Provider | None:
        """The vendor whose own API this is."""
        hosts = (each for each in PROVIDERS.values() if same_server(each.hosted, self.url))
        return next(hosts, None)

    @property
    def key_cure(self) -> str:
        if self.key_variable:
            return f"Set {self.key_variable} to a valid key."
        return "No key is sent to a url= unless the agent names its variable: add key_env=NAME."

    def key(self) -> str:
        key = os.environ.get(self.key_variable or "", "").strip()
        if self.owner and not key:
            raise AgentUnusable(f"{shown(self.url)} needs a key. {self.key_cure}")
        if not (key.isascii() and key.isprintable()):
            raise AgentUnusable(f"The key has characters that no key has. {self.key_cure}")
        for issuer in PROVIDERS.values():
            if key.startswith(issuer.key_prefix) and self.owner not in (None, issuer):
                raise AgentUnusable(
                    f"The key is one of {issuer.name}'s, so it is not sent to {shown(self.url)}. "
                    f"{self.key_cure}"
                )
        return key

    def of(self, route: str) -> str:
        parts, (path, _, query) = urlsplit(self.url), route.partition("?")
        query = "&".join(filter(None, [parts.query, query]))
        return urlunsplit(parts._replace(path=f"{parts.path}/{path}", query=query))
