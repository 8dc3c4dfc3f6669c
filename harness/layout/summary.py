"""`summary.json`: how an episode went, and the plan as the agent gave it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from ...base.version import VERSION
from ...validation.layout.score import PlanFinding, PlanScore
from ..report.stored import read_stored

FORMAT_VERSION = 1
SUMMARY, CASE, PLAN = "summary.json", "case.json", "plan.json"


class Attempt(BaseModel):
    attempt: int
    status: Literal["scored", "bad_reply"]
    score: float
    findings: list[PlanFinding]
    feedback: str


class Summary(BaseModel):
    format_version: int = FORMAT_VERSION
    track: Literal["layout"] = "layout"
    housewright: str = VERSION
    case: str
    agent: str
    model: str | None = None
    max_retries: int
    status: Literal["scored", "bad_reply", "agent_error", "interrupted"] = "interrupted"
    error: str = ""
    usage: dict[str, int] = {}
    history: list[Attempt] = []
    result: PlanScore | None = None  # of the best attempt, once the episode has ended
    plan: dict[str, Any] | None = None


def summary_in(folder: Path) -> Summary:
    return read_stored(folder, SUMMARY, Summary, FORMAT_VERSION)
