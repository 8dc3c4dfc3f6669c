"""An audit hook for systems that cannot confine a script. `ctypes` and Blender bypass it."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_NETWORK = ("connect", "bind", "sendto", "sendmsg", "getaddrinfo", "gethostbyname", "gethostbyaddr")
_PROCESSES = (
    "system",
    "exec",
    "spawn",
    "posix_spawn",
    "fork",
    "forkpty",
    "startfile",
    "kill",
    "killpg",
)
REFUSED = {
    **{f"socket.{call}": "use the network" for call in _NETWORK},
    **{f"os.{call}": "start or stop programs" for call in _PROCESSES},
    **dict.fromkeys(
        ("subprocess.Popen", "_winapi.CreateProcess", "webbrowser.open"), "start programs"
    ),
}
# Events that change files, and how many of their first arguments are paths.
CHANGES = {
    **dict.fromkeys(
        ("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "os.chown"), 1
    ),
    **dict.fromkeys(("os.utime", "shutil.rmtree", "sqlite3.connect", "open"), 1),
    **dict.fromkeys(("os.rename", "os.link", "os.symlink"), 2),
}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

MayRead = Callable[[Path], bool] | None

# While a script runs: its folder, what it may read, and the threads that are not its own.
_active: list[tuple[Path, MayRead, set[int | None]]] = []


@contextmanager
def guarded(folder: Path, may_read: MayRead) -> Iterator[None]:
    _install_hook()
    bystanders = {thread.ident for thread in threading.enumerate()} - {threading.get_ident()}
    _active.append((folder.resolve(), may_read, bystanders))
    try:
        yield
    finally:
        _active.clear()


@cache
def _install_hook() -> None:
    """Installs the audit hook only once, since Python cannot remove one."""
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _active or (event not in REFUSED and event not in CHANGES):
        return
    folder, may_read, bystanders = _active[0]
    if threading.get_ident() in bystanders:
        return
    if event in REFUSED:
        raise PermissionError(f"A script may not {REFUSED[event]}")
    reads = event == "open" and not arguments[2] & WRITING
    for path in arguments[: CHANGES[event]]:
        if isinstance(path, int) or (name := os.fsdecode(path)) == os.devnull:
            continue
        if reads and may_read and not may_read(Path(name).resolve()):
            raise PermissionError(f"A script may not read {name}")
        if not reads and not Path(name).resolve().is_relative_to(folder):
            raise PermissionError(f"A script may not change {name}")
