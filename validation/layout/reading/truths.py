"""Reads a ground truth: merges `constraints` with `nodes` and `edges`, and names contradictions."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ....base import limits
from ....base.errors import HousewrightError
from ....base.formats import require_readable
from ..room_types import in_words, named, squashed, synonym_in, type_of
from ..truth import Bound, Count, Placement, Relation, RelationKind, Truth
from . import values
from .rooms import ADJOINING

Name = tuple[str, str]

FORMAT_VERSION = 1
PARTS = ("nodes", "edges", "constraints")
CONSTRAINTS = ("adjacency", "roomcounts", "minareas", "maxareas", "levels")
APART = {"apart", "notadjacent", "separate", "separated"}


@dataclass(frozen=True)
class Node:
    id: str | None
    name: Name
    is_required: bool
    count: int | None  # None is 1, unless `room_counts` says more
    areas: dict[str, float]  # by "min_area" and "max_area"
    level: int | None

    @property
    def rooms(self) -> int:
        return 1 if self.count is None else self.count


def contradiction(what: str) -> HousewrightError:
    return HousewrightError(f"The ground truth contradicts itself: {what}. Make the two agree.")


def namer(*lists: Iterable[str]) -> Callable[[str], Name]:
    """Returns a function that names types. Synonyms are one type, unless one list has both."""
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
    """Merges area bounds. A type's loosest binds all its rooms; a tighter, those that ask it."""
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


def read_truth(data: Any) -> Truth:
    require_readable(data, FORMAT_VERSION, "ground truth")
    table = values.fields(data, "the ground truth")
    if not any(part in table for part in PARTS):
        raise HousewrightError('It holds no ground truth. Give "nodes", "edges" or "constraints".')
    if misplaced := [key for key in data if squashed(str(key)) in CONSTRAINTS]:
        raise HousewrightError(f'"{misplaced[0]}" stands at the top. Put it in "constraints".')
    given = table.get("constraints", {})
    constraints = values.fields(given, '"constraints"')
    listed = list(enumerate(_listed(table, "nodes"), 1))
    counted = _by_type(constraints, "room_counts")
    name_of = namer((_type(node, n) for n, node in listed), (kind for kind, _, _ in counted))
    nodes = [_node(node, n, name_of) for n, node in listed]
    counts = [(name_of(kind), values.whole(n, what)) for kind, n, what in counted]
    least, most = (
        [(name_of(kind), values.area(m2, what)) for kind, m2, what in _by_type(constraints, key)]
        for key in ("min_areas", "max_areas")
    )
    truth = Truth(
        totals := merged_counts(nodes, counts),
        _pairs(nodes, _listed(table, "edges"), _listed(constraints, "adjacency")),
        merged_bounds(nodes, least, counts, "min_area"),
        merged_bounds(nodes, most, counts, "max_area"),
        tuple(str(key)[:60] for key in given if squashed(str(key)) not in CONSTRAINTS),
        _placements(nodes, totals),
        values.whole(constraints["levels"], '"levels"') if "levels" in constraints else None,
    )
    _require_possible(truth, nodes)
    return truth


def _listed(table: dict[str, Any], key: str) -> list[Any]:
    found = values.items(table.get(key, []), f'"{key}"')
    limits.PLAN_ROOMS.enforce(len(found) / (1 if key == "nodes" else 4), f'"{key}"')
    return found


def _by_type(constraints: dict[str, Any], key: str) -> list[tuple[str, Any, str]]:
    table = constraints.get(squashed(key), {})
    if not isinstance(table, dict):
        raise values.wrong(f'"{key}"', table, "an object with a number for each type")
    limits.PLAN_ROOMS.enforce(len(table), f'"{key}"')
    return [
        (name := values.name(kind, f'a type in "{key}"'), value, f'{name!r} in "{key}"')
        for kind, value in table.items()
        if value is not None
    ]


def _type(data: Any, number: int) -> str:
    node = values.fields(data, f"node {number}")
    return values.name(node.get("type"), f"the type of node {number}")


