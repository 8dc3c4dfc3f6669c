"""Requests to the server, which wait out its rate limits and its outages."""

import json
import logging
import os
import random
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ....agents.agent import pause
from ....agents.models.providers import is_loopback
from ....base.errors import HousewrightError, RulesError
from ....base.keys import redact, remember
from ....base.limits import SERVER_TIME

if TYPE_CHECKING:  # it is slow to load, and most runs have no server
    from requests import Response

TOKEN = "HOUSEWRIGHT_SERVER_TOKEN"
FIRST_TRIES = 3  # to reach a server that has never answered
FIRST_WAIT, LONGEST_WAIT = 0.25, 15.0  # s, unless the server names one
LONGEST_NAMED_WAIT = 300.0  # s
JITTER = 1.25  # so that episodes which were turned away together do not return together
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
        tried, deadline = 0, time.monotonic() + SERVER_TIME.value
        while True:
            response, tried = self._send(route, body), tried + 1
            status = 0 if response is None else response.status_code
            if response is not None and status not in (408, 429) and status < 500:
                self._has_answered = True
                return self._content(route, response)
            wait = _wait(response, tried)
            fault = f"answers HTTP {status}" if status else "does not answer"
            if status == 429:
                deadline, fault = time.monotonic() + wait + SERVER_TIME.value, "limits the rate"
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
            log.info("The server %s. Trying again in %.1f s.", fault, wait)
            pause.get()(wait)

    def _send(self, route: str, body: Any) -> "Response | None":
        import requests

        direct = {"no_proxy": str(urlsplit(self.url).hostname)} if is_loopback(self.url) else None
        try:
            return requests.request(
                "GET" if body is None else "POST",
                self.url + route,
                json=body,
                headers=self._headers,
                auth=lambda request: request,  # or ~/.netrc's would replace the token
                proxies=direct,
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


def _wait(response: "Response | None", tried: int) -> float:
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    wait = min(FIRST_WAIT * 2.0 ** min(tried - 1, 16), LONGEST_WAIT)
    if response is not None:
        with suppress(KeyError, ValueError, OverflowError, InvalidHeader):
            named = Retry().parse_retry_after(response.headers["Retry-After"])
            wait = min(max(named, FIRST_WAIT), LONGEST_NAMED_WAIT)
    return wait * random.uniform(1, JITTER)
