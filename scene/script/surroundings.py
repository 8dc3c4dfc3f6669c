"""A script's own streams, folder, environment and imports. All are put back when it ends."""

import builtins
import io
import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from typing import Any

from ...base.keys import harmless_environment
from ...base.limits import MEGABYTE, SCRIPT_OUTPUT
from ..job import Job
from .output import BoundedOutput
from .patching import patched

SKIPPED_FOLDER = "Skipped making a folder: a script need only build the house."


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
        stack.enter_context(_forgiving_paths(job, warnings))
        yield


@contextmanager
def _forgiving_paths(job: Job, warnings: list[str]) -> Iterator[None]:
    """Scripts make a folder for a save that is skipped, and then put a log in it.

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
    """Modules from beside the script are forgotten, and their text is added to `sources`."""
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
