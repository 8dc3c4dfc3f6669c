"""Reads text and JSON, writes files atomically and never over a user's, and checks disk room."""

import errno
import json
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from .errors import HarnessError, HousewrightError
from .limits import MEGABYTE, Limit

DRAFT = f".{'[0-9a-f]' * 8}.tmp"  # as a glob
DEEPEST = 100  # brackets; copying or writing data recurses once for each

HEAD = 4096  # bytes that are read to recognise a file that we wrote
SUBMISSION = r'\{"format_version": ?\d+, ?"members": ?\['

# Enough for the files of a few large houses, and for every reply that is on its way.
LEAST_ROOM = 16  # MB
NO_ROOM = {errno.ENOSPC, errno.EFBIG, errno.EDQUOT}


def read_text(path: Path, limit: Limit | None = None) -> str:
    """Reads UTF-8, UTF-16 or Windows-1252 text, and normalises its line ends."""
    try:
        if limit:
            limit.enforce(path.stat().st_size / MEGABYTE, str(path))
        data = path.read_bytes()
    except OSError as error:
        raise HousewrightError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    from bs4 import UnicodeDammit  # it is slow to load, and `--help` reads nothing

    encodings = [json.detect_encoding(data), "windows-1252"]
    text = data and UnicodeDammit(data, user_encodings=encodings).unicode_markup
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path, limit: Limit | None = None) -> Any:
    return parse_json(read_text(path, limit), str(path))


def parse_json(text: str | bytes, source: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        fault = (
            f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
            if text.strip()
            else "it is empty"
        )
    except (RecursionError, ValueError):
        fault = "it is nested too deeply, or a number is too long"
    raise HousewrightError(f"{source} is not valid JSON: {fault}. Mend it, or write it again.")


def json_in(text: str) -> Any:
    """Parses text that is one JSON list or object. Returns None if it is not, or nests too deep."""
    if not text.lstrip().startswith(("[", "{")):
        return None
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", text))
    try:
        return json.loads(text, parse_constant=str) if max(depths) <= DEEPEST else None
    except (ValueError, RecursionError):
        return None


def write_file(path: Path, content: str | bytes, durable: bool = True) -> None:
    """Writes a file atomically. Unless it is `durable`, a power cut may leave it empty."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path, which replaces `path` if the block succeeds."""
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HousewrightError(
            f"Cannot write {path}: {error.strerror}. Choose another place, or make room."
        ) from None


@contextmanager
def reserved(path: Path, size: int) -> Iterator[Callable[[str], None]]:
    """Reserves disk space for a file, and yields a function that writes it even on a full disk."""
    with ExitStack() as stack:
        file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        file.write(bytes(size))
        file.flush()

        def write(text: str) -> None:
            file.seek(0)
            file.write(text.encode())
            file.truncate()
            os.fsync(file.fileno())
            stack.close()

        yield write


def write_json(path: Path, data: Any, indent: int | None = 2) -> None:
    write_file(path, as_json(data, indent))


def as_json(data: Any, indent: int | None = 2) -> str:
    return json.dumps(data, indent=indent, ensure_ascii=False) + "\n"


def require_ours(path: Path, start: str, cure: str) -> None:
    """Raises unless `path` is absent, empty, or a file that begins with the pattern `start`."""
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


def require_room(folder: Path, reclaimable: int = 0) -> None:
    """Raises if the disk is nearly full. `reclaimable` bytes count as free."""
    if shutil.disk_usage(folder).free + reclaimable < LEAST_ROOM * MEGABYTE:
        raise HousewrightError(
            f"The disk is full: {folder} has less than {LEAST_ROOM} MB of space left. Make room."
        )


def rule_out_full_disk(job: Path) -> None:
    """Raises if a job failed on a full disk, unless the job's own files filled it."""
    written = sum(path.stat().st_size for path in job.rglob("*") if path.is_file())
    require_room(job.parent, written)


def can_write(folder: Path) -> bool:
    """Tries a write, since a quota or a limit on file size does not show in the free space."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(LEAST_ROOM * MEGABYTE))
    except OSError:
        return False
    return True


def explained(error: Exception) -> HousewrightError:
    """Converts any error to a `HousewrightError`. Call it while that error is being handled."""
    if isinstance(error, HousewrightError):
        return error
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return HousewrightError(
            f"Cannot write {error.filename or 'a file'}: {error.strerror}. Make room."
        )
    return HarnessError.caught()
