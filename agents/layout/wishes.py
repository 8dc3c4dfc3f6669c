"""What the baseline makes of a brief: rooms after a number or an article, and their sizes."""

import re
from dataclasses import dataclass

from ...validation.layout.room_types import NAMES, type_of

NUMBERS = dict(zip(("no", "one", "two", "three", "four", "five", "six"), range(7), strict=True))
NUMBERS |= {"a": 1, "an": 1} | {str(n): n for n in range(1, 10)}
_COUNTED = re.compile(rf"\b({'|'.join(NUMBERS)})(?=((?:[ -][a-z]+){{1,3}}))")
_FIGURE = r"(\d{1,3}(?:\.\d+)?)"
_SIZE = re.compile(
    rf"(?:{_FIGURE} (?:to|and) |(at most|up to|under) )?{_FIGURE} ?(?:m²|m2|square met|sq)"
)


@dataclass(frozen=True)
class Wish:
    type: str
    count: int
    least: float | None = None  # m²
    most: float | None = None


def wishes_in(brief: str) -> list[Wish]:
    """The first mention of a type decides, and the first size before the next room is its size."""
    text = " ".join(brief.lower().split())
    found = [(m, kind) for m in _COUNTED.finditer(text) if (kind := _type_in(m[2]))]
    ends = [match.start() for match, _ in found[1:]] + [len(text)]
    wishes: dict[str, Wish] = {}
    for (match, kind), end in zip(found, ends, strict=False):
        sizes = _sizes(text[match.end() : end].split(". ")[0])
        wishes.setdefault(kind, Wish(kind, NUMBERS[match[1]], *sizes))
    return list(wishes.values())


def _type_in(following: str) -> str | None:
    words = following.replace("-", " ").split()
    spans = [words[:3], words[:2], words[:1], words[1:3], words[1:2]]
    spans = [span for span in spans if not {"and", "with", *NUMBERS} & {*span, words[0]}]
    return next((kind for span in spans if (kind := type_of(" ".join(span))) in NAMES), None)


def _sizes(text: str) -> tuple[float | None, float | None]:
    if not (size := _SIZE.search(text)):
        return None, None
    if size[1]:
        return float(size[1]), float(size[3])
    return (None, float(size[3])) if size[2] else (float(size[3]), None)
