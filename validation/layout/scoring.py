"""Scores a plan against a ground truth."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

from ...base.wording import listed
from .livability import livability
from .room_types import NAMES, in_words
from .score import AS_DECLARED, PlanFinding, PlanScore, RequiredPair, ScoredRoom, band_of, no_score
from .survey import Survey
from .thresholds import AREA_NOISE, ONE_OFF, SHARED_WALL, THICKEST_WALL, WEIGHTS
from .truth import Bound, Count, Truth
from .wording import measure, rooms_named, so_many


@dataclass(frozen=True)
class Credit:
    credit: Fraction = Fraction(1)
    rooms: tuple[str, ...] = ()
    message: str = ""
    fix: str = ""


def room_count(survey: Survey, truth: Truth) -> Iterator[Credit]:
    for kind, count in truth.counts.items():
        drawn = survey.of_type(kind)
        if count.is_optional and not drawn:
            continue
        real = survey.real.intersection(drawn)
        have = min(len(drawn), len(real), key=lambda n: _credit(n, count))
        wanted = f"{count.least} to {count.most}" if count.least < count.most else count.most
        void = [id for id in drawn if id not in real] if have < len(drawn) else []
        message = f"The plan has {so_many(have, kind)}{_not_counting(void)}; the brief asks for"
        change = min(max(have, count.least), count.most) - have
        fix = f"{'Add' if change > 0 else 'Remove'} {so_many(abs(change), kind)}."
        yield Credit(_credit(have, count), tuple(drawn), f"{message} {wanted or 'none'}.", fix)


def room_presence(survey: Survey, truth: Truth) -> Iterator[Credit]:
    for kind, count in truth.counts.items():
        if count.least:
            yield _missing(survey, kind, "which the brief requires") or Credit()


def adjacency(survey: Survey, truth: Truth) -> Iterator[Credit]:
    for pair in required_pairs(survey, truth):
        one, other = map(in_words, pair.types)
        asked = f"No {one} adjoins {'another' if one == other else 'any'} {other}"
        if pair.met:
            yield Credit()
        elif pair.rooms:
            fix = f"Give them {SHARED_WALL:g} m or more of common wall."
            yield Credit(Fraction(0), pair.rooms, f"{asked}: {_apart(survey, *pair.rooms)}.", fix)
        else:
            lacking = min(pair.types, key=lambda k: len(survey.real & set(survey.of_type(k))))
            rooms = tuple(id for id, kind in survey.types.items() if kind in pair.types)
            void = [id for id in survey.of_type(lacking) if id not in survey.real]
            lack = f"no {'second ' * (one == other)}{in_words(lacking)}{_not_counting(void)}"
            yield Credit(Fraction(0), rooms, f"{asked}: the plan has {lack}.", "Add it there.")


def min_area(survey: Survey, truth: Truth) -> Iterator[Credit]:
    areas = {id: survey.area(id) for id in survey.rooms}
    for bound in _applying(truth.minimums, survey, truth):
        yield _bounded(survey, bound, areas, 1)


def max_area(survey: Survey, truth: Truth) -> Iterator[Credit]:
    """Checks maximums on the areas as drawn, or an overlapping room could shrink a large one."""
    areas = {id: survey.drawn_area(id) for id in survey.rooms}
    for bound in _applying(truth.maximums, survey, truth):
        yield _bounded(survey, bound, areas, -1)


def required_pairs(survey: Survey, truth: Truth) -> Iterator[RequiredPair]:
    """Checks each required pair of types, which any two adjoining rooms of those types meet."""
    adjacent = set(map(frozenset, survey.adjacent))

    def nearness(pair: tuple[str, str]) -> tuple[bool, int, float, float]:
        one, other = (survey.rooms[id] for id in pair)
        apart = 0 if survey.plan.is_graph else round(one.shape.distance(other.shape), 3)
        shared = round(survey.shared(*pair), 3)
        return frozenset(pair) not in adjacent, abs(one.level - other.level), -shared, apart

    for types in truth.pairs:
        ones, others = ([id for id in survey.of_type(k) if id in survey.real] for k in types)
        best = min(((a, b) for a, b in product(ones, others) if a != b), key=nearness, default=None)
        yield RequiredPair(types=types, met=frozenset(best or ()) in adjacent, rooms=best)


def _credit(have: int, count: Count) -> Fraction:
    off = max(count.least - have, have - count.most, 0)
    return Fraction(1) if not off else ONE_OFF if off == 1 and have else Fraction(0)


def _not_counting(void: list[str]) -> str:
    return f", not counting {rooms_named(void)}, with no floor to stand on" if void else ""


def _missing(survey: Survey, kind: str, why: str) -> Credit | None:
    drawn = survey.of_type(kind)
    if survey.real.intersection(drawn):
        return None
    message = f"The plan has no {in_words(kind)}{_not_counting(drawn)}, {why}."
    return Credit(Fraction(0), tuple(drawn), message, "Give it floor." if drawn else "Add one.")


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


def _applying(bounds: tuple[Bound, ...], survey: Survey, truth: Truth) -> Iterator[Bound]:
    """Yields the bounds that apply, leaving out those of optional rooms that the plan omits."""
    for bound in bounds:
        drawn = len(survey.of_type(bound.type))
        if not drawn and truth.is_optional(bound.type):
            continue
        if bound.rooms is None or not bound.spare:
            yield bound
        elif rooms := bound.rooms - min(bound.spare, max(truth.counts[bound.type].most - drawn, 0)):
            yield replace(bound, rooms=rooms)


def _bounded(survey: Survey, bound: Bound, areas: dict[str, float | None], sign: int) -> Credit:
    asked = f"{'at least' if sign > 0 else 'at most'} {bound.area:g} m²"
    if missing := _missing(survey, bound.type, f"which should have {asked}"):
        return missing
    drawn = survey.of_type(bound.type)
    wrong = {
        id: "gives no area" if area is None else f"has {measure(area, bound.area)} m²"
        for id in drawn
        if (area := areas[id]) is None or sign * (area - bound.area) < -AREA_NOISE
    }
    right = survey.real.intersection(drawn) - set(wrong)
    if not wrong if bound.rooms is None else len(right) >= bound.rooms:
        return Credit()
    shares = {id for pair in survey.overlaps for id in pair} if sign > 0 else set()
    said = [f"{id!r} {text}{' of its own' * (id in shares)}" for id, text in wrong.items()]
    whom = so_many(bound.rooms, bound.type) if bound.rooms else f"each {in_words(bound.type)}"
    message = f"The brief gives {whom} {asked}; {listed(said) or 'the plan has too few'}."
    fix = f"{'Enlarge' if sign > 0 else 'Shrink'} {'it' if len(wrong) == 1 else 'them'}."
    return Credit(Fraction(0), tuple(wrong or drawn), message, fix if wrong else "Add one.")


PARTS = (room_count, room_presence, adjacency, min_area, max_area)


def score_survey(survey: Survey, truth: Truth) -> PlanScore:
    """Scores a plan. Sums are exact fractions, so a score on the edge of a band is in that band."""
    if not survey.rooms:
        return no_score("no_rooms", "The plan has no rooms.", "Add those that the brief asks for.")
    beside = list(livability(survey, truth))
    if not survey.real:  # else a heap of rooms would earn the parts with nothing to check
        score = no_score("no_rooms", "No room has floor of its own.", "Draw them side by side.")
        return score.model_copy(
            update={"findings": score.findings + beside} | _facts(survey, truth)
        )
    shares, findings = {}, []
    for part in PARTS:
        name, marks = part.__name__, list(part(survey, truth))
        shares[name] = sum(mark.credit for mark in marks) / Fraction(len(marks)) if marks else 1
        findings += [
            PlanFinding(
                kind=name,
                rooms=list(mark.rooms),
                message=mark.message,
                fix=mark.fix,
                points=round(float(WEIGHTS[name] * (1 - mark.credit) / len(marks)), 2),
            )
            for mark in marks
            if mark.credit < 1
        ]
    total = round(float(sum(WEIGHTS[name] * share for name, share in shares.items())), 2)
    return PlanScore(
        score=total,
        band=band_of(total),
        parts={name: float(share) for name, share in shares.items()},
        findings=findings + beside,
        **_facts(survey, truth),
    )


def _facts(survey: Survey, truth: Truth) -> dict[str, Any]:
    rooms = [
        ScoredRoom(
            id=id,
            type=survey.types[id],
            level=room.level,
            area=None if (area := survey.area(id)) is None else round(area, 4),
            counted=id in survey.real,
        )
        for id, room in survey.rooms.items()
    ]
    warnings = [AS_DECLARED] if survey.plan.is_graph else []
    warnings += [] if truth.types else ["The ground truth asks for nothing."]
    warnings += [f"The ground truth's constraint {key!r} is not scored." for key in truth.unread]
    warnings += [
        f"The ground truth's type {kind!r} is unknown, so it matches only that spelling."
        for kind in sorted(truth.types - set(NAMES))
    ]
    return {
        "basis": "declared" if survey.plan.is_graph else "measured",
        "rooms": rooms,
        "pairs": list(required_pairs(survey, truth)),
        "warnings": warnings,
    }
