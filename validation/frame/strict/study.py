"""What `strict`'s checks share about one frame. Each part is worked out once, on first use."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import cached_property, lru_cache, wraps

import numpy as np

from ..analysis.structure import Structure
from ..geometry.arrays import Floats, Mask
from ..lumber import THICKNESS
from ..roles import Role
from ..rules import Check
from ..thresholds import Limits
from ..verdict import Finding
from .limits import StrictLimits
from .loads.partitions import partitions_on
from .loads.paths import Paths
from .loads.sizing import Sizing
from .loads.ties import Ties, find_ties
from .loads.tributary import Neighbours, find_neighbours
from .shapes import by_shape
from .slopes import Slopes
from .space.storeys import Storeys
from .subfloor import without_subfloor

MOST_STOREYS = 4  # of partitions on one another


class Study:
    def __init__(self, structure: Structure, limits: StrictLimits) -> None:
        self.structure, self.limits = by_shape(without_subfloor(structure, limits), limits), limits
        self.members = self.structure.members

    @cached_property
    def slopes(self) -> Slopes:
        return Slopes(self.structure, self.limits)

    @cached_property
    def neighbours(self) -> Neighbours:
        structure = self.structure
        rows = structure.joists | structure.rafters | self.members.are(Role.RIM)
        return find_neighbours(structure, rows, self.limits)

    @cached_property
    def nearest(self) -> Floats:
        return self.neighbours.nearest(len(self.members))

    @cached_property
    def storeys(self) -> Storeys:
        return Storeys(self.structure, self.slopes, self.nearest, self.limits)

    @cached_property
    def sizing(self) -> Sizing:
        """Ridge beams and partitions carry what lies on them, unless that overloads the frame."""
        ridges, most = self.members.are(Role.RIDGE), self.limits.max_utilisation
        idle = ridges & (self.members.width < 1.5 * THICKNESS)
        partitions = np.zeros_like(idle)
        sizing = self._sized(idle, partitions)
        weak = ridges & ~idle & (sizing.utilisation > most)
        if weak.any() and len(self._ties):  # the rafters that are tied do without it
            idle |= weak
            sizing = self._sized(idle, partitions)

        tried = [sizing]
        for _ in range(MOST_STOREYS):  # each try moves a load up to the floor above
            overloaded = self.structure.joists & (sizing.utilisation > most)
            if not overloaded.any():
                break
            found = partitions_on(self.structure, sizing.bearings, overloaded)
            if not (found & ~partitions).any():
                break
            partitions |= found
            tried.append(sizing := self._sized(idle, partitions))
        return min(tried, key=lambda each: np.maximum(each.utilisation - most, 0).sum().round(3))

    @cached_property
    def _ties(self) -> Ties:
        return find_ties(self.structure, self.slopes, self.limits)

    def _sized(self, idle: Mask, partitions: Mask) -> Sizing:
        structure, limits = self.structure, self.limits
        paths = Paths(structure, self.slopes, self._ties, idle, partitions, limits)
        return Sizing(structure, self.neighbours, paths, limits)


@lru_cache(maxsize=1)
def study_of(structure: Structure, limits: Limits) -> Study:
    given = {field.name: getattr(limits, field.name) for field in fields(Limits)}
    return Study(structure, limits if isinstance(limits, StrictLimits) else StrictLimits(**given))


def studied(check: Callable[[Study], Iterator[Finding]]) -> Check:
    """Makes a rule set's check of a function that reads a `Study`."""

    @wraps(check)
    def run(structure: Structure, limits: Limits) -> Iterator[Finding]:
        return check(study_of(structure, limits))

    return run


def by_looks(check: Check) -> Check:
    """A default check, which now sees nameless members as what they look like."""

    @wraps(check)
    def run(structure: Structure, limits: Limits) -> Iterator[Finding]:
        return check(study_of(structure, limits).structure, limits)

    return run
