"""What a plan scored, and why."""

from typing import Literal

from pydantic import BaseModel

from ...base.wording import encodable
from .thresholds import BANDS, RULES_VERSION, WEIGHTS
from .truth import RelationKind

FORMAT_VERSION = 1
REMARKS = ("door", "unknown_type")  # findings that cost nothing
ASSUMED_DOORS = "The plan gives no doors, so it is judged by where they could go."
AS_DECLARED = "The plan is a graph with no geometry, so areas and adjacency are as declared."


class PlanFinding(BaseModel):
    kind: str  # a part of the score, or a check beside it
    rooms: list[str]  # ids
    message: str
    fix: str
    points: float = 0.0  # of 100, that it cost


class ScoredRoom(BaseModel):
    id: str
    type: str
    level: int
    area: float | None  # m² of its own
    counted: bool


class RequiredPair(BaseModel):
    types: tuple[str, str]
    met: bool
    rooms: tuple[str, str] | None  # those that decide it; None if one is missing
    kind: RelationKind = "adjacent"


class PlanScore(BaseModel):
    score: float
    band: str
    parts: dict[str, float]
    findings: list[PlanFinding]
    basis: Literal["measured", "declared"] = "measured"
    rooms: list[ScoredRoom] = []
    pairs: list[RequiredPair] = []
    warnings: list[str] = []
    format_version: int = FORMAT_VERSION
    rules_version: int = RULES_VERSION

    @property
    def headline(self) -> str:
        return f"{self.score:g} of 100: {self.band}"


def is_livable(score: PlanScore) -> bool:
    return all(found.kind in (*WEIGHTS, *REMARKS) for found in score.findings)


def passes(score: PlanScore) -> bool:
    """Whether the whole brief is met, by a plan that one could live in."""
    return score.score == 100 and is_livable(score)


def band_of(score: float) -> str:
    """Returns the band of the score as it is shown, to two decimals."""
    return next(band for band, least in BANDS.items() if round(score, 2) >= least)


def no_score(kind: str, message: str, fix: str = "") -> PlanScore:
    finding = PlanFinding(kind=kind, rooms=[], message=message, fix=fix, points=100)
    parts = dict.fromkeys(WEIGHTS, 0.0)
    return PlanScore(score=0, band=band_of(0), parts=parts, findings=[finding])


def unusable(why: Exception) -> PlanScore:
    return no_score("unusable", encodable(f"The plan cannot be scored. {why}"))
