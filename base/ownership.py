"""Only what Housewright wrote is ever replaced or deleted."""

import os
import re
from contextlib import suppress
from pathlib import Path

from .errors import HousewrightError

HEAD = 4096  # bytes by which a file of ours is known
SUBMISSION = r'\{"format_version": ?\d+, ?"members": ?\['


def require_ours(path: Path, start: str, cure: str) -> None:
    """Passes if nothing is there, or a file that begins with the pattern `start`."""
    with suppress(OSError):
        if not os.path.lexists(path):
            return
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                head = file.read(HEAD).decode(errors="replace")
            if not head or re.match(start, head, re.DOTALL):
                return
    raise not_ours(path, cure)


def not_ours(path: Path, cure: str) -> HousewrightError:
    return HousewrightError(
        f"Housewright did not write {path}, and so leaves it as it is. Move it, or {cure}."
    )
