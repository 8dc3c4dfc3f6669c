"""One JSON request to a model endpoint, retried while the fault is a passing one."""

import logging
import random
import re
import time
from contextlib import suppress
from typing import Any

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ..base.keys import redact
from ..base.limits import MODEL_TIME
from .agent import AgentError

TRIES = 6
FIRST_WAIT, LONGEST_WAIT, CONNECT_TIME = 0.5, 120.0, 20.0  # s
PASSING = {408, 409, 429}
NO_CREDIT = re.compile(
    r"insufficient_quota|spend_limit|billing_(hard_limit|not_active)", re.IGNORECASE
)

log = logging.getLogger("housewright")


def request_json(
    url: str, headers: dict[str, str], body: Any, *, key_variable: str, url_variable: str
) -> Any:
    """POSTs `body`, or GETs when it is None. The variables are named in the cures."""
    for tried in range(1, TRIES + 1):
        response = None
        try:
            method, timeout = "GET" if body is None else "POST", (CONNECT_TIME, MODEL_TIME.value)
            response = requests.request(method, url, headers=headers, json=body, timeout=timeout)
        except requests.ReadTimeout:  # not sent again: the first may still be charged for
            raise AgentError(
                f"{url} did not answer in {MODEL_TIME.value:g} s. Raise {MODEL_TIME.variable}."
            ) from None
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            fault, passing = (
                f"Cannot reach {url}. Check that the server is running, and {url_variable}.",
                True,
            )
        except (requests.RequestException, UnicodeError) as error:
            fault, passing = (
                f"Cannot send a request ({error}). Check {url_variable} and {key_variable}.",
                False,
            )
        else:
            if response.ok:
                with suppress(ValueError):
                    return response.json()
            fault, passing = _diagnose(response, key_variable, url_variable)
        if not passing or tried == TRIES:
            break
        wait = _wait(response, tried)
        log.info("%s Trying again in %.1f s.", redact(fault), wait)
        time.sleep(wait)
    raise AgentError(redact(fault))


def _diagnose(
    response: requests.Response, key_variable: str, url_variable: str
) -> tuple[str, bool]:
    """The cause and its cure, and whether it may pass."""
    status, said = response.status_code, _what_it_said(response)
    if response.ok:
        return (
            f"{response.url} answered, but not with JSON ({said}). Check that {url_variable} is "
            "the API's address.",
            False,
        )
    if status in (401, 403):
        return (
            f"The endpoint refused the key ({status}: {said}). Set {key_variable} to a valid one.",
            False,
        )
    if status == 402 or (status == 429 and NO_CREDIT.search(response.text)):
        return (
            f"The account has no credit left ({status}: {said}). Add some, then run again.",
            False,
        )
    if status in (400, 404) and re.search(
        r"model.*(not.found|not exist|unknown)|(unknown|invalid) model", response.text, re.I
    ):
        return (
            f"The endpoint does not know this model ({status}: {said}). Check the model's name.",
            False,
        )
    if status == 404:
        return (
            f"There is no API at {response.url} (404). Check {url_variable}; it usually ends in "
            "/v1.",
            False,
        )
    if status in PASSING or status >= 500:
        trouble = "is limiting the rate" if status == 429 else "is out of order"
        return f"The endpoint {trouble} ({status}: {said}). Run again later.", True
    return (
        f"The endpoint rejected the request ({status}: {said}). Check that the model takes images.",
        False,
    )


def _what_it_said(response: requests.Response) -> str:
    """An error's body may be an object, a list or HTML."""
    try:
        said = response.json()
        said = said[0] if isinstance(said, list) and said else said
        for key in ("error", "message", "detail"):
            said = said.get(key, said) if isinstance(said, dict) else said
    except ValueError:
        said = re.sub(r"<[^<>]*>", " ", response.text[:20_000])
    return " ".join(redact(str(said)).split())[:300] or "nothing more"


def _wait(response: requests.Response | None, tried: int) -> float:
    headers: Any = response.headers if response is not None else {}
    with suppress(KeyError, ValueError):
        return min(max(0.0, float(headers["retry-after-ms"]) / 1000), LONGEST_WAIT)
    with suppress(KeyError, InvalidHeader):
        return min(Retry().parse_retry_after(headers["Retry-After"]), LONGEST_WAIT)
    return FIRST_WAIT * 2.0 ** (tried - 1) * random.uniform(0.5, 1)
