"""Reads a task's constraints, which come from users' packs and may hold anything."""

import math
import re
from typing import Any

from .thresholds import SLACK

FORMS = ("gable", "hip", "gambrel", "shed", "saltbox", "a-frame")


def number(value: Any) -> float | None:
    """The value, if it is a positive number."""
    try:
        found = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return found if SLACK < found < math.inf and not isinstance(value, bool) else None


def form_named(value: object) -> str | None:
    """However it is written: ` Gable `, `Hipped roof`, `A_Frame`."""
    words = re.sub(r"[^a-z]|roof", "", str(value).lower())
    return next((f for f in FORMS if re.fullmatch(f.replace("-", "") + "(d|ped)?", words)), None)
