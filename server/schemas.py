"""What the routes answer, and the refusals that they share."""

from math import ceil
from typing import Any, Literal

from fastapi import HTTPException
from pydantic import BaseModel, Field

from ..taskpack.frame.task import Task
from ..validation.frame.verdict import Verdict

Protocol = Literal["stepwise", "oneshot"]
Status = Literal["queued", "running", "complete", "failed"]


class Health(BaseModel):
    ok: bool
    tasks: int = Field(description="How many tasks `/v1/tasks` lists.")
    rules: str = Field(description="The rule set, with its settings, as verdicts name it.")
    rules_version: int


class TaskIds(BaseModel):
    task_ids: list[str]


class ServedTask(Task):
    reference_images: list[str] = Field(description="The path of each view on this server.")


class Session(BaseModel):
    session_id: str
    task_id: str
    model_id: str
    protocol: Protocol
    created_at: str = Field(json_schema_extra={"format": "date-time"})
    expires_at: str = Field(json_schema_extra={"format": "date-time"})


class Accepted(BaseModel):
    job_id: str
    round: int = Field(description="1 for the session's first submission.")
    status: Literal["queued"]
    poll_url: str


class Result(BaseModel):
    session_id: str
    job_id: str
    round: int
    status: Status
    results: Verdict | None = Field(description="Once the job is `complete`, pass or fail.")
    error: str | None = Field(description="Why a `failed` job has no verdict.")


class Refusal(BaseModel):
    detail: str


class Fault(BaseModel):
    loc: list[str | int]
    msg: str
    type: str


class Malformed(BaseModel):
    """In the shape that FastAPI, and so DreamHouse, gives a 422."""

    detail: list[Fault]


_MEANINGS = {
    400: "No members",
    401: "The token is missing or wrong",
    403: "The request came from another site's page",
    404: "Unknown",
    408: "The body stopped arriving",
    410: "The session has expired",
    413: "Too large",
    422: "Malformed",
    429: "Over a rate limit, or the queue is full",
    507: "The server cannot write its database",
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait", "schema": {"type": "integer"}}}


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {
        status: {"description": _MEANINGS[status], "model": Malformed if status == 422 else Refusal}
        | ({"headers": _RETRY_AFTER} if status == 429 else {})
        for status in statuses
    }


def malformed(message: str, *place: str | int) -> HTTPException:
    return HTTPException(422, [{"loc": ["body", *place], "msg": message, "type": "value_error"}])


def too_many_requests(reason: str, seconds: float) -> HTTPException:
    wait = max(1, ceil(seconds))
    return HTTPException(429, f"{reason} Try again in {wait} s.", {"Retry-After": str(wait)})
