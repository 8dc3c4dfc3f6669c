"""Finds and parses JSON as models write it, and Python literals. Nothing is ever evaluated."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ....base.errors import HousewrightError
from ....base.limits import MEGABYTE, PLAN_SIZE

LOOSE_WEIGHT = 16
_STRING = (
    r'"""(?s:.*?)"""|' + r"'''(?s:.*?)'''|" + r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
)
_COMMENT = r"(?://|#)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_TOKEN = re.compile(rf"{_STRING}|(?P<comment>{_COMMENT})|```|[][{{}}]")
_GAP = r"\s*+(?:(?://|#)[^\n]{0,200}+\s*+|/\*[^*]{0,200}+\*/\s*+){0,20}+"
_START = re.compile(rf"""(?:\[{_GAP})?\{{{_GAP}(?:["'“][^"'”\n]{{1,60}}["'”]|\w{{1,60}})\s*+:""")
_COMMENT_LINE = re.compile(r"[ \t]*#")
_TYPED = str.maketrans("“”−\xa0", '""- ')  # undoes a word processor
_NAMES = {"true": True, "false": False, "null": None}


@dataclass(frozen=True)
class Bracketed:
    text: str
    line: int  # where it starts, from 1
    is_closed: bool


def blocks(text: str) -> Iterator[Bracketed]:
    """Each outermost object, or list of objects, that stands in prose, a fence or Python."""
    at, line = 0, 1
    while start := _START.search(text, at):
        lead = text[at : start.start()]
        line += lead.count("\n")
        if _COMMENT_LINE.match(lead.rpartition("\n")[2]):
            end = text.find("\n", start.start()) % (len(text) + 1)
        else:
            end, is_closed = _end(text, start.start())
            yield Bracketed(text[start.start() : end], line, is_closed)
        at, line = end, line + text.count("\n", start.start(), end)


def is_elided(block: Bracketed) -> bool:
    """Whether the block has "..." for a value, and so is only a sketch of an object."""
    return bool(re.search(r"\.\.\.|…", _TOKEN.sub("", block.text)))


def parse(block: Bracketed) -> Any:
    """Parses a block. Trailing commas, comments, either quote, bare keys, tuples, `True` pass."""
    if not block.is_closed:
        raise HousewrightError(
            f"The object that starts on line {block.line} is never closed. Add what is missing."
        )
    try:
        try:
            return json.loads(block.text, object_pairs_hook=table)
        except json.JSONDecodeError:
            require_small(block.text)
            with suppress(SyntaxError):
                return _literal(block.text)
            return _literal(block.text.translate(_TYPED))
    except SyntaxError as error:
        fault = f"line {block.line + (error.lineno or 1) - 1}: {error.msg.rstrip('.?')}"
    except (RecursionError, MemoryError, ValueError):
        fault = "it is nested too deeply, or holds a number or a character that cannot be read"
    raise HousewrightError(f"It is not valid JSON or a Python literal ({fault}). Mend it.")


def require_small(text: str) -> None:
    """Applies a tighter size limit to literals and YAML, whose trees take far more memory."""
    subject = f"It is not strict JSON, so its size counts {LOOSE_WEIGHT} times, and"
    PLAN_SIZE.enforce(LOOSE_WEIGHT * len(text) / MEGABYTE, subject)


def _literal(text: str) -> Any:
    return _value(ast.parse(_TOKEN.sub(_without_comment, text), mode="eval").body)


def _end(text: str, start: int) -> tuple[int, bool]:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] == "```":
            return token.start(), False
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if not depth:
            return token.end(), True
    return len(text), False


def _without_comment(token: re.Match[str]) -> str:
    return "\n" * token[0].count("\n") if token["comment"] else token[0]


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() | None as value):
            return value
        case ast.Name(id=name) if name in _NAMES:
            return _NAMES[name]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, ast.Constant(int() | float() as number)):
            return -number if isinstance(sign, ast.USub) else number
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            names = (key.id if isinstance(key, ast.Name) else str(_value(key)) for key in keys)
            return table(zip(names, map(_value, values), strict=True))
    line = getattr(node, "lineno", 1)
    raise SyntaxError("only plain values are read, not names, sums or calls", ("", line, 1, ""))


def table(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise HousewrightError(f"{key[:60]!r} is given twice, with two values. Keep one.")
    return found
