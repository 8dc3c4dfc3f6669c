"""The README and the pages under docs/, as prose and fenced blocks."""

import re
from dataclasses import dataclass

from places import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCE = re.compile(r"^( *)(```+|~~~+)(.*)\n((?s:.*?))^\1\2 *$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    language: str
    text: str


def blocks(page):
    return [
        Block(language.strip(), re.sub(f"(?m)^{indent}", "", text))
        for indent, _, language, text in _FENCE.findall(page.read_text("utf-8"))
    ]


def prose(page):
    return _FENCE.sub("", page.read_text("utf-8"))


def code(page):
    """All that the page sets as code: its spans, and its blocks' lines."""
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]
    return spans + [line for block in blocks(page) for line in block.text.splitlines()]
