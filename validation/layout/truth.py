"""What a brief asks for, by room type, with nothing in it twice."""

from dataclasses import dataclass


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


@dataclass(frozen=True)
class Truth:
    counts: dict[str, Count]
    pairs: tuple[tuple[str, str], ...]
    minimums: tuple[Bound, ...]
    maximums: tuple[Bound, ...]
    unread: tuple[str, ...] = ()  # constraints that are no part of the score

    @property
    def types(self) -> set[str]:
        bounded = (bound.type for bound in self.minimums + self.maximums)
        return {*self.counts, *bounded, *(kind for pair in self.pairs for kind in pair)}

    def is_optional(self, kind: str) -> bool:
        return kind in self.counts and self.counts[kind].least == 0
