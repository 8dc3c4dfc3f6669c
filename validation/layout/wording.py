"""Rooms and measures as they read in a finding."""

from collections.abc import Iterable

from ...base.wording import listed
from .room_types import in_words


def rooms_named(ids: Iterable[str]) -> str:
    return listed(map(repr, ids))


def not_counting(unusable: list[str]) -> str:
    return f", not counting {rooms_named(unusable)}, which cannot be used" if unusable else ""


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeio' else 'a'} {noun}"


def so_many(count: int, kind: str) -> str:
    noun = in_words(kind)
    if count <= 1 or noun.endswith("s"):
        return f"{count or 'no'} {noun}"
    return f"{count} {noun[:-1] + 'ies' if noun.endswith(('ny', 'ry')) else noun + 's'}"


def measure(value: float, limit: float) -> str:
    """Formats a value to two decimals, or more if it would read as the limit that it misses."""
    value = round(value, 6)  # or 1.005 would round up or down as the plan is turned
    digits = next((n for n in (2, 3) if round(value, n) != round(limit, n)), 4)
    return f"{round(value, digits):.10g}"
