"""Counts and lists as they read in a message."""

import re
from collections.abc import Iterable

_NUMBER = re.compile(r"(\d+)")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def encodable(text: str) -> str:
    """Replaces lone surrogates with �. JSON can carry them, but no file or model accepts them."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def natural_order(name: str) -> tuple[str, str]:
    """A sort key that puts Stud_2 before Stud_10."""
    parts = _NUMBER.split(name)
    for n in range(1, len(parts), 2):
        parts[n] = parts[n].zfill(12)
    return "".join(parts), name


def clipped(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[:most]}… [{len(text) - most:,} more characters]"
