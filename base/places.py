"""Where things lie outside a run folder: the caches, and what `setup` installed."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from .errors import HousewrightError
from .files import read_json, write_json
from .formats import require_readable

Place = str | os.PathLike[str]

OFFICIAL_DOWNLOAD = "https://drive.google.com/drive/folders/1hY4xohyQ7IxxQSG5tz0U-e6OZOdGOV3b"

FORMAT_VERSION = 1

Part = Literal["pack", "validator", "blender"]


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


def installed(part: Part) -> Path | None:
    """Returns the file that `setup` installed, or None if there is none or it was deleted."""
    place = _record().get(part)
    return Path(place) if isinstance(place, str) and Path(place).is_file() else None


def note_installed(part: Part, path: Path) -> None:
    write_json(_file(), _record() | {"format_version": FORMAT_VERSION, part: str(path.absolute())})


def _file() -> Path:
    return cache_folder() / "installed.json"


def _record() -> dict[str, Any]:
    with suppress(OSError):
        if _file().is_file():
            return _read(_file())
    return {}


def _read(file: Path) -> dict[str, Any]:
    try:
        data = read_json(file)
    except HousewrightError:
        data = None
    if not isinstance(data, dict):
        raise HousewrightError(f"{file} is damaged. Delete it, and run `housewright setup` again.")
    require_readable(data, FORMAT_VERSION, f"record, {file},")
    return data
