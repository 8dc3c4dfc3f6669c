"""Measures and ends a child process together with all that it started."""

import subprocess
from contextlib import suppress

import psutil


def memory_in_use(process: subprocess.Popen[bytes]) -> int:
    """The resident bytes of the largest process in the family; forks share most of theirs."""
    sizes = [0]
    for member in _family(process):
        with suppress(psutil.Error):
            sizes.append(member.memory_info().rss)
    return max(sizes)


def end(process: subprocess.Popen[bytes]) -> None:
    for member in _family(process):
        with suppress(psutil.Error):
            member.kill()
    process.wait()


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.Error):
        if process.poll() is None:
            parent = psutil.Process(process.pid)
            return [*parent.children(recursive=True), parent]
    return []
