"""Reads a file of JSON objects, one a line, and names a bad line by its number."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from ...base.errors import HousewrightError
from ...base.files import read_text
from ...base.limits import HOME_FILE_SIZE

Item = TypeVar("Item")
Json = dict[str, Any]
KIND_NAMES = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


class BadLine(Exception):
    def __init__(self, fault: str, cure: str = "Mend that line, or remove it.") -> None:
        super().__init__(f"{fault}. {cure}")


def read_lines(path: Path, read: Callable[[Json], Item]) -> Iterator[Item]:
    text = read_text(path, HOME_FILE_SIZE)
    for number, line in enumerate(re.finditer(r"^.*", text, re.MULTILINE), 1):
        if content := line[0].lstrip("\ufeff").strip():  # files that were joined keep their marks
            try:
                yield read(_object(content))
            except BadLine as fault:
                raise HousewrightError(f"{path}, line {number}: {fault}") from None


def field(data: Any, name: str, *kinds: type) -> Any:
    if not isinstance(data, dict) or name not in data:
        raise BadLine(f'"{name}" is missing')
    if type(data[name]) not in kinds:
        raise BadLine(f'"{name}" must be {" or ".join(KIND_NAMES[kind] for kind in kinds)}')
    return data[name]


def identifier(data: Json, name: str) -> str:
    if isinstance(number := data.get(name), float) and number.is_integer():  # as pandas writes
        return str(int(number))
    return str(field(data, name, str, int)).strip()


def _object(line: str) -> Json:
    try:
        data = json.loads(line)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise BadLine(f"it is not one whole JSON object ({fault})") from None
    except (ValueError, RecursionError):
        raise BadLine("it is nested too deeply, or a number is too long") from None
    if not isinstance(data, dict):
        raise BadLine("it is not a JSON object, and each line must be one")
    return data
