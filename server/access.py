"""Who may ask, and how often."""

import hmac
import ipaddress
import os
import re
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fastapi import HTTPException, Request

from ..base.errors import HousewrightError
from ..base.files import read_text
from ..base.keys import remember
from .schemas import too_many_requests

VARIABLE = "HOUSEWRIGHT_SERVER_TOKEN"
SHORTEST_TOKEN = 16  # characters; guesses are not rate-limited
_MAKE_ONE = 'python -c "import secrets; print(secrets.token_urlsafe())"'

MINUTE = 60.0
NO_ROOM = (429, 507)


@dataclass(frozen=True, repr=False)
class AccessControl:
    token: str | None = None
    any_host: bool = False

    def admit(self, request: Request) -> None:
        if self.token:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            same = hmac.compare_digest(given.strip().encode(), self.token.encode())
            if not same or scheme.lower() != "bearer":
                raise HTTPException(
                    401,
                    "This server needs its token. Send the header `Authorization: Bearer TOKEN`.",
                    {"WWW-Authenticate": "Bearer"},
                )
        elif _from_another_site(request):
            raise HTTPException(403, "Another site's page may not use this server.")
        elif not self.any_host and not _is_own_name(request.headers.get("host", "localhost")):
            raise HTTPException(
                403,
                "This server answers to localhost and to IP addresses. To reach it by another "
                "name, start it with a token or with --no-token.",
            )


def choose_access(
    host: str, loopback: bool, token_file: Path | None, waived: bool
) -> AccessControl:
    if waived:
        return AccessControl(any_host=True)
    token = (read_text(token_file) if token_file else os.environ.get(VARIABLE, "")).strip()
    if token or token_file:
        if not re.fullmatch(rf"[!-~]{{{SHORTEST_TOKEN},}}", token):
            raise HousewrightError(
                f"The token in {token_file or VARIABLE} should be {SHORTEST_TOKEN} or more ASCII "
                f"characters, without spaces. This makes one: {_MAKE_ONE}"
            )
        remember(token)
    elif not loopback:
        raise HousewrightError(
            f"On {host}, other machines can reach the server, so it needs a token. Set {VARIABLE}, "
            f"give --token-file, or waive it with --no-token. This makes one: {_MAKE_ONE}"
        )
    return AccessControl(token or None)


def _from_another_site(request: Request) -> bool:
    """Whether another site's page sent this, as any page may to loopback. Links are allowed."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not is_link
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def _is_own_name(host: str) -> bool:
    """Whether the host is localhost or an IP address. Any other name may be DNS rebinding."""
    name = re.sub(r":\d*$", "", host).strip("[]").removesuffix(".").lower()
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name.rpartition(".")[2] == "localhost"
    return True


class Rate:
    """Limits each client's requests a minute; `most` of 0 is no limit. For the event loop only."""

    def __init__(self, most: int, what: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._what, self._clock = most, what, clock
        self._turns: OrderedDict[str, deque[float]] = OrderedDict()  # the latest client last

    @contextmanager
    def turn(self, client: str) -> Iterator[None]:
        """Counts one request, or raises a 429. One refused for lack of room is not counted."""
        if not self._most:
            yield
            return
        now = self._clock()
        self._forget(now - MINUTE)
        turns = self._turns.setdefault(client, deque())
        while turns and turns[0] <= now - MINUTE:
            turns.popleft()
        if len(turns) >= self._most:
            raise too_many_requests(
                f"Over the limit of {self._most} {self._what} a minute, which the server's "
                f"--{self._what}-per-minute sets.",
                turns[0] + MINUTE - now,
            )
        turns.append(now)
        self._turns.move_to_end(client)
        try:
            yield
        except HTTPException as refusal:
            if refusal.status_code in NO_ROOM and now in turns:
                turns.remove(now)
            raise

    def _forget(self, before: float) -> None:
        while self._turns:
            turns = next(iter(self._turns.values()))
            if turns and turns[-1] > before:
                return
            self._turns.popitem(last=False)
