"""Keeps API keys out of scripts, files and logs."""

import os
import re
from functools import lru_cache

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|CREDENTIAL", re.IGNORECASE)
# All that Blender, its launchers and a script get of the environment.
_HARMLESS_NAME = re.compile(
    r"""PATH|HOME|LANG|LANGUAGE|LC_[A-Z]+|TZ|XDG_(RUNTIME_DIR|DATA_DIRS)|BLENDER_SYSTEM_[A-Z]+
    | (DY)?LD_LIBRARY_PATH | PYTHON(PATH|HOME|HASHSEED|UTF8|USERBASE|DONTWRITEBYTECODE)
    | (OMP|OPENBLAS|MKL)_NUM_THREADS | HOUSEWRIGHT_MAX_[A-Z_]+
    | SYSTEMROOT|SYSTEMDRIVE|WINDIR|USERPROFILE|(LOCAL)?APPDATA|PATHEXT|PROCESSOR_ARCHITECTURE""",
    re.VERBOSE,
)
_URL_PASSWORD = re.compile(r"://[^/@:\s]*:([^/@\s]+)@")
# Shorter values are placeholders such as `EMPTY`; blanking them would garble ordinary text.
_SHORTEST_SECRET = 8
# So would blanking a word, as in OPENAI_API_KEY=anything.
_WORD = re.compile(r"[A-Za-z][a-z]{0,11}")
# A number is a setting, as in TOKEN_BUDGET=10000000, unless its name ends as a secret's does.
_NUMBER = re.compile(r"[\d.,_]+")
_SECRET_ENDING = re.compile(r"(KEY|TOKEN|SECRET|PASS|PASSWORD|PASSWD)$", re.IGNORECASE)


_remembered: set[str] = set()


def remember(key: str) -> None:
    """Adds a key from outside the environment, typed or read from a file, to those redacted."""
    _remembered.add(key)


def secret_variables() -> dict[str, str]:
    """Returns the environment variables that are named like a secret or hold one."""
    secrets = _secrets()
    return {
        name: value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name) or value.strip() in secrets or _URL_PASSWORD.search(value)
    }


def keyless_environment() -> dict[str, str]:
    secret = secret_variables()
    return {name: value for name, value in os.environ.items() if name not in secret}


def harmless_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if _HARMLESS_NAME.fullmatch(name)}


def redact(text: str) -> str:
    for secret in sorted(_secrets() if text else (), key=len, reverse=True):
        alone = rf"(?<![\d.]){secret}(?!\d)" if secret.isdecimal() else re.escape(secret)
        text = re.sub(alone, "[redacted]", text)
    return text


def _secrets() -> set[str]:
    return _secrets_in(tuple(os.environ.items()), tuple(_remembered))


@lru_cache(maxsize=1)  # every reply of a batch is redacted
def _secrets_in(variables: tuple[tuple[str, str], ...], remembered: tuple[str, ...]) -> set[str]:
    values = [
        value.strip()
        for name, value in variables
        if (_SECRET_ENDING if _NUMBER.fullmatch(value.strip()) else _SECRET_NAME).search(name)
    ]
    values += remembered
    values += [found for _, value in variables for found in _URL_PASSWORD.findall(value)]
    return {
        value for value in values if len(value) >= _SHORTEST_SECRET and not _WORD.fullmatch(value)
    }
