"""A frame as the tests see it. Each part is worked out when a test first asks for it."""

from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .constraints import number
from .frame import Frame
from .geometry.arrays import Floats, Indices, Mask, group_max, marked
from .model.members import Members
from .model.model import Model
from .model.roles import find_roles
from .model.supports import Supports, find_supports
from .roles import Role
from .thresholds import Limits

if TYPE_CHECKING:
    from .solver.solution import Solution

Found = TypeVar("Found")


class Structure:
    def __init__(
        self, frame: Frame, limits: Limits, constraints: Mapping[str, Any] | None = None
    ) -> None:
        self.frame, self.limits, self.constraints = frame, limits, constraints or {}
        self.known: dict[Callable[..., Any], Any] = {}

    @cached_property
    def members(self) -> Members:
        return Members(self.frame, self.limits.ground)

    @cached_property
    def model(self) -> Model:
        return Model(self.members, self.limits, number(self.constraints.get("stories")) or 0)

    @cached_property
    def solution(self) -> "Solution":
        from .solver.solution import Solution  # SciPy is slow to load, and most commands need none

        return Solution(self.model)

    @cached_property
    def roles(self) -> Indices:
        return find_roles(self.model)

    def are(self, *roles: Role) -> Mask:
        return marked(np.array(roles, int), len(Role))[self.roles]

    @cached_property
    def supports(self) -> Supports:
        return find_supports(self.model, self.solution.lift)

    @cached_property
    def spans(self) -> Floats:
        """Each member's longest clear span in plan, or 0."""
        members, beams, spans = self.members, self.model.beams, self.solution.response.spans
        clear = beams.at[spans.end] - beams.at[spans.start]
        clear -= beams.seat[spans.start, 1] + beams.seat[spans.end, 0]
        longest = group_max(beams.owner, clear * ~spans.overhang, len(members), 0)
        return longest * members.run * ~members.plumb


def once(find: Callable[[Structure], Found]) -> Callable[[Structure], Found]:
    """For what several tests need: it is found once for each structure."""

    @wraps(find)
    def remembered(structure: Structure) -> Found:
        if find not in structure.known:
            structure.known[find] = find(structure)
        found: Found = structure.known[find]
        return found

    return remembered
