"""Finds the commands, or the tool calls, in a reply that came as text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...base.files import json_in
from .commands import Command, read_commands

LONGEST_LIST = 20_000  # characters; without a bound, a flood of brackets takes quadratic time

_FENCE = re.compile(r"^\s*```[\w-]*\s*?\n|```\s*$")
_MARK = re.compile(r"""[{}]|\[(?=\s*["{])""")


def read_answer(text: str) -> list[Command] | None:
    """The last braces or JSON list with a command, or a text of only commands. Else None."""
    text = _spoken(text)
    if (data := json_in(text)) is not None:
        return _from_json(data)
    runs = [[each for group in run for each in _in_group(group)] for run in _runs(text)]
    if runs:
        return next((run for run in runs[::-1] if any(c.is_readable for c in run)), runs[-1])
    bare = read_commands(text)
    return bare if bare and all(command.is_readable for command in bare) else None


def read_calls(text: str) -> list[dict[str, Any]]:
    """Each JSON object with a `name`, amid any prose or tags, unless the text has an answer."""
    text = _spoken(text)
    if (data := json_in(text)) is not None:
        found = data if isinstance(data, list) else [data]
    else:
        found = [json_in(text[start:end]) for start, end in _groups(text)]
    calls = [each for each in found if isinstance(each, dict) and "name" in each]
    return [] if calls and any(c.is_readable for c in read_answer(text) or []) else calls


def _spoken(text: str) -> str:
    """Without the model's reasoning, closed or not, and without a fence around the rest."""
    text = text.rpartition("</think>")[2].partition("<think>")[0].strip()
    return _FENCE.sub("", text).strip() if text.startswith("```") else text


def _runs(text: str) -> Iterator[list[str]]:
    """Groups with only a comma or space between them are one answer."""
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
