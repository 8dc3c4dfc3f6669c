"""The layout environment and its record: score each plan, and feed the findings back."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from ...agents.agent import Json, Reply
from ...base.files import as_json
from ...base.version import VERSION
from ...evaluation.environment import Environment, Files, Observation, Step
from ...evaluation.record import Record
from ...taskpack.layout.catalog import LayoutCase
from ...validation.layout.plan import Plan, PlanError
from ...validation.layout.score import PlanFinding, PlanScore, passes, unusable
from ...validation.layout.scoring import score_survey
from ...validation.layout.survey import Survey
from . import prompt
from .prompt import feedback_on, plan_of, prompt_for

CASE, PLAN = "case.json", "plan.json"


class PlanAttempt(BaseModel):
    attempt: int
    status: Literal["scored", "bad_reply"]
    score: float
    findings: list[PlanFinding]
    feedback: str


class LayoutRecord(Record):
    track: str = "layout"
    task_id: str = Field(default="", validation_alias="case")
    housewright: str = VERSION
    case: str
    max_retries: int
    prompt_version: int = 1
    error: str | None = ""
    history: list[PlanAttempt] = []
    result: PlanScore | None = None  # of the best attempt, once the episode has ended
    plan: dict[str, Any] | None = None

    @property
    def outcome(self) -> str:
        if self.status == "scored" and self.result:
            return outcome_of(self.result)
        return super().outcome


def outcome_of(score: PlanScore) -> str:
    return "passed" if passes(score) else "failed"


class LayoutEnvironment(Environment[LayoutCase, LayoutRecord]):
    def __init__(self, attempts: int) -> None:
        self._attempts = attempts

    def reset(self, task: LayoutCase) -> Observation:
        self._case, attempts = task, self._attempts
        self.record = LayoutRecord(
            case=task.id, max_retries=attempts, prompt_version=prompt.VERSION
        )
        self._tried: list[tuple[Plan | None, PlanScore]] = []
        self._best: Plan | None = None
        return Observation(prompt_for(task.prompt))

    def step(self, reply: Reply) -> Step:
        plan: Plan | None
        try:
            score = self.score(Survey(plan := plan_of(reply), needs_doors=True))
        except PlanError as error:
            plan, score = None, unusable(error)
        self._tried.append((plan, score))
        self.record.history.append(
            PlanAttempt(
                attempt=len(self._tried),
                status="scored" if plan else "bad_reply",
                score=score.score,
                findings=score.findings,
                feedback=(told := feedback_on(score)),
            )
        )
        if done := passes(score) or len(self._tried) >= self._attempts:
            self.truncate("")
        return Step(Observation(told), score.score / 100, done, score)

    def score(self, survey: Survey) -> PlanScore:
        return score_survey(survey, self._case.truth)

    def truncate(self, reason: str) -> None:
        """Ends the episode with the best plan. Ties go to the fewest findings, then the latest."""
        record = self.record
        self._best, record.result = max(
            reversed(self._tried),
            key=lambda each: (each[1].score, bool(each[0]), -len(each[1].findings)),
        )
        record.status = "scored" if self._best else "bad_reply"
        record.plan = self._best.to_json() if self._best else None

    def history(self) -> list[Json]:
        return [attempt.model_dump() for attempt in self.record.history]

    def files(self) -> Files:
        if not self._tried:
            return {CASE: as_json(self._case.to_json())}
        return {PLAN: self._best.to_text()} if self._best else {}
