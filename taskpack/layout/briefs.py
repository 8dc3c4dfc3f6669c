"""Briefs without end. Each is worded from a random plan, which proves that it can be met."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from random import Random
from typing import Any

from ...base.errors import HousewrightError
from ...validation.layout.circulation import Circulation
from ...validation.layout.livability import livability
from ...validation.layout.relations import required_pair
from ...validation.layout.room_types import in_words
from ...validation.layout.survey import Survey
from ...validation.layout.truth import Relation, RelationKind
from ...validation.layout.wording import so_many, with_article
from .homes import BEDROOMS, random_plan

Json = dict[str, Any]
SPLITS, DIFFICULTIES = ("train", "test"), tuple(BEDROOMS)
USUAL_COUNT, MOST = 100, 999_999
ID = re.compile(r"brief-(train|test)(0|[1-9]\d{0,5})-([1-5])-([1-9]\d{0,5})")
TEST_SHARE = 4  # one programme in so many is the test split's
SLACK = {1: 0.25, 2: 0.2, 3: 0.15, 4: 0.12, 5: 0.1}  # between a room's area and its limits
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
FLOORS = ("the ground level", "the middle level", "the top level")
OPENINGS = ("We are building our home.", "Please plan a house for us.", "Here is what we need.")
WANTS = ("We need {}.", "We would like {}.", "Plan {}.", "Give us {}.")
SENTENCES: dict[RelationKind, tuple[str, ...]] = {
    "adjacent": (
        "{one} must adjoin {other}.",
        "Put {one} next to {other}.",
        "{one} goes beside {other}.",
    ),
    "each": ("Each {kind} must adjoin {other}.", "Put every {kind} next to {other}."),
    "own": (
        "Each {kind} must adjoin its own {noun}.",
        "Give each {kind} its own {noun} next to it.",
    ),
    "apart": ("No {kind} may share a wall with {any}.", "Keep each {kind} apart from {any}."),
}


def brief_ids(split: str, difficulty: int | None, count: int | None, seed: int) -> list[str]:
    """With no difficulty, they take each in turn."""
    if split not in SPLITS:
        raise HousewrightError(f"There is no split {split!r}. Give train or test.")
    if difficulty not in (None, *DIFFICULTIES):
        raise HousewrightError(f"The difficulty is {difficulty!r}. Give 1 to 5.")
    count = USUAL_COUNT if count is None else count
    for name, value, least in (("count", count, 1), ("seed", seed, 0)):
        if not (isinstance(value, int) and least <= value <= MOST):
            raise HousewrightError(f"The {name} is {value!r}. Give {least} to {MOST:,}.")
    return [f"brief-{split}{seed}-{difficulty or n % 5 + 1}-{n + 1}" for n in range(count)]


def generated_case(id: str) -> Json | None:
    """The case that an id stands for, as a file would give it; None for other ids."""
    if not (parts := ID.fullmatch(id)):
        return None
    split, difficulty, random = parts[1], int(parts[3]), Random(id)
    while True:
        if not (plan := random_plan(difficulty, random)):
            continue
        if any(livability(survey := Survey(plan), Circulation(survey))):
            continue
        counts = Counter(k for k in survey.types.values() if k not in ("Hallway", "Stairs"))
        choices = _true_relations(survey, counts)
        for _ in range(2 * TEST_SHARE):
            if _split_of(counts, relations := _chosen(choices, difficulty, random)) == split:
                nodes = [_node(survey, kind, difficulty, random) for kind in counts]
                random.shuffle(nodes)
                return {
                    "id": id,
                    "group": f"difficulty {difficulty}",
                    "title": f"{counts.total()} rooms, with {_some(counts['Bedroom'], 'Bedroom')}",
                    "prompt": _worded(nodes, relations, len(survey.levels), random),
                    "ground_truth": _ground_truth(nodes, relations, len(survey.levels)),
                    "reference": plan.to_json(),
                }


def _split_of(counts: Counter[str], relations: list[Relation]) -> str:
    """By the rooms and their relations alone, so that the splits share no programme."""
    programme = sorted(counts.items()), sorted((r.one, r.other, r.kind) for r in relations)
    return SPLITS[hashlib.sha256(repr(programme).encode()).digest()[0] % TEST_SHARE == 0]


def _true_relations(survey: Survey, counts: Counter[str]) -> dict[str, list[Relation]]:
    found: dict[str, list[Relation]] = {kind: [] for kind in SENTENCES}
    levels = {kind: {survey.rooms[id].level for id in survey.of_type(kind)} for kind in counts}
    for one, other in permutations(sorted(counts), 2):
        kinds: list[RelationKind] = ["adjacent", "apart"] if one < other else []
        kinds += (
            ["own" if counts[other] > 1 else "each"] if counts[one] > 1 and one == "Bedroom" else []
        )
        for kind in kinds if levels[one] & levels[other] else ():
            if required_pair(survey, survey.real, relation := Relation(one, other, kind)).met:
                found[kind].append(relation)
    return found


def _chosen(choices: dict[str, list[Relation]], difficulty: int, random: Random) -> list[Relation]:
    def some(relations: list[Relation], most: int) -> list[Relation]:
        return random.sample(relations, min(most, len(relations)))

    strong = some(choices["own"] + choices["each"], difficulty // 2)
    said = [{each.one, each.other} for each in strong]
    plain = [each for each in choices["adjacent"] if {each.one, each.other} not in said]
    chosen = strong + some(plain, difficulty + 3) + some(choices["apart"], difficulty - 1)
    return some(chosen, len(chosen))


def _node(survey: Survey, kind: str, difficulty: int, random: Random) -> Json:
    rooms, slack = [survey.rooms[id] for id in survey.of_type(kind)], SLACK[difficulty]
    areas, levels = [room.shape.area for room in rooms], {room.level for room in rooms}
    node: Json = {"type": kind, "count": len(rooms)}
    node["min_area"] = math.floor(2 * min(areas) * (1 - random.uniform(0.03, slack))) / 2
    if random.random() < 0.2 * difficulty:
        node["max_area"] = math.ceil(2 * max(areas) * (1 + random.uniform(0.03, slack))) / 2
    if len(survey.levels) > 1 and len(levels) == 1 and (kind == "Bedroom" or random.random() < 0.5):
        node["level"] = levels.pop()
    return node


def _ground_truth(nodes: list[Json], relations: list[Relation], levels: int) -> Json:
    edges = [
        {
            "from": each.one,
            "to": each.other,
            "type": "apart" if each.kind == "apart" else "adjacent",
        }
        | ({each.kind: True} if each.kind in ("each", "own") else {})
        for each in relations
    ]
    return {"nodes": nodes, "edges": edges, "constraints": {"levels": levels}}


def _worded(nodes: list[Json], relations: list[Relation], levels: int, random: Random) -> str:
    counts = {node["type"]: node["count"] for node in nodes}
    sentences = [
        random.choice(OPENINGS),
        f"It is to have {NUMBERS[levels]} level{'s' * (levels > 1)}.",
    ]
    for start in range(0, len(nodes), 3):
        sentences.append(
            random.choice(WANTS).format(_joined([*map(_wish, nodes[start : start + 3])]))
        )
    sentences += _placings(nodes, levels)
    for each in relations:
        one, other = (_definite(kind, counts[kind]) for kind in (each.one, each.other))
        kind, noun = in_words(each.one), in_words(each.other)
        form, every = random.choice(SENTENCES[each.kind]), f"any {noun}"
        if each.kind == "apart" and counts[each.one] == 1:
            form = "{one} must share no wall with {any}."
        every = every if counts[each.other] > 1 else other
        sentences.append(form.format(one=one, other=other, kind=kind, noun=noun, any=every))
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


def _wish(node: Json) -> str:
    least, most = node["min_area"], node.get("max_area")
    area = f"{least:g} to {most:g}" if most else f"at least {least:g}"
    return f"{_some(node['count'], node['type'])} of {area} m²{' each' * (node['count'] > 1)}"


def _placings(nodes: list[Json], levels: int) -> Iterator[str]:
    for level, floor in enumerate(FLOORS):
        if here := [node for node in nodes if node.get("level") == level]:
            names = (f"{'the' if n['count'] == 1 else 'every'} {in_words(n['type'])}" for n in here)
            place = "upstairs" if (level, levels) == (1, 2) else f"on {floor}"
            yield f"Put {_joined([*names])} {place}."


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _some(count: int, kind: str) -> str:
    return f"{NUMBERS[count]} {so_many(count, kind).partition(' ')[2]}"


def _definite(kind: str, count: int) -> str:
    return f"the {in_words(kind)}" if count == 1 else with_article(in_words(kind))
