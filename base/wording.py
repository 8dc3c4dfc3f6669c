"""Counts and lists as they read in a message."""

import re
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def natural_order(name: str) -> tuple[str, str]:
    """A sort key that puts Stud_2 before Stud_10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name), name
