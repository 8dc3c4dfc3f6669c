"""Keeps API keys out of scripts, files and logs."""

import os
import re
from functools import lru_cache

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/@:\s]*:([^/@\s]+)@")
# Shorter values are placeholders such as `EMPTY`; blanking them would garble ordinary text.
_SHORTEST_SECRET = 8


_remembered: set[str] = set()


def remember(key: str) -> None:
    """Has a key redacted that is not in the environment: one from a file, or typed."""
    _remembered.add(key)


def secret_variables() -> dict[str, str]:
    """Those that are named like a secret, and those that hold one."""
    secrets = _secrets()
    return {
        name: value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name) or value.strip() in secrets or _URL_PASSWORD.search(value)
    }


def keyless_environment() -> dict[str, str]:
    secret = secret_variables()
    return {name: value for name, value in os.environ.items() if name not in secret}


def redact(text: str) -> str:
    for secret in sorted(_secrets() if text else (), key=len, reverse=True):
        text = text.replace(secret, "[redacted]")
    return text


def _secrets() -> set[str]:
    return _secrets_in(tuple(os.environ.items()), tuple(_remembered))


@lru_cache(maxsize=1)  # every reply of a batch is redacted
def _secrets_in(variables: tuple[tuple[str, str], ...], remembered: tuple[str, ...]) -> set[str]:
    values = [value.strip() for name, value in variables if _SECRET_NAME.search(name)]
    values += remembered
    values += [found for _, value in variables for found in _URL_PASSWORD.findall(value)]
    # A plain word, as in OPENAI_API_KEY=anything for a local server, may well occur in a script.
    return {
        value
        for value in values
        if len(value) >= _SHORTEST_SECRET and not re.fullmatch(r"[A-Za-z][a-z]{0,11}", value)
    }
