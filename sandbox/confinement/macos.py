"""The system's sandbox, which binds all of a process's threads. It has not been run on a Mac."""

import ctypes
import json
from pathlib import Path

from .access import Access

PROFILE = """\
(version 1)
(deny default)
(allow file-read-metadata sysctl-read)
(allow signal process-info* (target self))
(allow file-write-data (literal "/dev/null"))
(allow file-write* (subpath {folder}))
(deny file-write-create (vnode-type SYMLINK))
"""


def profile(access: Access, folder: Path) -> str:
    """Writes the sandbox profile. The later of two rules wins, so deeper paths come last."""
    paths = sorted(access.hidden | access.readable)
    return PROFILE.format(folder=_quoted(folder)) + "".join(
        f"({'allow' if path in access.readable else 'deny'} file-read-data "
        f"(subpath {_quoted(path)}))\n"
        for path in paths
    )


def confine(access: Access, folder: Path) -> None:
    error = ctypes.c_char_p()
    text = profile(access, folder).encode()
    if ctypes.CDLL(None).sandbox_init(text, ctypes.c_uint64(0), ctypes.byref(error)):
        raise OSError((error.value or b"sandbox_init failed").decode())


def _quoted(path: Path) -> str:
    return json.dumps(str(path), ensure_ascii=False)
