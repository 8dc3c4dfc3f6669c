"""DreamHouse's YAML settings for the `managed` protocol."""

import difflib
import logging
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, ValidationError

from ...base.errors import HousewrightError
from ...base.files import read_text
from ...base.formats import describe_invalid

LARGEST = 100_000  # characters

log = logging.getLogger("housewright")


class Config(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, protected_namespaces=())

    server_url: str | None = None
    task_id: str | None = None
    model_id: str | None = None
    blender_path: Path | None = None
    blender_timeout: PositiveFloat | None = None
    output_dir: Path | None = None
    collection_name: str | None = None
    max_retries_per_step: PositiveInt = 5
    max_global_retries: PositiveInt = 30
    max_steps: PositiveInt = 15


def read_config(path: Path) -> Config:
    given = {str(key).strip().lower(): value for key, value in _mapping(path).items()}
    known = list(Config.model_fields)
    # A backend may keep settings of its own in the file, keys among them: none is echoed.
    for key in sorted(given.keys() - known):
        near = "".join(
            f" Did you mean {name}?" for name in difflib.get_close_matches(key, known, 1)
        )
        log.warning("Warning: %s: %s is not a setting, and is ignored.%s", path, key, near)
    settings = {key: given[key] for key in known if given.get(key) not in (None, "")}
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise HousewrightError(f"{path}: {describe_invalid(error, settings)}. Mend it.") from None


def _mapping(path: Path) -> dict[object, object]:
    if len(text := read_text(path)) > LARGEST:
        raise HousewrightError(
            f"{path} has over {LARGEST:,} characters, so it is no config. Check the path."
        )
    try:
        data = yaml.safe_load(text)
    except Exception as error:  # a bad tag raises whatever its constructor does
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise HousewrightError(
            f"{path} is not valid YAML{where}. Write one `key: value` a line, with spaces and no "
            "tabs, and a Windows path in single quotes."
        ) from None
    if not isinstance(data, dict | None):
        raise HousewrightError(
            f"{path} should hold one `key: value` a line, as in `max_steps: 15`."
        )
    return data or {}
