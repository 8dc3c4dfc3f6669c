"""The parts of a request in English, and the rooms and devices that they name."""

import re
from collections.abc import Iterable
from functools import lru_cache

# Spellings of one thing. HomeBench's dining room is `ding_room`.
SAME = {"ding": "dining", "storage": "store", "storeroom": "store room", "automatic": "auto"}

_BREAK = re.compile(r"[,;]\s*(?:and\s)?|\sand\s|\.\s")
_WORD = re.compile(r"[a-z]+|\d+")


def parts_of(request: str) -> list[str]:
    """Each in plain words."""
    return [words for part in _BREAK.split(request) if (words := plain(part)).strip()]


def plain(text: str) -> str:
    """Lower-case singular words, with a space on either side of each."""
    words = (SAME.get(word, word) for word in _WORD.findall(text.lower()))
    return f" {' '.join(w if w.endswith('ss') else w.removesuffix('s') or w for w in words)} "


plain_name = lru_cache(maxsize=1024)(plain)


def named(part: str, names: Iterable[str]) -> list[str]:
    """Those that the part holds, the longest first."""
    return sorted((name for name in names if plain_name(name) in part), key=len, reverse=True)
