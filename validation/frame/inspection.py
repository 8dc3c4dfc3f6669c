"""What a person can ask of a solved frame. It is plain data, so another process may work it out."""

from collections import deque
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .checks.reporting import noun
from .deformation import Deformation
from .geometry.arrays import Floats, Indices, group_best, group_max
from .likeness.exterior import measured
from .model.loads import full_load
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
    axial: float  # kN under the full load; tension is positive
    shear: float  # kN
    moment: float  # kN·m
    carried_by: list[str]
    carries: list[str]
    path: list[str]  # from the member down
    route: list[list[float]]  # the points along that path, in the world
    reaches_ground: bool


class Inspection:
    def __init__(self, structure: Structure) -> None:
        members = structure.members
        self._names, self._supports = members.names, structure.supports
        self._rows = {name: n for n, copies in enumerate(members.copies) for name in copies}
        self._boxes, self._grounded = members.boxes_in_world(members.boxes), members.grounded
        self._roles, self._spans = structure.roles, structure.spans
        self._uses, self._forces = structure.model.surface_areas.argmax(axis=0), _forces(structure)
        self.deformation = Deformation.of(structure)
        self.centre: Floats = measured(structure).bounds.mean(axis=0)  # of its walls, in plan

    def role(self, name: str) -> Role:
        return Role(self._roles[self._rows[name]]) if name in self._rows else Role.NONE

    def member(self, name: str) -> MemberReport | None:
        if (row := self._rows.get(name)) is None:
            return None
        supports, path = self._supports, self._path_down(row)
        length, width, depth = (2 * self._boxes.half[row]).tolist()
        axial, shear, moment = self._forces[row].tolist()

        def names(which: Indices) -> list[str]:
            return [self._names[i] for i in np.unique(which)]

        return MemberReport(
            name=name,
            role=self._duty(row).capitalize(),
            section=(width, depth),
            length=length,
            span=float(self._spans[row]) or None,
            axial=axial,
            shear=shear,
            moment=moment,
            carried_by=names(supports.carrier[supports.member == row]),
            carries=names(supports.member[supports.carrier == row]),
            path=[self._names[i] for i in path],
            route=self._route(path),
            reaches_ground=bool(self._grounded[path[-1]]),
        )

    def _duty(self, row: int) -> str:
        if (role := self._roles[row]) == Role.JOIST:
            return f"{Use(int(self._uses[row])).name.lower()} joist"
        return "no role" if role == Role.NONE else noun(role)

    def _path_down(self, row: int) -> list[int]:
        """The shortest chain of supports to the ground, or else to the lowest member in reach."""
        supports, boxes = self._supports, self._boxes
        paths, queue = {row: [row]}, deque([row])
        while queue:
            upper = queue.popleft()
            if self._grounded[upper]:
                return paths[upper]
            carriers = supports.carrier[supports.member == upper]
            away = boxes[carriers].distance(np.tile(boxes.centres[row], (len(carriers), 1)))
            for carrier in carriers[np.argsort(away.round(3), kind="stable")].tolist():
                if carrier not in paths:
                    paths[carrier] = [*paths[upper], carrier]
                    queue.append(carrier)
        bottoms = boxes.centres[:, 2] - boxes.reach[:, 2]
        return paths[min(paths, key=lambda each: round(bottoms[each], 3))]

    def _route(self, path: list[int]) -> list[list[float]]:
        """Along each member, to where it comes nearest to the next."""

        def on(row: int, point: Floats) -> Floats:
            box = self._boxes[row : row + 1]
            return box.at(box.along(point[None]).clip(-box.half[0, 0], box.half[0, 0]))[0]

        points = [self._boxes.centres[path[0]]]
        for upper, lower in pairwise(path):
            leaving = points[-1]
            for _ in range(8):
                leaving = on(upper, arriving := on(lower, leaving))
            points += [leaving, arriving]
        points += [points[-1] * (1, 1, 0)] * bool(self._grounded[path[-1]])
        return np.array(points).tolist()


def _forces(structure: Structure) -> Floats:
    """(members, 3): the greatest axial force, shear and bending moment under the full load."""
    beams, count = structure.model.beams, len(structure.members)
    forces = structure.solution.response.forces.combined(full_load(structure.limits)[None])
    shear = forces.between(beams.length, np.zeros(len(beams.length)), np.ones(len(beams.length)))[1]
    axial, worst = np.zeros(count), group_best(beams.owner, np.abs(forces.axial[:, 0]))
    axial[beams.owner[worst]] = forces.axial[worst, 0]
    moment = forces.greatest_moment(beams.length).max(axis=0)
    others = (group_max(beams.owner, each[:, 0], count, 0) for each in (shear, moment))
    return np.column_stack([axial, *others])
