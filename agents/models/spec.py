"""Reads `PROVIDER[:MODEL][,option=value...]`. Standard library only."""

import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from ...base.network import is_web_address, same_server
from ..agent import AgentUnusable, Json
from .providers import PROVIDERS, Address, Provider

KEY_SHAPE = re.compile(r"\b(sk-[\w-]{16,}|AIza[\w-]{16,}|(hf|gsk)_[A-Za-z0-9]{24,})")
KEY_OPTION = re.compile(r"(key|token|secret|password|authorization)\s*=", re.IGNORECASE)
SHORTEST_KEY = 16  # characters; a placeholder such as `ollama` may well be in a model's name
NEXT_OPTION = re.compile(r",(?=\s*[\w.-]+\s*=)")  # a JSON value may hold commas too
ROUTE = re.compile(r"(/chat/completions|/responses|/messages)?/*$")
OUR_FIELDS = {"model", "messages", "input", "contents", "tools", "stream", "background"}


@dataclass(frozen=True)
class ModelSpec:
    provider: Provider
    model: str = ""
    url: str | None = None
    key_env: str | None = None
    api: str | None = None
    images: bool = True
    effort: str | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    body: Json = field(default_factory=dict)  # by dotted path

    def address(self, environment: Mapping[str, str] = os.environ) -> Address:
        usual = self.provider.usual_url(environment)
        url, setting = (self.url, "url=") if self.url else (usual, self.provider.url_variable)
        if not is_web_address(url):
            raise AgentUnusable(f"{setting} is no address. Write it as http://HOST:PORT/v1.")
        parts = urlsplit(url)
        return Address(
            urlunsplit(parts._replace(path=ROUTE.sub("", parts.path))),
            setting,
            self.key_env or (self.provider.key_variable if same_server(url, usual) else None),
        )


def model_spec(text: str) -> ModelSpec | None:
    """Parses an agent's string, or returns None if it names no model provider."""
    named = re.fullmatch(r"\s*(\w+)\s*(?::|(?=,)|$)(.*)", text, re.DOTALL)
    if not named or named[1].lower() not in PROVIDERS:
        return None
    refuse_keys(text)
    provider, rest = PROVIDERS[named[1].lower()], named[2].strip().rstrip(",")
    model, *options = NEXT_OPTION.split(f",{rest}" if re.match(r"[\w.-]+=", rest) else rest)
    if re.search(r"[,=?]", model):
        raise AgentUnusable(f"Write options after commas: {provider.name}:MODEL,effort=low.")
    settings: Json = {}
    for option in options:
        name, _, value = (part.strip() for part in option.partition("="))
        name = name if name.startswith("body.") else name.lower().replace("-", "_")
        if name in settings:
            raise AgentUnusable(f"The agent has the option {name} twice. Give it once.")
        settings[name] = _value(name, value)
    if "api" in settings and provider.name != "openai":
        raise AgentUnusable("Only the openai agent has the option api. Leave it out.")
    body = {name[5:]: settings.pop(name) for name in list(settings) if name.startswith("body.")}
    if not model.strip() and provider.name == "openai" and "url" not in settings:
        model = os.environ.get("OPENAI_MODEL", "")
    return ModelSpec(provider, model.strip(), **settings, body=body)


def without_address(text: str) -> str:
    """Removes `url=` and `key_env=` from an agent's name."""
    return re.sub(
        r"[,:]\s*(url|key[_-]env)\s*=[^,]*?(?=,|\s+[(#]|$)", "", text, flags=re.IGNORECASE
    )


def refuse_keys(text: str) -> None:
    held = (value.strip() for name, value in os.environ.items() if name.endswith(("KEY", "TOKEN")))
    if (
        KEY_SHAPE.search(text)
        or KEY_OPTION.search(text)
        or any(len(key) >= SHORTEST_KEY and key in text for key in held)
    ):
        raise AgentUnusable(
            "The agent's name is recorded, so it may not hold a key. Put the key in an "
            "environment variable, and name that: key_env=MY_SERVER_KEY."
        )


def _value(name: str, text: str) -> Any:
    if name.startswith("body."):
        if name.split(".")[1] in OUR_FIELDS or not all(name.split(".")):
            raise AgentUnusable(f"The option {name} cannot be set. Leave it out.")
        try:
            return json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            return text
    if name not in OPTIONS:
        raise AgentUnusable(
            f"A model has no option {name}. There are {', '.join(OPTIONS)}; "
            f"body.{name}=… puts any other field in the request."
        )
    read, wanted = OPTIONS[name]
    try:
        return read(text)
    except (ValueError, KeyError):  # the value is not quoted, since it may be a misplaced key
        raise AgentUnusable(f"The option {name} must be {wanted}.") from None


def _matching(pattern: str, kind: Callable[[str], Any] = str) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        if not re.fullmatch(pattern, text):
            raise ValueError
        return kind(text)

    return read


def _amount(text: str, most: float = sys.float_info.max) -> float:
    if not 0 <= float(text) <= most:
        raise ValueError
    return float(text)


SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
OPTIONS: dict[str, tuple[Callable[[str], Any], str]] = {
    "effort": (_matching("[A-Za-z]+", str.lower), "a word, such as low or high"),
    "max_tokens": (_matching(r"[1-9][0-9]*", int), "a whole number above 0"),
    "temperature": (_amount, "a number, 0 or more"),
    "top_p": (partial(_amount, most=1), "a number from 0 to 1"),
    "images": (lambda text: SWITCH[text.lower()], "on or off"),
    "api": (_matching("(?i)chat|responses", str.lower), "chat or responses"),
    "url": (
        _matching(r"(?i)https?://[^@?#\s,]+"),
        "an address such as http://HOST:8000/v1, with no password or query",
    ),
    # Variables named so are kept from scripts, and their values from files.
    "key_env": (
        _matching(r"[A-Z0-9_]*(KEY|TOKEN)[A-Z0-9_]*"),
        "the name of an environment variable, in capitals and with KEY or TOKEN in it",
    ),
}
