"""Refuses a script's use of the network, other programs and files outside its folder."""

import os
import sys
import threading
from collections.abc import Iterator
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

# While a script runs: its folder, and the threads that were there before and are not its own.
_active: list[tuple[Path, set[int | None]]] = []


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    _install_hook()
    bystanders = {thread.ident for thread in threading.enumerate()} - {threading.get_ident()}
    _active.append((folder.resolve(), bystanders))
    try:
        yield
    finally:
        _active.clear()


@cache
def _install_hook() -> None:
    """Once only: Python cannot remove an audit hook."""
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _active or (event not in REFUSED and event not in CHANGES):
        return
    folder, bystanders = _active[0]
    if threading.get_ident() in bystanders or (event == "open" and not arguments[2] & WRITING):
        return
    if event in REFUSED:
        raise PermissionError(f"A script may not {REFUSED[event]}. It need only build the house.")
    for path in arguments[: CHANGES[event]]:
        if isinstance(path, int) or os.fsdecode(path) == os.devnull:
            continue
        if not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
            raise PermissionError(
                f"A script may not change files outside its working folder: {os.fsdecode(path)}"
            )
