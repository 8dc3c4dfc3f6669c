"""Where things live outside a run folder."""

import os
from pathlib import Path

Place = str | os.PathLike[str]

OFFICIAL_DOWNLOAD = "https://drive.google.com/drive/folders/1hY4xohyQ7IxxQSG5tz0U-e6OZOdGOV3b"


def given_path(place: Place | None) -> Path | None:
    return Path(place).expanduser() if place else None


def path_from_environment(variable: str) -> Path | None:
    # cmd.exe keeps the quotes in `set NAME="…"`.
    value = os.environ.get(variable, "").strip().strip('"')
    return Path(value).expanduser().absolute() if value else None


def cache_folder() -> Path:
    return path_from_environment("HOUSEWRIGHT_HOME") or Path.home() / ".cache" / "housewright"


def homebench_folder() -> Path:
    return cache_folder() / "homebench"


def dreamhouse_folder() -> Path:
    return path_from_environment("DREAMHOUSE_HOME") or Path.home() / ".cache" / "dreamhouse"


def artifacts_folder() -> Path:
    """Where DreamHouse keeps its downloads."""
    return dreamhouse_folder() / "artifacts"
