"""Groups failing members by cause, and words them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import Protocol

import numpy as np
import shapely

from ..building.outlines import Shape, patches
from ..geometry.arrays import Floats, Indices, Mask
from ..model.members import Members
from ..roles import Role
from ..verdict import Finding, Mark

MOST_MARKS = 40
NOBODY = np.empty(0, int)


class Named(Protocol):
    names: list[str]
    copies: list[list[str]]

    def count(self, which: Mask | slice = ...) -> int: ...

    def in_world(self, points: Floats) -> Floats: ...


def by_cause(rows: Indices, causes: Iterable[Hashable]) -> list[Indices]:
    """The rows split by their cause, the largest group first."""
    groups = defaultdict(list)
    for row, cause in zip(rows, causes, strict=True):
        groups[cause].append(row)
    return [np.array(group) for group in sorted(groups.values(), key=len, reverse=True)]


def finding(
    members: Named,
    which: Indices,
    measured: float,
    limit: float,
    unit: str,
    message: str,
    fix: str,
    marks: Iterable[Mark] = (),
    consequences: Indices = NOBODY,
) -> Finding:
    def names(rows: Indices) -> list[str]:
        return [name for i in np.unique(np.asarray(rows, int)) for name in members.copies[i]]

    return Finding(
        members=names(which),
        consequences=names(np.setdiff1d(consequences, which)),
        measured=round(float(measured), 4),
        limit=round(float(limit), 4),
        unit=unit,
        message=message,
        fix=fix,
        marks=list(islice(marks, MOST_MARKS)),
    )


def mark(members: Named, points: Floats, label: str) -> Mark:
    return Mark(points=members.in_world(points).round(3).tolist(), label=label)


def noun(role: int) -> str:
    nouns = {Role.NONE: "member", Role.KING: "king stud", Role.COLLAR: "tie"}
    return nouns.get(Role(role), Role(role).name.lower())


def named(members: Named, which: Indices, noun: str, verb: str = "") -> str:
    """As in `24 rafters (Rafter_1 … Rafter_24) span`. `verb` is `spans|span`, or empty."""
    names = [members.names[i] for i in np.unique(which)]
    singular, _, plural = verb.partition("|")
    if len(names) == 1:
        return f"{noun.capitalize()} {names[0]} {singular}".rstrip()
    shown = ", ".join(names) if len(names) <= 3 else f"{names[0]} … {names[-1]}"
    return f"{len(names)} {noun}s ({shown}) {plural}".rstrip()


def section(width: float, depth: float) -> str:
    return f"{width * 1000:.0f} × {depth * 1000:.0f}"


def place(members: Named, point: Floats) -> str:
    return "({})".format(", ".join(f"{round(c, 2) + 0.0:.2f}" for c in members.in_world(point)))


def between(members: Named, points: Floats) -> str:
    """Where a row of points lies: a missing beam belongs on the line between its ends."""
    last = points[np.linalg.norm(points - points[0], axis=1).round(3).argmax()]
    first = points[np.linalg.norm(points - last, axis=1).round(3).argmax()]
    if np.array_equal(first, last):
        return f"at {place(members, first)}"
    return f"from {place(members, first)} to {place(members, last)}"


def largest(members: Members, shape: Shape, height: float) -> str:
    """As in `12.0 m² around (1.00, 2.00, 0.60)`."""
    patch = patches(shape)[0]
    x, y = patch.representative_point().coords[0]
    return f"{patch.area:.1f} m² around {place(members, np.array([x, y, height]))}"


def outlined(members: Members, shape: Shape, height: float, word: str) -> Iterator[Mark]:
    for patch in patches(shape):
        if patch.area > shape.area / 20:
            ring = shapely.get_coordinates(patch.exterior.simplify(0.02))
            points = np.c_[ring, np.full(len(ring), height)]
            yield mark(members, points, f"{patch.area:.1f} m² {word}")
