"""Reads commands in their three forms. They are parsed, never evaluated, and nothing is refused:
what cannot be read becomes a command that matches no other.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from ...base.files import json_in

NO_ROOM = "None"  # of a device that roams, such as a vacuum robot
ERROR_INPUT = "error_input"
LONGEST = 500  # characters of one command; HomeBench's longest has under 60
MOST_WRAPPINGS = 3  # braces or square brackets around a list of commands

_NAME = re.compile(r"[\w-]+")
_CALL = re.compile(r"(?:([\w-]+)\.)?([\w-]+)\.([\w-]+)\s*\((.*)\)", re.DOTALL)
_NUMBER = re.compile(r"[+-]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20})(e[+-]?\d{1,2})?", re.A | re.I)
_MARKS = re.compile(r"[][(){},\n]")
_OBJECT = re.compile(r"""\{\s*["']\w+["']\s*:""")
_QUOTES = "'\"`"

LONGEST_LIST = 20_000  # characters; without a bound, a flood of brackets takes quadratic time

_FENCE = re.compile(r"^\s*```[\w-]*\s*?\n|```\s*$")
_MARK = re.compile(r"""[{}]|\[(?=\s*["{])""")


class Command(NamedTuple):
    room: str = ""
    device: str = ""
    method: str = ""
    value: str = ""  # in one spelling; of an unreadable command, all its text

    @property
    def is_readable(self) -> bool:
        return bool(self.method)

    def __str__(self) -> str:
        if not self.device:
            return self.method or self.value
        room = "" if self.room == NO_ROOM else f"{self.room}."
        return f"{room}{self.device}.{self.method}({self.value})"


REFUSAL = Command(method=ERROR_INPUT)


def read_commands(given: Any) -> list[Command]:
    """A list of commands, one command, or a text of several with commas between them."""
    if isinstance(given, str) and (parsed := json_in(given)):
        given = parsed
    commands: list[Command] = []
    for item in given if isinstance(given, list | tuple) else [given]:
        commands += _listed(item, MOST_WRAPPINGS) if isinstance(item, str) else [_from_object(item)]
    return commands


def _listed(text: str, wrappings: int) -> Iterator[Command]:
    text = text.strip().removeprefix("'''").removesuffix("'''")
    for item in filter(None, map(str.strip, _split(text))):
        if _OBJECT.match(item):
            yield _from_object(data) if (data := json_in(item)) else _unreadable(item)
        elif wrappings and item[0] + item[-1] in ("{}", "[]"):
            yield from _listed(item[1:-1], wrappings - 1)
        else:
            yield _from_text(item)


def _split(text: str) -> Iterator[str]:
    """Splits the text at each comma and line end that is outside brackets."""
    start = depth = 0
    for mark in _MARKS.finditer(text):
        if mark[0] in "([{":
            depth += 1
        elif mark[0] in ")]}":
            depth = max(depth - 1, 0)
        elif not depth:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _from_text(text: str) -> Command:
    return _from_short_text(text) if len(text) <= LONGEST else _unreadable(text)


@lru_cache(maxsize=4096)
def _from_short_text(text: str) -> Command:
    bare = _unquoted(text)
    if bare == ERROR_INPUT:
        return REFUSAL
    if not (call := _CALL.fullmatch(bare)):
        return _unreadable(text)
    return Command(call[1] or NO_ROOM, call[2], call[3], _value(call[4]))


def _from_object(item: Any) -> Command:
    if isinstance(item, Mapping):
        names = item.get("room_name") or NO_ROOM, item.get("device_name"), item.get("api_name")
        room, device, method = (name.strip() if isinstance(name, str) else "" for name in names)
        value = item.get("value")
        text = "" if value is None else value if isinstance(value, str) else _as_json(value)
        if all(map(_NAME.fullmatch, (room, device, method))) and len(text) <= LONGEST:
            return Command(room, device, method, _value(text))
    return _unreadable(_as_json(item))


def _value(text: str) -> str:
    """Normalises a value: `40`, `40.0` and `"40"` are equal, and so are `(1, 2)` and `[1, 2]`."""
    text = _unquoted(text)
    inner = text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text
    parts = [_unquoted(part) for part in inner.split(",")]
    if not all(map(_NUMBER.fullmatch, parts)):
        return text
    return ", ".join(format(Decimal(part).normalize() + 0, "f") for part in parts)


def _unquoted(text: str) -> str:
    text = text.strip()
    while len(text) > 1 and text[0] == text[-1] and text[0] in _QUOTES:
        text = text[1:-1].strip()
    return text


def _as_json(item: Any) -> str:
    try:
        return json.dumps(item, ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError):
        return "…"


def _unreadable(text: str) -> Command:
    return Command(value=text if len(text) <= LONGEST else f"{text[:LONGEST]}…")


def read_answer(text: str) -> list[Command] | None:
    """Reads commands from the last braces or JSON list with any, or from bare text. Else None."""
    text = _spoken(text)
    if (data := json_in(text)) is not None:
        return _from_json(data)
    runs = [[each for group in run for each in _in_group(group)] for run in _runs(text)]
    if runs:
        return next((run for run in runs[::-1] if any(c.is_readable for c in run)), runs[-1])
    bare = read_commands(text)
    return bare if bare and all(command.is_readable for command in bare) else None


def read_calls(text: str) -> list[dict[str, Any]]:
    """Finds tool calls, as JSON objects with a `name`, in a text that holds no final answer."""
    text = _spoken(text)
    if (data := json_in(text)) is not None:
        found = data if isinstance(data, list) else [data]
    else:
        found = [json_in(text[start:end]) for start, end in _groups(text)]
    calls = [each for each in found if isinstance(each, dict) and "name" in each]
    return [] if calls and any(c.is_readable for c in read_answer(text) or []) else calls


def _spoken(text: str) -> str:
    """Strips the model's reasoning, closed or not, and a code fence around the rest."""
    text = text.rpartition("</think>")[2].partition("<think>")[0].strip()
    return _FENCE.sub("", text).strip() if text.startswith("```") else text


def _runs(text: str) -> Iterator[list[str]]:
    """Yields each answer: a run of bracketed groups with only a comma or space between them."""
    run: list[str] = []
    last = 0
    for start, end in _groups(text):
        if run and text[last:start].strip() not in ("", ","):
            yield run
            run = []
        run.append(text[start:end])
        last = end
    if run:
        yield run


def _groups(text: str) -> Iterator[tuple[int, int]]:
    """Where the outermost braces, and JSON lists that hold a command, start and end."""
    start = end = depth = 0
    for mark in _MARK.finditer(text):
        if mark.start() < end:
            continue
        if mark[0] == "{":
            start, depth = start if depth else mark.start(), depth + 1
        elif mark[0] == "}":
            if depth and not (depth := depth - 1):
                yield start, mark.end()
        elif not depth and (end := _end_of_list(text, mark.start())):
            yield mark.start(), end


def _end_of_list(text: str, start: int) -> int:
    with suppress(ValueError, RecursionError):
        data, length = json.JSONDecoder().raw_decode(text[start : start + LONGEST_LIST])
        if any(command.is_readable for command in read_commands(data)):
            return start + length
    return 0


def _in_group(group: str) -> list[Command]:
    data = json_in(group)
    return read_commands(group) if data is None else _from_json(data)


def _from_json(data: object) -> list[Command]:
    if isinstance(data, dict) and "commands" in data:
        data = data["commands"]
    return read_commands(data) if data else []
