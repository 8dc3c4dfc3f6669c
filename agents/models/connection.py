"""One HTTP request, which is read as it arrives and takes its key to one address only."""

import json
import re
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection

from ...base.network import proxies_for

CONNECT_TIME = 20.0  # s
# A server pings while its model thinks unseen, but also while it is stuck.
PING_TIMEOUT_FACTOR = 6  # times the limit on silence
LONGEST = 2**30  # bytes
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
STREAM_START = ("data:", "event:", "id:", "retry:", ":")
PING = re.compile(rb"^(:.*|event: ?(ping|keepalive)|data: ?\{.type.: ?.(ping|keepalive).*)$", re.M)
WRITTEN = re.compile(
    r'"(?:text|content|thinking|reasoning(?:_content)?|delta|arguments)": ?"((?:[^"\\]|\\.)*+)"'
)
DONE = {"done": True}  # stands for the `[DONE]` that ends a stream of chat completions


class ResponseTimeout(Exception):
    """The server was silent for too long, or its response never ended."""


@dataclass(frozen=True)
class Answer:
    """An HTTP response: a stream of `events`, or `text` if the server did not stream."""

    status: int
    headers: Mapping[str, str]
    text: str = ""
    events: Iterator[Any] | None = None


@contextmanager
def exchange(
    url: str,
    headers: dict[str, str],
    data: bytes | None,
    silence: float,
    on_characters_received: Callable[[int], object],
) -> Iterator[Answer]:
    """POSTs JSON, or GETs. Each call has its own connection, so threads share nothing."""
    began, parts = time.monotonic(), urlsplit(url)
    with requests.Session() as session:
        session.mount(f"{parts.scheme}://", _KeepAliveAdapter())
        try:
            response = session.request(
                "GET" if data is None else "POST",
                url,
                headers=headers | {"Content-Type": "application/json"},
                data=data,
                auth=None if parts.username else lambda request: request,  # or ~/.netrc's is sent
                proxies=proxies_for(url),
                timeout=(CONNECT_TIME, silence),
                allow_redirects=False,
                stream=True,
            )
        except requests.ReadTimeout:
            if time.monotonic() - began >= silence:
                raise ResponseTimeout from None
            raise
        with response:
            lines = _lines(response, silence)
            first = next((line for line in lines if line.strip()), "")
            if response.status_code < 300 and first.startswith(STREAM_START):
                events = _events(chain([first], lines), on_characters_received)
                yield Answer(response.status_code, response.headers, events=events)
            else:
                yield Answer(response.status_code, response.headers, "\n".join([first, *lines]))


def _lines(response: requests.Response, silence: float) -> Iterator[str]:
    last = said = time.monotonic()
    rest, size = b"", 0
    try:
        for piece in response.iter_content(None):
            last, size = time.monotonic(), size + len(piece)
            said = last if PING.sub(b"", piece.replace(b"\r", b"")).strip() else said
            if last - said > PING_TIMEOUT_FACTOR * silence or size > LONGEST:
                raise ResponseTimeout
            *whole, rest = (rest + piece).split(b"\n")
            yield from (line.decode("utf-8-sig", "replace").rstrip("\r") for line in whole)
            last = time.monotonic()
    except OSError:
        if time.monotonic() - last >= silence:
            raise ResponseTimeout from None
        raise
    yield rest.decode("utf-8-sig", "replace")


def _events(lines: Iterator[str], on_characters_received: Callable[[int], object]) -> Iterator[Any]:
    """Parses server-sent events. A lost connection ends them without an error."""
    data = ""
    with suppress(OSError):
        for line in lines:
            data = f"{data}\n{line[5:]}" if line.startswith("data:") else data * bool(line)
            if data.strip() == "[DONE]":
                yield DONE
                return
            try:
                event = json.loads(data)
            except (ValueError, RecursionError):  # an event may take several lines
                continue
            on_characters_received(sum(map(len, WRITTEN.findall(data))))
            data = ""
            yield event


class _KeepAliveAdapter(HTTPAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options, socket_options=SOCKET_OPTIONS)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return super().proxy_manager_for(proxy, **options, socket_options=SOCKET_OPTIONS)
