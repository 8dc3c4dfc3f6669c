"""Array types, and the grouped operations that NumPy lacks."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ....base.errors import FrameError

# Named for the reader. NumPy's stubs lose the element type in most operations.
Floats = NDArray[Any]
Indices = NDArray[Any]
Mask = NDArray[Any]

# A join on a house gives a few rows for each that it is given. Far more means a pile.
MOST_ROWS, MOST_ROWS_A_ROW = 2_000_000, 50
PILED = (
    "Too many members are piled in one place to judge. "
    "Remove the copies, and give each member a place of its own."
)


@dataclasses.dataclass(frozen=True, eq=False)
class Table:
    """A dataclass whose fields are arrays with one row per record."""

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def __getitem__(self, rows: Any) -> Self:
        if not isinstance(rows, np.ndarray):
            return type(self)(*[column[rows] for column in self._columns()])
        if rows.dtype == bool:
            assert rows.shape == (len(self),)
            rows = rows.nonzero()[0]
        # `take` is several times as quick as indexing.
        return type(self)(*[column.take(rows, axis=0) for column in self._columns()])

    @classmethod
    def joined(cls, tables: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(table._columns() for table in tables), strict=True)))

    def _columns(self) -> list[NDArray[Any]]:
        return [getattr(self, name) for name in self.__dataclass_fields__]


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...k,...k->...", a, b)


def times(rows: Floats, matrix: Floats) -> Floats:
    """As `@`, which on many rows wakes BLAS's threads, and they then spin for 0.1 s."""
    return np.einsum("nk,kj->nj", rows, matrix)


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1; a zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(dot(vectors, vectors)), 1e-30)[..., None]


def marked(indices: Indices, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[indices] = True
    return mask


def group_max(groups: Indices, values: Floats, size: int, empty: float = -np.inf) -> Floats:
    result = np.full(size, empty, float)
    np.maximum.at(result, groups, values)
    return result


def group_min(groups: Indices, values: Floats, size: int, empty: float = np.inf) -> Floats:
    return -group_max(groups, -values, size, -empty)


def group_sum(groups: Indices, values: Floats, size: int) -> Floats:
    return np.bincount(groups, weights=values, minlength=size).astype(float)


def group_best(groups: Indices, scores: Floats) -> Indices:
    """The row with the highest score in each group."""
    order = np.lexsort((-scores, groups))
    return order[np.unique(groups[order], return_index=True)[1]]


def counting(counts: Indices) -> tuple[Indices, Indices]:
    """Each row repeated `counts` times, and 0, 1, 2 … along each repeat."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts).repeat(counts)


def matching(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    """Every (i, j) with left[i] == right[j]: an inner join."""
    order = np.argsort(right, kind="stable")
    right = right[order]
    first = right.searchsorted(left, "left")
    counts = right.searchsorted(left, "right") - first
    if counts.sum() > MOST_ROWS + MOST_ROWS_A_ROW * len(left):
        raise FrameError(PILED)
    rows, step = counting(counts)
    return rows, order[first[rows] + step]


def components(size: int, a: Indices, b: Indices) -> Indices:
    """For each node, the lowest node that the edges a-b connect it to."""
    labels = np.arange(size)
    while (apart := labels[a] != labels[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(labels, np.maximum(labels[a], labels[b]), np.minimum(labels[a], labels[b]))
        while (labels != (roots := labels[labels])).any():
            labels = roots
    return labels
