"""The routes that open a session, take a submission and give its result."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

import msgspec
from fastapi import APIRouter, HTTPException, Request, Response

from ..base.errors import HousewrightError
from ..taskpack.frame.catalog import Catalog
from ..validation.frame.geometry.boxes import CORNER_SIGNS
from .access import Rate
from .bodies import NewSession, Submission, documented
from .intake import Intake
from .judges import Judges
from .schemas import Accepted, Result, Session, refusals, too_many_requests
from .store import Store
from .task_routes import EXAMPLE_TASK, find_task

FULL_QUEUE_WAIT = 2  # s
_SILL = {"name": "Sill_01", "bbox_world_corners": ((CORNER_SIGNS + 1) * (3, 0.07, 0.019)).tolist()}

Value = TypeVar("Value")


@dataclass(frozen=True)
class Quotas:
    session_hours: float
    sessions_per_minute: int
    submissions_per_minute: int
    max_queue: int


def session_routes(
    catalog: Catalog, store: Store, judges: Judges, intake: Intake, quotas: Quotas
) -> APIRouter:
    routes = APIRouter(tags=["sessions"])
    sessions = Rate(quotas.sessions_per_minute, "sessions")
    submissions = Rate(quotas.submissions_per_minute, "submissions")

    def missing(session_id: str) -> HTTPException:
        if store.was_issued(session_id):
            return HTTPException(410, "Session expired. Open a new one.")
        return HTTPException(404, "There is no such session. POST /v1/sessions opens one.")

    def require_open(session_id: str) -> None:
        if (store.expiry(session_id) or 0) <= store.now():
            raise missing(session_id)

    def full() -> HTTPException:
        reason = f"The queue is full, at the server's --max-queue of {quotas.max_queue:,}."
        return too_many_requests(reason, FULL_QUEUE_WAIT)

    def accept(session_id: str, geometry: bytes) -> tuple[str, int]:
        if not (job := store.accept(session_id, geometry, quotas.max_queue)):
            raise full()
        judges.wake()
        return job

    @routes.post(
        "/sessions",
        openapi_extra=documented(NewSession, {"task_id": EXAMPLE_TASK, "model_id": "my-model"}),
        responses=refusals(404, 408, 413, 422, 429, 507),
    )
    async def create_session(request: Request) -> Session:
        with sessions.turn(_client(request)):
            asked = await intake.session(request)
            task = await asyncio.to_thread(find_task, catalog, asked.task_id)
            life = quotas.session_hours * 3600
            made = await _written(store.open_session, task.id, asked.model_id, asked.protocol, life)
        times = {"created_at": _iso(made.created_at), "expires_at": _iso(made.expires_at)}
        return Session.model_validate(made._asdict() | times)

    @routes.post(
        "/sessions/{session_id}/submit",
        openapi_extra=documented(Submission, {"members": [_SILL]}),
        responses=refusals(400, 404, 408, 410, 413, 422, 429, 507),
    )
    async def submit(session_id: str, request: Request) -> Accepted:
        """Queues a house. Once this has answered 200, the job is on disk and will finish."""
        require_open(session_id)
        with submissions.turn(_client(request)):
            if store.unfinished() >= quotas.max_queue:  # before any work is spent on it
                raise full()
            geometry = await intake.geometry(request)
            require_open(session_id)  # an upload can take long
            job_id, round_ = await _written(accept, session_id, geometry)
        poll_url = f"/v1/sessions/{session_id}/results/{job_id}"
        return Accepted(job_id=job_id, round=round_, status="queued", poll_url=poll_url)

    @routes.get(
        "/sessions/{session_id}/results/{job_id}",
        response_model=Result,
        responses=refusals(404, 410, 422),
    )
    async def get_results(session_id: str, job_id: str) -> Response:
        """Poll this until the status is `complete` or `failed`."""
        if not (found := store.result(session_id, job_id)):
            if store.expiry(session_id) is None:
                raise missing(session_id)
            raise HTTPException(404, "This session has no such job. Use the poll_url as it came.")
        round_, status, results, error = found
        job = {"session_id": session_id, "job_id": job_id, "round": round_, "status": status}
        # The verdict is JSON already, and may be large.
        outcome = {"results": msgspec.Raw(results) if results else None, "error": error}
        return Response(msgspec.json.encode(job | outcome), media_type="application/json")

    return routes


async def _written(write: Callable[..., Value], *arguments: Any) -> Value:
    try:
        return await asyncio.to_thread(write, *arguments)
    except (HousewrightError, OSError) as error:
        logging.getLogger("housewright").warning("%s", error)
        raise HTTPException(
            507,
            "The server cannot write its database, so it took nothing: its disk may be full. "
            "Try again once it has room.",
        ) from None


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


def _iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")
