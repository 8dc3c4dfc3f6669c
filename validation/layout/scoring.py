"""Scores a plan against a ground truth."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...base.wording import listed
from .circulation import Circulation
from .livability import livability
from .relations import Credit, adjacency, required_pair
from .room_types import NAMES, in_words
from .score import (
    AS_DECLARED,
    ASSUMED_DOORS,
    REMARKS,
    PlanFinding,
    PlanScore,
    ScoredRoom,
    band_of,
    no_score,
)
from .survey import Survey
from .thresholds import AREA_NOISE, ONE_OFF, UNLIVABLE, WEIGHTS
from .truth import Bound, Count, Truth
from .wording import measure, not_counting, so_many


def room_count(survey: Survey, usable: set[str], truth: Truth) -> Iterator[Credit]:
    for kind, count in truth.counts.items():
        drawn = survey.of_type(kind)
        if count.is_optional and not drawn:
            continue
        real = usable.intersection(drawn)
        have = min(len(drawn), len(real), key=lambda n: _credit(n, count))
        wanted = f"{count.least} to {count.most}" if count.least < count.most else count.most
        void = [id for id in drawn if id not in real] if have < len(drawn) else []
        message = f"The plan has {so_many(have, kind)}{not_counting(void)}; the brief asks for"
        change = min(max(have, count.least), count.most) - have
        fix = f"{'Add' if change > 0 else 'Remove'} {so_many(abs(change), kind)}."
        fix = "Make it usable." if void and count.least <= len(drawn) <= count.most else fix
        yield Credit(_credit(have, count), tuple(drawn), f"{message} {wanted or 'none'}.", fix)


def room_presence(survey: Survey, usable: set[str], truth: Truth) -> Iterator[Credit]:
    for kind, count in truth.counts.items():
        if count.least:
            yield _missing(survey, usable, kind, "which the brief requires") or Credit()


def min_area(survey: Survey, usable: set[str], truth: Truth) -> Iterator[Credit]:
    areas = {id: survey.area(id) for id in survey.rooms}
    for bound in _applying(truth.minimums, survey, truth):
        yield _bounded(survey, usable, bound, areas, 1)


def max_area(survey: Survey, usable: set[str], truth: Truth) -> Iterator[Credit]:
    """Checks maximums on the areas as drawn, or an overlapping room could shrink a large one."""
    areas = {id: survey.drawn_area(id) for id in survey.rooms}
    for bound in _applying(truth.maximums, survey, truth):
        yield _bounded(survey, usable, bound, areas, -1)


def _credit(have: int, count: Count) -> Fraction:
    off = max(count.least - have, have - count.most, 0)
    return Fraction(1) if not off else ONE_OFF if off == 1 and have else Fraction(0)


def _missing(survey: Survey, usable: set[str], kind: str, why: str) -> Credit | None:
    drawn = survey.of_type(kind)
    if usable.intersection(drawn):
        return None
    message = f"The plan has no {'usable ' * bool(drawn)}{in_words(kind)}, {why}."
    return Credit(Fraction(0), tuple(drawn), message, "Make it usable." if drawn else "Add one.")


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


def _bounded(
    survey: Survey, usable: set[str], bound: Bound, areas: dict[str, float | None], sign: int
) -> Credit:
    asked = f"{'at least' if sign > 0 else 'at most'} {bound.area:g} m²"
    if missing := _missing(survey, usable, bound.type, f"which should have {asked}"):
        return missing
    drawn = survey.of_type(bound.type)
    wrong = {
        id: "gives no area" if area is None else f"has {measure(area, bound.area)} m²"
        for id in drawn
        if (area := areas[id]) is None or sign * (area - bound.area) < -AREA_NOISE
    }
    right = usable.intersection(drawn) - set(wrong)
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
    beside = list(livability(survey, circulation := Circulation(survey), truth))
    if not circulation.usable:  # else a heap of rooms would earn the parts with nothing to check
        score = no_score("no_rooms", "No room can be used.", "Mend the other findings.")
        return score.model_copy(
            update={"findings": score.findings + beside} | _facts(survey, circulation, truth)
        )
    shares, findings = {}, []
    for part in PARTS:
        name, marks = part.__name__, list(part(survey, circulation.usable, truth))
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
    if total > UNLIVABLE and (faults := [found for found in beside if found.kind not in REMARKS]):
        faults[0].points, total = round(total - UNLIVABLE, 2), UNLIVABLE
    return PlanScore(
        score=total,
        band=band_of(total),
        parts={name: float(share) for name, share in shares.items()},
        findings=findings + beside,
        **_facts(survey, circulation, truth),
    )


def _facts(survey: Survey, circulation: Circulation, truth: Truth) -> dict[str, Any]:
    rooms = [
        ScoredRoom(
            id=id,
            type=survey.types[id],
            level=room.level,
            area=None if (area := survey.area(id)) is None else round(area, 4),
            counted=id in circulation.usable,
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
    warnings += [ASSUMED_DOORS] if circulation.is_assumed else []
    return {
        "basis": "declared" if survey.plan.is_graph else "measured",
        "rooms": rooms,
        "pairs": [required_pair(survey, circulation.usable, pair) for pair in truth.pairs],
        "warnings": warnings,
    }
