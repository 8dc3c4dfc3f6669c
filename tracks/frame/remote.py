"""Tasks and verdicts from a server with DreamHouse's API: ours, or its own."""

import hashlib
import json
import logging
import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from pydantic import ValidationError

from ...base.errors import HousewrightError, RulesError
from ...base.formats import require_readable
from ...base.keys import redact, remember
from ...base.limits import SERVER_TIME
from ...base.network import (
    JITTER,
    TryAgain,
    backoff,
    is_web_address,
    pause,
    proxies_for,
    require_online,
    retried,
    retry_after,
)
from ...base.wording import listed
from ...taskpack.frame.catalog import Catalog
from ...taskpack.frame.task import Reference, Source, Task
from ...validation.frame.frame import Frame, write_submission
from ...validation.frame.judging import judge
from ...validation.frame.official import OFFICIAL, official_verdict
from ...validation.frame.rule_sets import rule_set, rules_file
from ...validation.frame.rules import RuleSet
from ...validation.frame.structure import Structure
from ...validation.frame.verdict import FORMAT_VERSION, Verdict
from .judge import Judge
from .summary import DREAMHOUSES_RULES

if TYPE_CHECKING:
    from requests import Response

TOKEN = "HOUSEWRIGHT_SERVER_TOKEN"
FIRST_TRIES = 3  # to reach a server that has never answered
FIRST_WAIT, LONGEST_WAIT = 0.25, 15.0  # s, unless the server names one
LONGEST_NAMED_WAIT = 300.0  # s
SILENCE = 60.0  # s, to connect and between bytes

log = logging.getLogger("housewright")


class ServerError(RulesError):
    """The server gave no answer that can be used. It is never counted against an agent."""


class Gone(ServerError):
    """It does not know this, or no longer: a session has expired, or it was restarted."""


class Client:
    """Safe to share between threads."""

    def __init__(self, url: str) -> None:
        self.url, self._has_answered = url, False
        token = os.environ.get(TOKEN, "").strip()
        if not (token.isascii() and token.isprintable()):
            raise HousewrightError(f"{TOKEN} has characters that no token has. Set it again.")
        remember(token)
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def ask(self, route: str, body: Any = None) -> dict[str, Any]:
        """GETs, or POSTs the body."""
        with suppress(ValueError, RecursionError):
            if isinstance(answer := json.loads(self.fetch(route, body)), dict):
                return answer
        raise self.misfit(route)

    def misfit(self, route: str) -> ServerError:
        return ServerError(
            f"{self.url} answered {route}, but not as DreamHouse's API does. Check the address."
        )

    def fetch(self, route: str, body: Any = None) -> bytes:
        """A rate limit is waited out for as long as it takes: the server is working."""
        deadline = time.monotonic() + SERVER_TIME.value

        def send(tried: int) -> bytes:
            nonlocal deadline
            response = self._send(route, body)
            status = 0 if response is None else response.status_code
            if response is not None and status not in (408, 429) and status < 500:
                self._has_answered = True
                return self._content(route, response)
            wait = backoff(tried, FIRST_WAIT, LONGEST_WAIT)
            if response is not None and (asked := retry_after(response.headers)) is not None:
                wait = min(max(FIRST_WAIT, asked), LONGEST_NAMED_WAIT)
            fault = f"answers HTTP {status}" if status else "does not answer"
            if status == 429:
                deadline = time.monotonic() + wait * JITTER + SERVER_TIME.value
                fault = "limits the rate"
            elif not self._has_answered and tried >= FIRST_TRIES:
                raise ServerError(
                    f"The server {self.url} {fault}. Start it and check the address, or judge "
                    "here with --server none."
                )
            elif time.monotonic() >= deadline:
                raise ServerError(
                    f"The server {self.url} {fault}, and has failed for {SERVER_TIME.value:g} s. "
                    f"Bring it back, or raise {SERVER_TIME.variable}."
                )
            raise TryAgain(f"The server {fault}.", wait)

        return retried(send)

    def _send(self, route: str, body: Any) -> "Response | None":
        import requests

        try:
            return requests.request(
                "GET" if body is None else "POST",
                self.url + route,
                json=body,
                headers=self._headers,
                auth=lambda request: request,  # or ~/.netrc's would replace the token
                proxies=proxies_for(self.url),
                timeout=min(SILENCE, SERVER_TIME.value),
                allow_redirects=False,  # the token goes to one address only
            )
        except requests.exceptions.SSLError:
            raise ServerError(
                f"The secure connection to {self.url} failed. Check for http:// against https://, "
                "or name the server's certificate in REQUESTS_CA_BUNDLE."
            ) from None
        except (OSError, ValueError):  # those of `requests` among them
            return None

    def _content(self, route: str, response: "Response") -> bytes:
        if (status := response.status_code) < 300:
            return response.content
        if status in (401, 403):
            raise HousewrightError(
                f"The server {self.url} wants a token, and "
                f"{'refused this one' if self._headers else 'got none'}. Set {TOKEN} to its own."
            )
        said = " ".join(redact(response.text).split())[:300] or "nothing more"
        cure = "Raise the server's limit." if status == 413 else "Check the address, and its log."
        raise (Gone if status in (404, 410) else ServerError)(
            f"The server {self.url} answered {route} with HTTP {status}: {said}. {cure}"
        )


