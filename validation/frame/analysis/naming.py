"""Puts members in name order, and finds those that are copies of each other."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from ....base.wording import natural_order
from ..geometry.arrays import Indices
from ..geometry.boxes import Boxes
from ..keywords import words


@lru_cache(maxsize=1)  # most edits change no name
def read_names(names: tuple[str, ...]) -> tuple[Indices, list[tuple[str, ...]], Indices]:
    """Their order, the few phrases that they are without numbers, and the phrase of each."""
    keys = list(map(natural_order, names))
    order = sorted(range(len(names)), key=keys.__getitem__)
    phrases, phrase = _numbered(map(words, names))
    return np.array(order, int), phrases, phrase


def stacks(boxes: Boxes, phrase: Indices) -> Indices:
    """One number for members of one name and shape in one place, as when a script runs twice."""
    edges = boxes.axes * boxes.half[:, :, None]
    shape = (edges.transpose(0, 2, 1) @ edges).reshape(-1, 9)  # the same for any order of axes
    places = np.c_[boxes.centres, shape, phrase].round(6) + 0.0
    as_bytes = np.ascontiguousarray(places).view(f"V{places.itemsize * places.shape[1]}")
    return _numbered(as_bytes.ravel().tolist())[1]


def _numbered(values: Iterable[Any]) -> tuple[list[Any], Indices]:
    """The distinct values as they first appear, and the place of each value among those."""
    distinct: dict[Any, int] = {}
    numbers = [distinct.setdefault(value, len(distinct)) for value in values]
    return list(distinct), np.array(numbers, int)
