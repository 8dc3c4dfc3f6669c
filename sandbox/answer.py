"""Prepares and reads a job's folder. A script may write anything there, so nothing is trusted."""

import os
import tempfile
import uuid
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from ..base.errors import FrameError
from ..base.limits import MEGABYTE, SCRIPT_OUTPUT
from ..validation.frame.frame import solid_frame
from ..validation.frame.geometry.arrays import Floats
from ..validation.frame.geometry.boxes import Boxes
from .job import Build, Failure, Job

LEAST_FILE = 4096  # bytes that any file takes
DEEPEST = 32  # folders

Text = Annotated[str, Field(max_length=100_000)]


class _Members(BaseModel):
    names: list[Text]
    warnings: Annotated[tuple[Text, ...], Field(max_length=100)]
    centres: str
    axes: str
    half: str
    notches: dict[str, str]


class _Answer(BaseModel):
    failure: Failure | None
    error: Text
    line: Annotated[int, Field(ge=0, lt=2**31)] | None
    frame: _Members | None = None


def read_build(job: Job, answer: Any) -> Build | None:
    """Validates a worker's answer. Returns None if our own code could not have written it."""
    try:
        given = _Answer.model_validate(answer)
        if given.failure:
            return Build(failure=given.failure, error=given.error, line=given.line)
        if not (members := given.frame) or not (job.script is None or is_plain(job.blend)):
            return None
        count = len(members.names)
        boxes = Boxes(
            _numbers(members.centres, count, 3),
            _numbers(members.axes, count, 3, 3),
            _numbers(members.half, count, 3),
        )
        notches = {name: _numbers(its, -1, 8, 3) for name, its in members.notches.items()}
        with np.errstate(all="ignore"):
            square = np.allclose(boxes.axes @ boxes.axes.transpose(0, 2, 1), np.eye(3), atol=1e-3)
            frame = solid_frame(members.names, boxes, warnings=members.warnings, notches=notches)
    except (ValueError, FrameError):
        return None
    return Build(frame) if square and len(frame) and notches.keys() <= set(frame.names) else None


def is_plain(file: Path) -> bool:
    return file.is_file() and not file.is_symlink() and os.access(file, os.R_OK)


def size_of(folder: Path) -> float:
    """Returns a folder's size in bytes, or infinity if it cannot be measured."""
    total, waiting = 0, [(str(folder), 0)]
    while waiting:
        place, depth = waiting.pop()
        try:
            with os.scandir(place) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, LEAST_FILE)
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append((entry.path, depth + 1))
        except (FileNotFoundError, NotADirectoryError):
            continue  # the script is still at work
        except OSError:
            return float("inf")
        if depth > DEEPEST:
            return float("inf")
    return total


def empty(folder: Path) -> None:
    """Empties a folder, even with subfolders too deep or too locked for `rmtree`."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for inner in list(entry.iterdir()):
                if inner.is_dir() and not inner.is_symlink():
                    inner.chmod(0o700)
                inner.rename(folder / uuid.uuid4().hex)
            entry.rmdir()


def _numbers(text: str, *shape: int) -> Floats:
    return np.frombuffer(b64decode(text)).reshape(shape).copy()


@contextmanager
def staged(job: Job, base: bytes | None, inside: Path) -> Iterator[Job]:
    """Yields the job with a temporary folder, and with the house that it builds on beside that."""
    with tempfile.TemporaryDirectory(dir=inside, ignore_cleanup_errors=True) as place:
        (folder := Path(place, "job")).mkdir()
        if base:
            (kept := Path(place, "kept.blend")).write_bytes(base)
            job = replace(job, base=str(kept))
        yield replace(job, folder=str(folder))


def with_files(build: Build, job: Job) -> Build:
    """Adds to a build what the script printed, and the scene that it saved."""
    if is_plain(job.output):
        with job.output.open(encoding="utf-8", errors="replace") as printed:
            build = replace(build, output=printed.read(int(SCRIPT_OUTPUT.value * MEGABYTE)))
    has_scene = build.frame is not None and is_plain(job.blend)
    return replace(build, blend=job.blend.read_bytes()) if has_scene else build
