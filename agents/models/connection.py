"""One HTTP request, which ends in bounded time and takes its key to one address only."""

import socket
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection

from ...base.files import json_in
from .providers import is_loopback

CONNECT_TIME = 20.0  # s
LAST_BYTES = 60.0  # s past the limit for a reply that has begun to come, since it is paid for
# A model may think for many minutes in silence, so only the system's probes can tell that the
# connection died while the laptop slept. macOS calls the idle time TCP_KEEPALIVE.
PROBES = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 4}  # s, n
SOCKET_OPTIONS = [
    *HTTPConnection.default_socket_options,
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    *(
        (socket.IPPROTO_TCP, getattr(socket, name), value)
        for name, value in PROBES.items()
        if hasattr(socket, name)
    ),
]


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    text: str


def send(url: str, headers: dict[str, str], data: bytes | None, seconds: float) -> Answer:
    """POSTs JSON, or GETs. Each call has its own connection, so threads share nothing."""
    deadline, parts = time.monotonic() + seconds, urlsplit(url)
    with requests.Session() as session:
        session.mount(f"{parts.scheme}://", _Probing())
        response = session.request(
            "GET" if data is None else "POST",
            url,
            headers=headers | {"Content-Type": "application/json"},
            data=data,
            auth=None if parts.username else lambda request: request,  # or ~/.netrc's is sent
            proxies={"no_proxy": str(parts.hostname)} if is_loopback(url) else None,
            timeout=(CONNECT_TIME, seconds),
            allow_redirects=False,
            stream=True,
        )
        with response:
            body = bytearray()
            for piece in response.iter_content(None):  # routers trickle blanks while they wait
                body += piece
                is_late = time.monotonic() > deadline + (LAST_BYTES if body.strip() else 0)
                if is_late and json_in(body.decode("utf-8-sig", "replace")) is None:
                    raise requests.ReadTimeout
    return Answer(response.status_code, response.headers, body.decode("utf-8-sig", "replace"))


class _Probing(HTTPAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options, socket_options=SOCKET_OPTIONS)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return super().proxy_manager_for(proxy, **options, socket_options=SOCKET_OPTIONS)
