"""What a brief asks for, by room type, with nothing in it twice."""

from dataclasses import dataclass
from typing import Literal

# Some room of the one type adjoins one of the other; each does; each has its own; or none does.
RelationKind = Literal["adjacent", "each", "own", "apart"]


@dataclass(frozen=True)
class Count:
    least: int  # 0 where the type is optional, or not wanted
    most: int

    @property
    def is_optional(self) -> bool:
        return self.least == 0 < self.most


@dataclass(frozen=True)
class Bound:
    type: str
    area: float  # m²
    rooms: int | None = None  # how many must meet it; None is every room of the type
    spare: int = 0  # how many of those are optional


@dataclass(frozen=True, order=True)
class Relation:
    one: str
    other: str
    kind: RelationKind = "adjacent"


@dataclass(frozen=True)
class Placement:
    type: str
    level: int  # above the ground level
    rooms: int  # how many must lie there


@dataclass(frozen=True)
class Truth:
    counts: dict[str, Count]
    pairs: tuple[Relation, ...]
    minimums: tuple[Bound, ...]
    maximums: tuple[Bound, ...]
    unread: tuple[str, ...] = ()  # constraints that are no part of the score
    placements: tuple[Placement, ...] = ()
    levels: int | None = None  # how many the plan must have

    @property
    def types(self) -> set[str]:
        bounded = (bound.type for bound in self.minimums + self.maximums)
        return {*self.counts, *bounded, *(t for pair in self.pairs for t in (pair.one, pair.other))}

    def is_optional(self, kind: str) -> bool:
        return kind in self.counts and self.counts[kind].least == 0