VARIABLE = "DREAMHOUSE_SERVER"
NONE = "none"  # judge here, whatever the variable or a config says
# It does not say what judges behind it. The prompt describes its tests by our reading of them.
DREAMHOUSES = replace(OFFICIAL, name=DREAMHOUSES_RULES)


def chosen_server(
    given: str | None, configured: str | None = None, **local: object
) -> "Server | None":
    """`local` are the options that a server leaves no room for, and whether each was given."""
    named = {"--server": given, VARIABLE: os.environ.get(VARIABLE), "server_url": configured}
    urls = ((setting, (text or "").strip().strip('"')) for setting, text in named.items())
    setting, url = next((each for each in urls if each[1]), ("", NONE))
    if url.lower() == NONE:
        return None
    if clashing := [name for name, is_given in local.items() if is_given]:
        raise HousewrightError(
            f"{setting} names a server, which has its own tasks and rules. Leave out the "
            f"{listed(clashing)}, or judge here with --server {NONE}."
        )
    return Server(_address(url, setting), setting)


def _address(text: str, setting: str) -> str:
    url = text if "://" in text else f"http://{text}"
    if not is_web_address(url) or set(url) & set("@?# "):  # it is recorded, so it holds no secret
        raise HousewrightError(
            f"{setting} is no server's address. Write it as http://HOST:8000, with no password or "
            f"query; a token goes in {TOKEN}."
        )
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/v1')}"


class Server(Source):
    """A source of tasks. Routes are always our own, so a server cannot send the token elsewhere."""

    def __init__(self, url: str, setting: str) -> None:
        require_online(url, "the run")
        self.url, self.name, self.client = url, "a server's", Client(url)
        log.info("Tasks and verdicts come from %s, as %s says.", url, setting)

    @cached_property
    def rules(self) -> RuleSet:
        """To word the prompt and label the run. They are never applied here."""
        health = self.client.ask("/healthz")
        name, version = health.get("rules"), health.get("rules_version")
        if not (isinstance(name, str) and isinstance(version, int)):
            return DREAMHOUSES
        known = OFFICIAL
        with suppress(RulesError):
            if rules_file(name, Path())[0] is None:  # a server's word must not run a file here
                known = rule_set(name)
        return replace(known, name=name, version=version, external=True)

    def task_ids(self) -> list[str]:
        ids = self.client.ask("/v1/tasks").get("task_ids")
        if not isinstance(ids, list) or not all(isinstance(each, str) for each in ids):
            raise self.client.misfit("/v1/tasks")
        return ids

    def styles(self) -> dict[str, str]:
        """The listing has none."""
        return dict.fromkeys(self.task_ids(), "")

    def task(self, task_id: str) -> Task:
        try:
            return Task.model_validate(self.client.ask(route := _route(task_id)) | {"id": task_id})
        except ValidationError:
            raise self.client.misfit(route) from None

    def view(self, task_id: str, view: str) -> bytes | None:
        with suppress(Gone):
            return self.client.fetch(f"{_route(task_id)}/images/{view}")
        return None


def _route(task_id: str) -> str:
    return f"/v1/tasks/{quote(task_id, safe='')}"


class ServerCatalog(Catalog):
    def __init__(self, server: Server) -> None:
        self._url, self._chosen, self._styles = server.url, True, server.styles()
        self._sources: dict[str, Source] = dict.fromkeys(self._styles, server)
        if not self._styles:
            raise HousewrightError(f"The server {server.url} has no tasks. Give it a pack.")

    def digest(self, task_id: str) -> str:
        """Without the views, or a batch would download them all before it began."""
        text = json.dumps(self.task(task_id).model_dump(), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def _find(self, task_id: str) -> Source | None:
        return self._sources.get(task_id)

    def _unknown(self, wanted: str, by_lower_case: dict[str, str]) -> str:
        return f"The server {self._url} has no task {wanted!r}. It has {listed(self._styles, 3)}."


SUBMISSIONS = 4  # of one house, to a server that keeps losing it
FIRST_POLL, LONGEST_POLL = 0.05, 2.0  # s
LONGEST_MODEL_ID = 200  # characters


class ServerJudge(Judge):
    """The phase checks, the pictures, and a likeness if it gives none, are worked out here."""

    def __init__(self, server: Server, model_id: str) -> None:
        super().__init__()
        self.server, self.rules, self._client = server, server.rules, server.client
        self._wanted = {"model_id": model_id[:LONGEST_MODEL_ID]}

    def begin(self, task: Task, reference: Reference) -> None:
        """It fails now if it must, before a model is paid."""
        self._wanted["task_id"] = task.id
        self._open_session()

    def _structural(self, frame: Frame, task: Task | None, analysed: Structure | None) -> Verdict:
        assert task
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
        self.session = self.server.url, self._text("/v1/sessions", self._wanted, "session_id")

    def _ended_job(self, submission: dict[str, Any]) -> dict[str, Any]:
        for _ in range(SUBMISSIONS):
            assert self.session
            session = f"/v1/sessions/{quote(self.session[1], safe='')}"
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
