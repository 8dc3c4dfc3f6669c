"""One member's place in the structure, for a person who has clicked on it."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from .checks.reporting import noun
from .geometry.arrays import Indices
from .model.surfaces import Use
from .roles import Role
from .structure import Structure


@dataclass(frozen=True)
class MemberReport:
    name: str
    role: str
    section: tuple[float, float]  # width and depth as it stands, m
    length: float
    span: float | None  # the longest clear one, in plan
    carried_by: list[str]
    carries: list[str]
    path: list[str]  # from the member down
    reaches_ground: bool


def inspect(structure: Structure, name: str) -> MemberReport | None:
    members, supports = structure.members, structure.supports
    member = next((i for i, copies in enumerate(members.copies) if name in copies), None)
    if member is None:
        return None
    path = _path_down(structure, member)

    def names(which: Indices) -> list[str]:
        return [members.names[i] for i in np.unique(which)]

    return MemberReport(
        name=name,
        role=_duty(structure, member).capitalize(),
        section=(float(members.width[member]), float(members.depth[member])),
        length=float(members.length[member]),
        span=float(structure.spans[member]) or None,
        carried_by=names(supports.carrier[supports.member == member]),
        carries=names(supports.member[supports.carrier == member]),
        path=[members.names[i] for i in path],
        reaches_ground=bool(members.grounded[path[-1]]),
    )


def _duty(structure: Structure, member: int) -> str:
    role = structure.roles[member]
    if role == Role.JOIST:
        return f"{Use(int(structure.model.surface_areas[:, member].argmax())).name.lower()} joist"
    return "no role" if role == Role.NONE else noun(role)


def _path_down(structure: Structure, member: int) -> list[int]:
    """The shortest chain of supports to the ground, or else to the lowest member in reach."""
    members, supports = structure.members, structure.supports
    paths, queue = {member: [member]}, deque([member])
    while queue:
        upper = queue.popleft()
        if members.grounded[upper]:
            return paths[upper]
        for carrier in supports.carrier[supports.member == upper].tolist():
            if carrier not in paths:
                paths[carrier] = [*paths[upper], carrier]
                queue.append(carrier)
    return paths[min(paths, key=lambda each: round(members.bottom[each], 3))]
