"""Which of the things that a set-up installs are there, by ours or by DreamHouse's."""

from ...base.installed import installed
from ...base.places import homebench_folder
from ...taskpack.frame.catalog import installed_pack
from ..blender import dreamhouse_blender
from ..frame.official import installed_validator


def inventory() -> dict[str, bool]:
    return {
        "pack": bool(installed_pack()),
        "validator": bool(installed_validator()),
        "homebench": any(homebench_folder().glob("*.jsonl")),
        "blender": bool(installed("blender") or dreamhouse_blender()),
    }
