"""Finds the commands in an answer that came as text."""

import re
from collections.abc import Iterator

from .commands import Command, json_in, read_commands

_FENCE = re.compile(r"^\s*```[\w-]*\s*?\n|```\s*$")
_BRACE = re.compile(r"[{}]")


def read_answer(text: str) -> list[Command] | None:
    """The last braces that hold a command, or a text of nothing but commands. Else None."""
    text = spoken(text)
    if (data := json_in(text)) is not None:
        return _from_json(data)
    runs = [[each for group in run for each in _in_braces(group)] for run in _runs(text)]
    if runs:
        return next((run for run in runs[::-1] if any(c.is_readable for c in run)), runs[-1])
    bare = read_commands(text)
    return bare if bare and all(command.is_readable for command in bare) else None


def spoken(text: str) -> str:
    """Without the model's reasoning, closed or not, and without a fence around the rest."""
    text = text.rpartition("</think>")[2].partition("<think>")[0].strip()
    return _FENCE.sub("", text).strip() if text.startswith("```") else text


def _runs(text: str) -> Iterator[list[str]]:
    """Outermost braces. Those with only a comma or space between them are one answer."""
    run: list[str] = []
    start = end = depth = 0
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            start, depth = start if depth else brace.start(), depth + 1
        elif depth and not (depth := depth - 1):
            if run and text[end:start].strip() not in ("", ","):
                yield run
                run = []
            end = brace.end()
            run.append(text[start:end])
    if run:
        yield run


def _in_braces(group: str) -> list[Command]:
    data = json_in(group)
    return read_commands(group) if data is None else _from_json(data)


def _from_json(data: object) -> list[Command]:
    if isinstance(data, dict) and "commands" in data:
        data = data["commands"]
    return read_commands(data) if data else []
