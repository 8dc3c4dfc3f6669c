"""Where a brief wants its rooms: beside each other, apart, or on a level."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...base.wording import counted
from .room_types import in_words
from .score import RequiredPair
from .survey import Survey
from .thresholds import SHARED_WALL, THICKEST_WALL
from .truth import Placement, Relation, Truth
from .wording import measure, not_counting, so_many, with_article


@dataclass(frozen=True)
class Credit:
    credit: Fraction = Fraction(1)
    rooms: tuple[str, ...] = ()
    message: str = ""
    fix: str = ""


def adjacency(survey: Survey, usable: set[str], truth: Truth) -> Iterator[Credit]:
    for relation in truth.pairs:
        yield _credit(survey, usable, required_pair(survey, usable, relation))
    for placement in truth.placements:
        yield _placed(survey, usable, placement)
    if truth.levels:
        found = len({survey.rooms[id].level for id in usable})
        message = f"The plan has {counted(found, 'level')}; the brief asks for {truth.levels}."
        yield Credit(Fraction(found == truth.levels), (), message, 'Change the rooms\' "level".')


def required_pair(survey: Survey, usable: set[str], relation: Relation) -> RequiredPair:
    """Whether a relation holds, and the two rooms that best show why."""
    adjacent, types = set(map(frozenset, survey.adjacent)), (relation.one, relation.other)

    def nearness(pair: tuple[str, str]) -> tuple[bool, int, float, float]:
        one, other = (survey.rooms[id] for id in pair)
        apart = 0 if survey.plan.is_graph else round(one.shape.distance(other.shape), 3)
        shared = round(survey.shared(*pair), 3)
        return frozenset(pair) not in adjacent, abs(one.level - other.level), -shared, apart

    ones, others = ([id for id in survey.of_type(kind) if id in usable] for kind in types)
    pairs = [(a, b) for a, b in product(ones, others) if a != b]
    lacking = []
    if pairs and relation.kind in ("each", "own"):
        adjoins = np.array([[frozenset((a, b)) in adjacent for b in others] for a in ones])
        served = adjoins.any(axis=1)
        if relation.kind == "own":
            rows, columns = linear_sum_assignment(adjoins, maximize=True)
            served = np.isin(range(len(ones)), rows[adjoins[rows, columns]])
        lacking = [id for id, is_served in zip(ones, served, strict=True) if not is_served]
    best = min((p for p in pairs if p[0] in lacking or not lacking), key=nearness, default=None)
    met = frozenset(best or ()) in adjacent and not lacking
    if relation.kind == "apart":
        met = best is not None and not met and not round(survey.shared(*best), 3)
    return RequiredPair(types=types, met=met, rooms=best, kind=relation.kind)


def asked(pair: RequiredPair) -> str:
    one, other = map(in_words, pair.types)
    some = f"another {other}" if one == other else with_article(other)
    return {
        "adjacent": f"{with_article(one)} beside {some}",
        "each": f"each {one} beside {some}",
        "own": f"each {one} beside its own {other}",
        "apart": f"no {one} beside {some}",
    }[pair.kind]


def _credit(survey: Survey, usable: set[str], pair: RequiredPair) -> Credit:
    lead = f"The brief wants {asked(pair)}"
    if pair.met:
        return Credit()
    if not pair.rooms:
        lacking = min(pair.types, key=lambda kind: len(usable & set(survey.of_type(kind))))
        rooms = tuple(id for id, kind in survey.types.items() if kind in pair.types)
        void = not_counting([id for id in survey.of_type(lacking) if id not in usable])
        lack = f"no {'second ' * (len(set(pair.types)) == 1)}{in_words(lacking)}{void}"
        return Credit(Fraction(0), rooms, f"{lead}: the plan has {lack}.", "Add it there.")
    one, other = pair.rooms
    if pair.kind == "apart":
        why, fix = f"{one!r} and {other!r} share a wall", "Put another room between them."
    elif (one, other) in survey.adjacent or (other, one) in survey.adjacent:
        why, fix = f"{one!r} has to share {other!r}", f"Put another beside {one!r}."
    else:
        why, fix = (
            _apart(survey, one, other),
            f"Give them {SHARED_WALL:g} m or more of common wall.",
        )
    return Credit(Fraction(0), pair.rooms, f"{lead}: {why}.", fix)


def _placed(survey: Survey, usable: set[str], placement: Placement) -> Credit:
    level, drawn = survey.ground + placement.level, survey.of_type(placement.type)
    there = [id for id in drawn if id in usable and survey.rooms[id].level == level]
    message = (
        f"The brief wants {so_many(placement.rooms, placement.type)} on level {level}: the plan "
        f"has {len(there) or 'none'} there."
    )
    others = tuple(id for id in drawn if id not in there)
    return Credit(Fraction(len(there) >= placement.rooms), others, message, "Move rooms there.")


def _apart(survey: Survey, one: str, other: str) -> str:
    both, rooms = f"{one!r} and {other!r}", (survey.rooms[one], survey.rooms[other])
    if rooms[0].level != rooms[1].level:
        return f"{both} are on different levels"
    if survey.plan.is_graph:
        return f"no edge joins {both}"
    if round(shared := survey.shared(one, other), 3):
        return f"{both} share only {measure(shared, SHARED_WALL)} m of wall"
    if (one, other) in survey.overlaps or (other, one) in survey.overlaps:
        return f"{both} overlap instead"
    if round(gap := rooms[0].shape.distance(rooms[1].shape), 4) > THICKEST_WALL:
        return f"{both} are {measure(gap, THICKEST_WALL)} m apart"
    return f"{both} meet only at a corner or along a sliver"
