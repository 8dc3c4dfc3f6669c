"""A judge that sends each house to the server, in one session an episode."""

import logging
import time
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from ....agents.agent import pause
from ....base.errors import RulesError
from ....base.formats import require_readable
from ....base.keys import redact
from ....base.limits import SERVER_TIME
from ....taskpack.frame.task import Task
from ....validation.frame.frame import Frame
from ....validation.frame.judging import judge
from ....validation.frame.official import official_verdict
from ....validation.frame.structure import Structure
from ....validation.frame.submission import write_submission
from ....validation.frame.verdict import FORMAT_VERSION, Verdict
from ..judge import Judge
from ..settings import Settings
from ..summary import Summary
from .client import Gone, ServerError
from .server import DREAMHOUSES, Server

SUBMISSIONS = 4  # of one house, to a server that keeps losing it
FIRST_POLL, LONGEST_POLL = 0.05, 2.0  # s
LONGEST_MODEL_ID = 200  # characters

log = logging.getLogger("housewright")


class ServerJudge(Judge):
    """The likeness, the phase checks and the pictures are still worked out here."""

    def __init__(self, server: Server) -> None:
        super().__init__()
        self.server, self.rules, self._client = server, server.rules, server.client
        self._session_id = ""
        self._wanted: dict[str, str] = {}

    def in_session(self, settings: Settings, task_id: str) -> Settings:
        """Those of one episode. It fails now if it must, before a model is paid."""
        own, model_id = ServerJudge(self.server), settings.model_id or settings.agent
        own._wanted = {"task_id": task_id, "model_id": model_id[:LONGEST_MODEL_ID]}
        own._open_session()
        return replace(settings, judge=own, sign=own._sign)

    def _sign(self, summary: Summary) -> None:
        summary.server, summary.session_id = self.server.url, self._session_id

    def _structural(self, frame: Frame, task: Task | None, analysed: Structure | None) -> Verdict:
        assert task and self._session_id
        job = self._ended_job(write_submission(frame))
        if job["status"] == "failed":
            judge(frame)  # raises if no rules could judge these members, which is the agent's doing
            raise ServerError(
                f"The server {self.server.url} gave no verdict: "
                f"{redact(str(job.get('error')))[:2000]}\nMend the server."
            )
        verdict = self._read(job.get("results"), frame, task.id)
        if (verdict.rules, verdict.rules_version) != (self.rules.name, self.rules.version):
            raise ServerError(
                f"The server {self.server.url} now judges by {verdict.rules}, and this run began "
                f"under {self.rules.name}. Start it again with those rules."
            )
        return verdict

    def _open_session(self) -> None:
        self._session_id = self._text("/v1/sessions", self._wanted, "session_id")

    def _ended_job(self, submission: dict[str, Any]) -> dict[str, Any]:
        for _ in range(SUBMISSIONS):
            session = f"/v1/sessions/{quote(self._session_id, safe='')}"
            try:
                job_id = self._text(f"{session}/submit", submission, "job_id")
                return self._awaited(f"{session}/results/{quote(job_id, safe='')}")
            except Gone:
                log.info("The server has lost the session, so the house is sent in a new one.")
                self._open_session()
        raise ServerError(f"The server {self.server.url} loses every session. See its log.")

    def _awaited(self, route: str) -> dict[str, Any]:
        wait, deadline = FIRST_POLL, time.monotonic() + SERVER_TIME.value
        while (job := self._client.ask(route)).get("status") in ("queued", "running"):
            if time.monotonic() > deadline:
                raise ServerError(
                    f"The server {self.server.url} gave no verdict in {SERVER_TIME.value:g} s. "
                    f"See its log, or raise {SERVER_TIME.variable}."
                )
            pause.get()(wait)
            wait = min(wait * 1.5, LONGEST_POLL)
        if job.get("status") not in ("complete", "failed"):
            raise self._client.misfit(route)
        return job

    def _text(self, route: str, body: dict[str, Any], key: str) -> str:
        if not (value := self._client.ask(route, body).get(key)) or not isinstance(value, str):
            raise self._client.misfit(route)
        return value

    def _read(self, results: Any, frame: Frame, task_id: str) -> Verdict:
        if not (isinstance(results, dict) and isinstance(results.get("tests"), dict)):
            raise self._client.misfit("a submission")
        require_readable(results, FORMAT_VERSION, "server's verdict", ServerError)
        try:
            if "rules" not in results:  # DreamHouse's, which is its validator's answer, regrouped
                verdict = official_verdict(results | results["tests"], frame, task_id)
                return verdict.model_copy(update={"rules": DREAMHOUSES.name})
            verdict = Verdict.model_validate(results)
        except (RulesError, ValidationError):
            raise self._client.misfit("a submission") from None
        verdict.warnings = [*frame.warnings, *verdict.warnings]  # a submission does not carry them
        return verdict
