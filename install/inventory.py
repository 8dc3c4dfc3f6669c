"""Which optional parts are installed, whether by our set-up or by DreamHouse's."""

from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from ..base.places import homebench_folder, installed, path_from_environment
from ..sandbox.launch import dreamhouse_blender
from ..taskpack.frame.catalog import installed_pack
from ..tracks.frame.official import installed_validator


def inventory() -> dict[str, bool]:
    return {
        "pack": bool(installed_pack()),
        "validator": _loads_here(installed_validator()),
        "homebench": any(homebench_folder().glob("*.jsonl")),
        "blender": bool(installed("blender") or dreamhouse_blender()),
    }


def _loads_here(validator: Path | None) -> bool:
    """Whether a validator suits this Python, or was tried by a set-up with `BLENDER_PATH` set."""
    if not validator or validator.suffix.lower() != ".pyc":
        return bool(validator)
    if path_from_environment("BLENDER_PATH") and validator == installed("validator"):
        return True
    with suppress(OSError):
        return validator.read_bytes().startswith(MAGIC_NUMBER)
    return False
