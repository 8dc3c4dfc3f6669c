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


def natural_order(name: str) -> tuple[str, str]:
    """A sort key that puts Stud_2 before Stud_10."""
    parts = _NUMBER.split(name)
    for n in range(1, len(parts), 2):
        parts[n] = parts[n].zfill(12)
    return "".join(parts), name
