"""Joins what a ground truth says of one type in several places.

A name is a type and its qualifier. Nodes and names of one type add up: a master bedroom and two
bedrooms are three. `constraints` may repeat the figure of one name, or the sum.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ....base.errors import HousewrightError
from ..room_types import in_words, named, synonym_in
from ..truth import Bound, Count

Name = tuple[str, str]


@dataclass(frozen=True)
class Node:
    id: str | None
    name: Name
    is_required: bool
    count: int | None  # None is 1, unless `room_counts` says more
    areas: dict[str, float]  # by "min_area" and "max_area"

    @property
    def rooms(self) -> int:
        return 1 if self.count is None else self.count


def contradiction(what: str) -> HousewrightError:
    return HousewrightError(f"The ground truth contradicts itself: {what}. Make the two agree.")


def namer(*lists: Iterable[str]) -> Callable[[str], Name]:
    """A study and an office are one room, unless a list of rooms has both."""
    twofold = set()
    for written in lists:
        names = Counter(name for name, _ in {(named(each), synonym_in(each)) for each in written})
        twofold |= {name for name, synonyms in names.items() if synonyms > 1}

    def name_of(written: str) -> Name:
        kind, qualifier = named(written)
        return kind, qualifier + synonym_in(written) * ((kind, qualifier) in twofold)

    return name_of


def merged_counts(nodes: list[Node], constraints: list[tuple[Name, int]]) -> dict[str, Count]:
    stated = _once(constraints, "room_counts")
    kinds = dict.fromkeys([*(node.name[0] for node in nodes), *(name[0] for name in stated)])
    counts = {}
    for kind in kinds:
        own = [node for node in nodes if node.name[0] == kind]
        most = _total(own, {name: int(n) for name, n in stated.items() if name[0] == kind})
        optional = sum(node.rooms for node in own if not node.is_required)
        is_optional = bool(own) and not any(node.is_required for node in own)
        counts[kind] = Count(0 if is_optional else max(most - optional, 0), most)
    return counts


def merged_bounds(
    nodes: list[Node],
    constraints: list[tuple[Name, float]],
    counts: list[tuple[Name, int]],
    key: str,
) -> tuple[Bound, ...]:
    """The loosest bound of a type holds for all its rooms, and a tighter for as many as ask it."""
    stated, counted = _once(constraints, f"{key}s"), _once(counts, "room_counts")
    asked = [(node.name, node.areas[key], node.rooms) for node in nodes if key in node.areas]
    in_nodes = {name for name, _, _ in asked}
    for name, area in stated.items():
        own = [each for other, each, _ in asked if other == name]
        if own and area not in own:
            raise contradiction(
                f'the {key} of {_said(name)} is {own[0]:g} in "nodes" and {area:g} in "{key}s"'
            )
        if not own:
            rooms = sum(node.rooms for node in nodes if node.name == name) or counted.get(name, 1)
            asked.append((name, area, int(rooms)))
    sign, bounds = 1 if key == "min_area" else -1, []
    for kind in dict.fromkeys(name[0] for name, _, _ in asked):
        own_asked = [(area, rooms) for name, area, rooms in asked if name[0] == kind]
        names = {node.name for node in nodes} | set(counted)
        covered = {name for name, _, _ in asked}
        unbounded = any(
            node.name[0] == kind and key not in node.areas and node.name not in stated
            for node in nodes
        ) or any(name[0] == kind and name not in covered for name in names)
        is_general = (kind, "") in stated.keys() - in_nodes or not unbounded
        optional = [n for n in nodes if n.name[0] == kind and key in n.areas and not n.is_required]
        for rank, area in enumerate(sorted({a for a, _ in own_asked}, key=lambda a: sign * a)):
            rooms = sum(n for other, n in own_asked if sign * other >= sign * area)
            spare = sum(n.rooms for n in optional if sign * n.areas[key] >= sign * area)
            is_for_all = is_general and not rank
            bounds.append(Bound(kind, area, *(() if is_for_all else (max(rooms, 1), spare))))
    return tuple(bounds)


def _total(nodes: list[Node], stated: dict[Name, int]) -> int:
    by_name: Counter[Name] = Counter()
    for node in nodes:
        by_name[node.name] += node.rooms
    in_nodes = by_name.total()
    for name, count in stated.items():
        is_sum = not name[1] and (count == in_nodes if name in by_name else len(stated) == 1)
        own = [node for node in nodes if is_sum or node.name == name]
        least = sum(node.rooms for node in own)
        is_open = any(node.count is None for node in own) or name not in by_name
        if count < least or (count > least and not is_open):
            raise contradiction(
                f'the count of {_said(name)} is {least} in "nodes" and {count} in "room_counts"'
            )
        by_name[name] += count - least
    return by_name.total()


def _once(figures: Sequence[tuple[Name, float]], key: str) -> dict[Name, float]:
    table: dict[Name, float] = {}
    for name, figure in figures:
        if (other := table.setdefault(name, figure)) != figure:
            raise contradiction(f'"{key}" gives {_said(name)} {other:g} and {figure:g}')
    return table


def _said(name: Name) -> str:
    return f"{name[1]} {in_words(name[0])}".strip()
