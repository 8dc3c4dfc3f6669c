"""Splits Markdown, as models write it, into its fenced blocks."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from .syntax import imports_bpy, is_code, parse

_OPENING = re.compile(r"([^`]*?)(`{3,}|~{3,})[ \t]*\{?\.?([\w+#-]*)([^`]*)")
_PYTHON = re.compile(r"py|python[\d.]*|py3|bpy|blender", re.IGNORECASE)
_MOST_INNER_FENCES = 8


@dataclass(frozen=True)
class Block:
    lead_in: str  # the prose since the block before
    language: str
    text: str
    closed: bool

    @property
    def is_python(self) -> bool:
        if self.language:
            return bool(_PYTHON.fullmatch(self.language))
        return imports_bpy(self.text) or is_code(self.text)


def fenced_blocks(text: str) -> Iterator[Block]:
    lines = text.split("\n")
    prose_from = at = 0
    while at < len(lines):
        if not (opening := _opening(lines, at)):
            at += 1
            continue
        before, fence, language, rest = opening.groups()
        first = [rest.strip()] if imports_bpy(rest) else []
        end = _closing(lines, at + 1, fence)
        body = [
            *first,
            *lines[at + 1 : end],
            *(line.partition(fence)[0] for line in lines[end : end + 1]),
        ]
        lead_in = " ".join([*lines[prose_from:at], before]).strip()
        if language.lower() in ("markdown", "md"):
            yield from fenced_blocks("\n".join(body))
        else:
            yield Block(lead_in, language, _dedented(body), end < len(lines))
        prose_from = at = end + 1


def _opening(lines: list[str], at: int) -> re.Match[str] | None:
    line = lines[at]
    opening = _OPENING.fullmatch(line) if "```" in line or "~~~" in line else None
    if opening and opening[1].strip():
        # After prose on its line, a fence is only being mentioned unless code follows at once.
        following = "".join(lines[at + 1 : at + 2]).strip()
        if opening[4].strip() or opening[2][0] == "~" or not following or following.startswith("`"):
            return None
    return opening


def _closing(lines: list[str], start: int, fence: str) -> int:
    """The line that closes a block, or one past the last. A fence in a docstring closes nothing."""
    ends = (
        n
        for n in range(start, len(lines))
        if lines[n].strip().startswith(fence) or lines[n].rstrip().endswith(fence)
    )
    first = next(ends, len(lines))
    body = "\n".join(lines[start:first])
    if body.count('"""') % 2 or body.count("'''") % 2:
        for _, end in zip(range(_MOST_INNER_FENCES), ends, strict=False):
            if parse(_dedented(lines[start:end])):
                return end
    return first


def _dedented(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n").rstrip() + "\n"
