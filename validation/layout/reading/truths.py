"""Reads a ground truth: merges `constraints` with `nodes` and `edges`, and names contradictions."""

from collections.abc import Callable
from typing import Any

from ....base import limits
from ....base.errors import HousewrightError
from ....base.formats import require_readable
from ..room_types import in_words, squashed, type_of
from ..truth import Truth
from . import values
from .links import ADJOINING
from .merging import Name, Node, contradiction, merged_bounds, merged_counts, namer

FORMAT_VERSION = 1
PARTS = ("nodes", "edges", "constraints")
CONSTRAINTS = ("adjacency", "roomcounts", "minareas", "maxareas")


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
        merged_counts(nodes, counts),
        _pairs(nodes, _listed(table, "edges"), _listed(constraints, "adjacency")),
        merged_bounds(nodes, least, counts, "min_area"),
        merged_bounds(nodes, most, counts, "max_area"),
        tuple(str(key)[:60] for key in given if squashed(str(key)) not in CONSTRAINTS),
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
    )


def _pairs(nodes: list[Node], edges: list[Any], listed: list[Any]) -> tuple[tuple[str, str], ...]:
    types = {node.id: node.name[0] for node in nodes}

    def pair(link: Any, what: str) -> tuple[str, str]:
        ends = values.pair(link, what)
        if strange := [end for end in ends if end not in types and not squashed(end)]:
            raise HousewrightError(
                f"In {what}, {strange[0]!r} is no node's id. Give an id or type."
            )
        one, other = sorted(types.get(end) or type_of(end) for end in ends)
        return one, other

    required, optional = set(), set()
    for number, edge in enumerate(edges, 1):
        what = f"edge {number}"
        table = values.fields(edge, what) if isinstance(edge, dict) else {}
        kind = values.name(table.get("type", "adjacent"), f"the type of {what}")
        if not values.flag(table.get("required", True), f'"required" of {what}'):
            optional.add(pair(edge, what))
        elif squashed(kind) in ADJOINING:
            required.add(pair(edge, what))
        else:
            raise values.wrong(f"the type of {what}", kind, '"adjacent": no other is scored')
    constrained = {pair(link, f'pair {n} of "adjacency"') for n, link in enumerate(listed, 1)}
    for one, other in sorted(constrained & optional - required):
        raise contradiction(
            f'"adjacency" requires {in_words(one)} beside {in_words(other)}, and its edge does not'
        )
    return tuple(sorted(required | constrained))


def _require_possible(truth: Truth, nodes: list[Node]) -> None:
    for pair in truth.pairs:
        for kind in pair:
            if kind in truth.counts and truth.counts[kind].most < pair.count(kind):
                raise contradiction(
                    f"it requires {' beside '.join(map(in_words, pair))}, and the count of "
                    f"{in_words(kind)} is {truth.counts[kind].most}"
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
