"""Finds DreamHouse's artifacts in a folder, as its own set-up or a browser leaves them."""

import os
import re
from contextlib import suppress
from pathlib import Path

VALIDATOR = re.compile(r"validation([-_]cp[0-9]+)?\.pyc")
DEEPEST = 3  # levels of folders: a downloaded folder often lies inside another


def files_under(folder: Path) -> dict[str, Path]:
    """By name; of namesakes, the one nearest the top. Hidden entries are left out."""
    files: dict[str, Path] = {}
    level = [folder]
    for _ in range(DEEPEST):
        entries = [entry for each in level for entry in _entries(each)]
        level = [Path(entry) for entry in entries if entry.is_dir()]
        files = {entry.name: Path(entry) for entry in reversed(entries) if entry.is_file()} | files
    return dict(sorted(files.items()))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return sorted((e for e in entries if not e.name.startswith(".")), key=lambda e: e.name)
    return []
