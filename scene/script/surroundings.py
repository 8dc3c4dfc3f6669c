"""A script's own streams, folder, environment and imports. All are put back when it ends."""

import builtins
import io
import logging
import os
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from typing import Any

from ...base.keys import harmless_environment
from ...base.limits import MEGABYTE, SCRIPT_OUTPUT
from ...sandbox.job import Job

SKIPPED_FOLDER = "Skipped making a folder: a script need only build the house."


@contextmanager
def patched(owner: object, **values: Any) -> Iterator[None]:
    """Sets attributes, and puts the old ones back whatever the script did to them."""
    before = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            if before[name] != value or isinstance(value, list):
                setattr(owner, name, value)
        yield
    finally:
        for name, value in before.items():
            if getattr(owner, name) != value:
                setattr(owner, name, value)


@contextmanager
def added(owner: type, **methods: Any) -> Iterator[None]:
    """Gives a class methods that it otherwise inherits."""
    for name, method in methods.items():
        setattr(owner, name, method)
    try:
        yield
    finally:
        for name in methods:
            delattr(owner, name)


class BoundedOutput(io.RawIOBase):
    """A capped output file. The start is written at once, to survive a crash; the end last."""

    name = "<output>"

    def __init__(self, path: Path, most_bytes: int) -> None:
        self._file = path.open("wb", buffering=0)
        self._half = self._room = most_bytes // 2
        self._tail: deque[bytes] = deque()
        self._tail_size = self._overflow = 0

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", newline="\n", write_through=True)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        head, rest = bytes(data[: self._room]), bytes(data[self._room :])
        if self._file.closed:  # a stream that the script left behind
            return len(data)
        if head:
            self._room -= self._file.write(head)
        if rest:
            self._overflow += len(rest)
            self._tail.append(rest[-self._half :])
            self._tail_size += len(self._tail[-1])
            while self._tail_size - len(self._tail[0]) >= self._half > 0:
                self._tail_size -= len(self._tail.popleft())
        return len(data)

    def close(self) -> None:
        """Does nothing, so that a script that closes or rewraps its output loses nothing."""

    def finish(self) -> None:
        tail = b"".join(self._tail)
        if self._overflow > self._half:
            kept = tail[-max(self._half - 100, 1) :]  # room for the notice
            dropped = f"{self._overflow - len(kept):,} bytes of output dropped"
            tail = f"\n[… {dropped}; {SCRIPT_OUTPUT.variable} keeps more …]\n".encode() + kept
        with self._file:
            self._file.write(tail)


@contextmanager
def own_surroundings(job: Job, warnings: list[str]) -> Iterator[None]:
    work = job.work.resolve()

    def leave(status: int = 1) -> None:
        raise SystemExit(f"os._exit({status})")

    output = BoundedOutput(job.output, int(SCRIPT_OUTPUT.value * MEGABYTE))
    with ExitStack() as stack:
        stack.callback(output.finish)
        job.running.touch()
        stack.callback(job.running.unlink, missing_ok=True)
        stack.callback(_set_environment, dict(os.environ))
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        _set_environment(harmless_environment())
        streams = {"stdin": io.StringIO(), "stdout": output.as_text(), "stderr": output.as_text()}
        stack.enter_context(patched(sys, **streams, argv=["script.py"]))
        stack.callback(_flush_standard_output)
        stack.enter_context(patched(logging.root, handlers=[], level=logging.WARNING))
        stack.enter_context(patched(os, _exit=leave, abort=leave))
        stack.enter_context(patched(tempfile, tempdir=str(work)))
        stack.enter_context(chdir(work))
        stack.enter_context(_redirected_paths(job, warnings))
        yield


@contextmanager
def _redirected_paths(job: Job, warnings: list[str]) -> Iterator[None]:
    """Redirects paths for scripts that make a folder for a skipped save, then put a log in it.

    Such a folder is not made, and its files go to the working folder. The user's own script also
    finds the files beside it by their bare names.
    """
    work, skipped, make, enter, open_file = job.work.resolve(), set(), os.mkdir, os.chdir, io.open

    def mkdir(path: Any, *mode: int, **where: Any) -> None:
        if (folder := Path(os.fsdecode(path)).resolve()).is_relative_to(work):
            make(path, *mode, **where)
        elif not folder.exists():
            warnings.extend({SKIPPED_FOLDER} - {*warnings})
            skipped.add(folder)

    def placed(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if isinstance(file, str | os.PathLike):
            if skipped and Path(file).resolve().parent in skipped:
                file = work / Path(file).name
            elif job.file and "r" in mode and not os.path.exists(file):
                file = Path(job.file).parent / file
        return open_file(file, mode, *arguments, **options)

    def chdir(path: Any) -> None:
        enter(work if skipped and Path(path).resolve() in skipped else path)

    with (
        patched(os, mkdir=mkdir, chdir=chdir),
        patched(io, open=placed),
        patched(builtins, open=placed),
    ):
        yield


@contextmanager
def own_imports(job: Job, sources: list[str]) -> Iterator[None]:
    """Lets a script import its neighbours, then unloads them and adds their text to `sources`."""
    beside, before, path = Path(job.file or job.work / "script.py").parent, {*sys.modules}, sys.path
    sys.path = [*path, str(beside)]
    try:
        with patched(sys, dont_write_bytecode=True):
            yield
    finally:
        added, sys.path = {*sys.path} - {*path} | {str(beside)}, path
        for name in sys.modules.keys() - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            # A virtual environment there has its own place on the path.
            home = next((str(up) for up in file.parents if str(up) in {*added, *path}), None)
            if file.suffix == ".py" and home in added:
                del sys.modules[name]
                with suppress(OSError):
                    sources.append(file.read_text("utf-8", "replace"))


def _flush_standard_output() -> None:
    with suppress(Exception):  # the script may have put anything there
        sys.stdout.flush()


def _set_environment(wanted: dict[str, str]) -> None:
    for name in os.environ.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update(wanted.items() - os.environ.items())
