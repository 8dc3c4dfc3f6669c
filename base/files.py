"""Reads text as people save it, and writes files so that a crash leaves no half of one."""

import codecs
import gc
import json
import os
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

from .errors import HousewrightError
from .limits import MEGABYTE, Limit

DEEPEST = 100  # brackets; copying or writing data recurses once for each
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, limit: Limit | None = None) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    try:
        if limit:
            limit.enforce(path.stat().st_size / MEGABYTE, str(path))
        data = path.read_bytes()
    except OSError as error:
        raise HousewrightError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path, limit: Limit | None = None) -> Any:
    return parse_json(read_text(path, limit), str(path))


def parse_json(text: str | bytes, source: str) -> Any:
    try:
        with _uncollected():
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


@contextmanager
def _uncollected() -> Iterator[None]:
    """JSON makes no cycles, and looking for some takes most of a large file's time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def json_in(text: str) -> Any:
    """The list or object that the whole of a model's text is, if that can be stored again."""
    if not text.lstrip().startswith(("[", "{")):
        return None
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", text))
    try:
        return json.loads(text, parse_constant=str) if max(depths) <= DEEPEST else None
    except (ValueError, RecursionError):
        return None


def write_file(path: Path, content: str | bytes, durable: bool = True) -> None:
    """One that is not `durable` outlasts a crash, but a power cut may leave it empty."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the path's place once it is whole."""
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
    """Takes the room now, so that the file can still be written once the disk has filled."""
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
    write_file(path, json.dumps(data, indent=indent, ensure_ascii=False) + "\n")
