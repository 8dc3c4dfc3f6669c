"""What `setup` installed and where, so that runs find it with no option or variable."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from .errors import HousewrightError
from .files import read_json, write_json
from .formats import require_readable
from .places import cache_folder

FORMAT_VERSION = 1

Part = Literal["pack", "validator", "blender"]


def installed(part: Part) -> Path | None:
    """None also if it has been deleted since."""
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
