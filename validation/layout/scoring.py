"""Scores a plan against a ground truth."""

from fractions import Fraction
from typing import Any

from . import parts
from .livability import livability
from .room_types import NAMES
from .score import AS_DECLARED, PlanFinding, PlanScore, ScoredRoom, band_of, no_score
from .survey import Survey
from .thresholds import WEIGHTS
from .truth import Truth

PARTS = (parts.room_count, parts.room_presence, parts.adjacency, parts.min_area, parts.max_area)


def score_survey(survey: Survey, truth: Truth) -> PlanScore:
    """The sums are exact, so a score on the edge of a band is in that band."""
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
        "pairs": list(parts.required_pairs(survey, truth)),
        "warnings": warnings,
    }
