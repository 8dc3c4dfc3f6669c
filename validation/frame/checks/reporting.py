"""Groups failing members by cause, and words them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from ..analysis.members import Members
from ..geometry.arrays import Floats, Indices
from ..verdict import Finding


def by_cause(rows: Indices, causes: Iterable[Hashable]) -> list[Indices]:
    """The rows split by their cause, the largest group first."""
    groups = defaultdict(list)
    for row, cause in zip(rows, causes, strict=True):
        groups[cause].append(row)
    return [np.array(group) for group in sorted(groups.values(), key=len, reverse=True)]


def finding(
    members: Members,
    which: Indices,
    measured: float,
    limit: float,
    unit: str,
    message: str,
    fix: str,
) -> Finding:
    return Finding(
        members=[name for i in np.unique(np.asarray(which, int)) for name in members.copies[i]],
        measured=round(float(measured), 4),
        limit=round(float(limit), 4),
        unit=unit,
        message=message,
        fix=fix,
    )


def named(members: Members, which: Indices, noun: str, verb: str = "") -> str:
    """As in `24 rafters (Rafter_1 … Rafter_24) span`. `verb` is `spans|span`, or empty."""
    names = [members.names[i] for i in np.unique(which)]
    singular, _, plural = verb.partition("|")
    if len(names) == 1:
        return f"{noun.capitalize()} {names[0]} {singular}".rstrip()
    shown = ", ".join(names) if len(names) <= 3 else f"{names[0]} … {names[-1]}"
    return f"{len(names)} {noun}s ({shown}) {plural}".rstrip()


def section(members: Members, member: int) -> str:
    return f"{members.width[member] * 1000:.0f} × {members.depth[member] * 1000:.0f}"


def place(members: Members, point: Floats) -> str:
    return "({})".format(", ".join(f"{round(c, 2) + 0.0:.2f}" for c in members.in_world(point)))
