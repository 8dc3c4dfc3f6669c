"""Child processes: starting, measuring and ending them, and waiting for one without blocking."""

import os
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

READINGS = 10  # of memory between searches for child processes, which scan every process

Result = TypeVar("Result")
# Work that waits for another process, and yields after each poll. The sidebar advances it
# from a timer, since Blender supports no lasting thread.
Steps = Generator[None, None, Result]

POLL = 0.05  # s that a poll blocks, where nothing else needs the thread


def python_path() -> str:
    """For a child, which finds an extension's wheels only through the path that Blender made."""
    # Blender's own scripts hold a `bpy` that works only inside it, and would hide the wheel.
    return os.pathsep.join(p for p in sys.path if p and not Path(p, "bpy", "ops.py").exists())


def in_use(process: subprocess.Popen[bytes]) -> Iterator[tuple[int, int]]:
    """Yields, in bytes, the largest memory use in a process tree and the size of its deleted files.

    The largest is taken, not the sum, since forks share most of their memory.
    """
    while True:
        family = _family(process)
        for _ in range(READINGS):
            sizes, unlinked = [0], 0
            for member in family:
                with suppress(psutil.Error, OSError):
                    sizes.append(member.memory_info().rss)
                    opened = (each.stat() for each in Path(f"/proc/{member.pid}/fd").glob("*"))
                    unlinked += sum(each.st_size for each in opened if not each.st_nlink)
            yield max(sizes), unlinked


def end(process: subprocess.Popen[bytes]) -> None:
    for member in _family(process):
        with suppress(psutil.Error):
            member.kill()
    process.wait()


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.Error):
        if process.poll() is None:
            parent = psutil.Process(process.pid)
            return [parent, *parent.children(recursive=True)]  # first, or it may fork again
    return []


def finish(steps: Steps[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value