def _node(data: Any, number: int, name_of: Callable[[str], Name]) -> Node:
    node, kind = values.fields(data, f"node {number}"), _type(data, number)
    of = f"of node {number} ({kind})"
    areas = {
        key: values.area(node[squashed(key)], f"the {key} {of}")
        for key in ("min_area", "max_area")
        if squashed(key) in node
    }
    return Node(
        values.name(node["id"], f"the id {of}") if "id" in node else None,
        name_of(kind),
        values.flag(node.get("required", True), f'"required" {of}'),
        values.whole(node["count"], f"the count {of}") if "count" in node else None,
        areas,
        values.whole(node["level"], f"the level {of}") if "level" in node else None,
    )


def _placements(nodes: list[Node], counts: dict[str, Count]) -> tuple[Placement, ...]:
    rooms: Counter[tuple[str, int]] = Counter()
    for node in nodes:
        if node.level is not None and node.is_required:
            is_sole = sum(each.name[0] == node.name[0] for each in nodes) == 1
            rooms[node.name[0], node.level] += counts[node.name[0]].least if is_sole else node.rooms
    return tuple(Placement(kind, level, count) for (kind, level), count in rooms.items() if count)


def _pairs(nodes: list[Node], edges: list[Any], listed: list[Any]) -> tuple[Relation, ...]:
    types = {node.id: node.name[0] for node in nodes}

    def pair(link: Any, what: str, kind: RelationKind = "adjacent") -> Relation:
        ends = values.pair(link, what)
        if strange := [end for end in ends if end not in types and not squashed(end)]:
            raise HousewrightError(
                f"In {what}, {strange[0]!r} is no node's id. Give an id or type."
            )
        one, other = (types.get(end) or type_of(end) for end in ends)
        if kind in ("adjacent", "apart") and one > other:
            one, other = other, one
        return Relation(one, other, kind)

    required, optional = set(), set()
    for number, edge in enumerate(edges, 1):
        what = f"edge {number}"
        table = values.fields(edge, what) if isinstance(edge, dict) else {}
        kind = values.name(table.get("type", "adjacent"), f"the type of {what}")
        if not values.flag(table.get("required", True), f'"required" of {what}'):
            optional.add(pair(edge, what))
        elif squashed(kind) in ADJOINING:
            each, own = (
                values.flag(table.get(k, False), f'"{k}" of {what}') for k in ("each", "own")
            )
            required.add(pair(edge, what, "own" if own else "each" if each else "adjacent"))
        elif squashed(kind) in APART:
            required.add(pair(edge, what, "apart"))
        else:
            raise values.wrong(f"the type of {what}", kind, '"adjacent" or "apart"')
    constrained = {pair(link, f'pair {n} of "adjacency"') for n, link in enumerate(listed, 1)}
    for both in map(_both, sorted(constrained & optional - required)):
        raise contradiction(f'"adjacency" requires {both}, and its edge does not')
    implied = {
        Relation(min(r.one, r.other), max(r.one, r.other))
        for r in required
        if r.kind in ("each", "own")
    }
    return tuple(sorted((required | constrained) - implied))


def _both(pair: Relation) -> str:
    return f"{in_words(pair.one)} beside {in_words(pair.other)}"


def _require_possible(truth: Truth, nodes: list[Node]) -> None:
    apart = [{pair.one, pair.other} for pair in truth.pairs if pair.kind == "apart"]
    for pair in (pair for pair in truth.pairs if pair.kind != "apart"):
        if {pair.one, pair.other} in apart:
            raise contradiction(f"it requires {_both(pair)}, and also apart")
        needed = Counter([pair.one, pair.other])
        if pair.kind == "own" and pair.one in truth.counts:
            needed[pair.other] = max(needed[pair.other], truth.counts[pair.one].least)
        for kind, count in needed.items():
            if kind in truth.counts and truth.counts[kind].most < count:
                raise contradiction(
                    f"it requires {_both(pair)}, and the count of {in_words(kind)} is "
                    f"{truth.counts[kind].most}"
                )
    ranges = [(n.name[0], n.areas.get("min_area", 0), n.areas.get("max_area")) for n in nodes]
    ranges += [
        (least.type, least.area, most.area)
        for least in truth.minimums
        for most in truth.maximums
        if least.type == most.type and None in (least.rooms, most.rooms)
    ]
    for kind, least, most in ranges:
        if most is not None and least > most:
            raise contradiction(
                f"{in_words(kind)} has a minimum of {least:g} m² and a maximum of {most:g} m²"
            )
