"""Tells a full disk from other failures, since it must never be counted against an agent."""

import errno
import shutil
import tempfile
from pathlib import Path

from ..base.errors import HarnessError, HousewrightError
from ..base.limits import MEGABYTE

# Enough for the files of a few large houses, and for every reply that is on its way.
LEAST_ROOM = 16  # MB
NO_ROOM = {errno.ENOSPC, errno.EFBIG, errno.EDQUOT}


def require_room(folder: Path, reclaimable: int = 0) -> None:
    """`reclaimable` bytes count as free."""
    if shutil.disk_usage(folder).free + reclaimable < LEAST_ROOM * MEGABYTE:
        raise HousewrightError(
            f"The disk is full: {folder} has less than {LEAST_ROOM} MB of space left. Make room."
        )


def rule_out_full_disk(job: Path) -> None:
    """After a failed job. A script that fills the disk itself has only itself to blame."""
    written = sum(path.stat().st_size for path in job.rglob("*") if path.is_file())
    require_room(job.parent, written)


def can_write(folder: Path) -> bool:
    """A quota or a limit on a file's size shows in no count of free space."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(LEAST_ROOM * MEGABYTE))
    except OSError:
        return False
    return True


def explained(error: Exception) -> HousewrightError:
    """Any error as one for a person. Call it while that error is being handled."""
    if isinstance(error, HousewrightError):
        return error
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return HousewrightError(
            f"Cannot write {error.filename or 'a file'}: {error.strerror}. Make room."
        )
    return HarnessError.caught()
