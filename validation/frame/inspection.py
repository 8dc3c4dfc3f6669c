"""One member's place in the structure, for a person who has clicked on it."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from .analysis.contacts import exists
from .analysis.joints import GROUND
from .analysis.structure import Structure
from .geometry.arrays import Indices
from .roles import Role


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
    members, joints, spans = structure.members, structure.supports.joints, structure.supports.spans
    member = next((i for i, copies in enumerate(members.copies) if name in copies), None)
    if member is None:
        return None
    own_spans = spans.length[spans.line == member] * members.run[member]
    path = _path_to_ground(structure, member)

    def names(which: Indices) -> list[str]:
        return [members.names[i] for i in np.unique(which)]

    return MemberReport(
        name=name,
        role=_duty(structure, member),
        section=(float(members.width[member]), float(members.depth[member])),
        length=float(members.length[member]),
        span=float(own_spans.max()) if len(own_spans) else None,
        carried_by=names(joints.carrier[joints.member == member]),
        carries=names(joints.member[joints.carrier == member]),
        path=[members.names[i] for i in path or _path_downward(structure, member)],
        reaches_ground=path is not None,
    )


def _duty(structure: Structure, member: int) -> str:
    role = Role(structure.members.roles[member])
    if structure.window_sills[member]:
        return "Window sill"
    noun = next((noun for noun, which, _ in structure.loadings() if which[member]), None)
    name = (noun or ("no role" if role is Role.NONE else role.name)).capitalize()
    return f"{name}, as a beam" if structure.beams[member] and role is not Role.BEAM else name


def _path_to_ground(structure: Structure, member: int) -> list[int] | None:
    """The shortest chain of supports, if there is one."""
    joints = structure.supports.all
    paths, queue = {member: [member]}, deque([member])
    while queue:
        upper = queue.popleft()
        for carrier in joints.carrier[joints.member == upper].tolist():
            if carrier == GROUND:
                return paths[upper]
            if carrier not in paths:
                paths[carrier] = [*paths[upper], carrier]
                queue.append(carrier)
    return None


def _path_downward(structure: Structure, member: int) -> list[int]:
    """Down through whatever lies under each member, to the one that has nothing under it."""
    contacts, bottom = structure.contacts, structure.members.bottom
    stacked = contacts[exists(contacts.under) & (bottom[contacts.other] < bottom[contacts.member])]
    path = [member]
    while len(under := stacked.other[stacked.member == path[-1]]):
        path.append(int(under[bottom[under].argmin()]))
    return path
