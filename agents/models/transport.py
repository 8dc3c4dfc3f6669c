"""Requests to a model endpoint, retried while the fault is temporary."""

import json
import logging
import re
import time
from collections.abc import Callable
from typing import Any

import requests
from urllib3.exceptions import MaxRetryError

from ...base.limits import MODEL_TIME
from ...base.network import TryAgain, backoff, retried, retry_after, shown
from ..agent import AgentError, AgentOutage, AgentUnusable, Json, on_characters_received
from .connection import Answer, ResponseTimeout, exchange
from .diagnosis import diagnose, server_message, status_within
from .dialect import FORMAT_ERRORS
from .providers import Address

TRIES = 8  # the waits between them outlast a rate limit that is counted by the minute
FIRST_TRIES = 3  # to reach an address that has never answered
FIRST_WAIT, LONGEST_WAIT = 0.5, 120.0  # s
FIRST_LOG_DELAY, LOG_INTERVAL = 2.0, 10.0  # s until a reply's progress is logged, and logged again
RETRY_DELAY = re.compile(r'"retryDelay": *"([0-9]+(?:\.[0-9]+)?)s"')

log = logging.getLogger("housewright")


class Endpoint:
    """Sends requests to one address, with retries. Safe to share between threads."""

    def __init__(self, address: Address) -> None:
        self._address, self._name = address, shown(address.url)
        # Before the first success, a bad answer means a wrong address; afterwards, an outage.
        self._has_worked = False

    def look_up(self, route: str, headers: dict[str, str], tries: int = TRIES) -> Json:
        return self.request(route, headers, None, dict, dict, tries)

    def request(
        self,
        route: str,
        headers: dict[str, str],
        data: bytes | None,
        assemble: Callable[[Any], Json],
        check: Callable[[Any], Json],
        tries: int = TRIES,
    ) -> Json:
        def send(tried: int) -> Json:
            answer, seconds = None, MODEL_TIME.value
            try:
                with exchange(
                    self._address.of(route), headers, data, seconds, _progress()
                ) as answer:
                    return self._read(answer, assemble, check)
            except ResponseTimeout:
                raise AgentOutage(  # not sent again: the first may still be charged for
                    f"{self._name} did not answer in {seconds:g} s. Raise {MODEL_TIME.variable}."
                ) from None
            except (OSError, ValueError) as error:  # those of `requests` among them
                fault = self._connection_error(error, tried)
            except AgentOutage as outage:
                fault = outage
            barred = answer and answer.headers.get("x-should-retry") == "false"
            if not isinstance(fault, AgentOutage) or barred or tried == tries:
                raise fault
            raise TryAgain(str(fault), _wait(answer, tried))

        return retried(send)

    def _read(
        self, answer: Answer, assemble: Callable[[Any], Json], check: Callable[[Any], Json]
    ) -> Json:
        if answer.status >= 300:
            raise diagnose(answer.status, answer.text, self._address)
        try:
            body: Any = None if answer.events else json.loads(answer.text)
        except (ValueError, RecursionError):
            raise self._malformed_answer_error("not with JSON", answer) from None
        try:
            body = assemble(answer.events) if answer.events else body
            if status := status_within(body):
                error = json.dumps({"error": body["error"]})
                raise diagnose(status, error, self._address, answer.status)
            result = check(body)
        except FORMAT_ERRORS:
            raise self._malformed_answer_error("not in this provider's format", answer) from None
        self._has_worked = True
        return result

    def _malformed_answer_error(self, how: str, answer: Answer) -> AgentError:
        return (AgentOutage if self._has_worked else AgentUnusable)(
            f"{self._name} answered, but {how} ({server_message(answer.text)}). "
            f"Check that {self._address.url_setting} is the API's address."
        )

    def _connection_error(self, error: Exception, tried: int) -> AgentError:
        setting = self._address.url_setting
        if isinstance(error, ValueError) or not isinstance(error, requests.RequestException):
            return AgentUnusable(
                f"Cannot send a request ({type(error).__name__}). Check {setting}, and any "
                "proxy or certificate settings."
            )
        if not (error.args and isinstance(error.args[0], MaxRetryError)):
            return AgentOutage(f"The connection to {self._name} was lost. Run again later.")
        cure = (
            "The secure connection failed: check for http:// against https://, or name the "
            "server's certificate in REQUESTS_CA_BUNDLE."
            if isinstance(error, requests.exceptions.SSLError)
            else f"Check that the server is running, the network, and {setting}."
        )
        hopeless = not self._has_worked and tried >= FIRST_TRIES
        return (AgentUnusable if hopeless else AgentOutage)(f"Cannot reach {self._name}. {cure}")


def _progress() -> Callable[[int], None]:
    total, began, due = 0, time.monotonic(), FIRST_LOG_DELAY

    def note(characters: int) -> None:
        nonlocal total, due
        total += characters
        on_characters_received.get()(characters)
        if (taken := time.monotonic() - began) > due:
            due = taken + LOG_INTERVAL
            log.info("The reply is arriving: %s characters after %.0f s.", f"{total:,}", taken)

    return note


def _wait(answer: Answer | None, tried: int) -> float:
    asked = retry_after(answer.headers) if answer else None
    if asked is None and answer and (delay := RETRY_DELAY.search(answer.text)):
        asked = float(delay[1])
    if asked is None:
        return backoff(tried, FIRST_WAIT, LONGEST_WAIT)
    return min(max(0.0, asked), LONGEST_WAIT)
