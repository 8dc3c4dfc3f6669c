"""Downloads that go on from where they stopped, and that count only once they are verified."""

import logging
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import requests

from ...agents.models.providers import is_loopback, shown
from ...base.errors import HousewrightError
from ...base.limits import MEGABYTE
from ...base.version import VERSION
from .checksums import PARTIAL, Progress, mismatch, sha256

TRIES = 4  # in a row that bring nothing new
FIRST_WAIT = 0.5  # s, and doubled each time
SILENCE = 30.0  # s, to connect and between bytes
PIECE = 2**16  # bytes; at most this is lost with a connection
LARGEST_PAGE = 4 * MEGABYTE
# download.blender.org refuses Python's default agent; ranges count bytes before any compression.
HEADERS = {"User-Agent": f"housewright/{VERSION}", "Accept-Encoding": "identity"}

Result = TypeVar("Result")
log = logging.getLogger("housewright")


class DownloadError(HousewrightError):
    """A file could not be had from where it should be."""


def get(url: str, headers: dict[str, str]) -> requests.Response:
    """The body is still to be read."""
    direct = {"no_proxy": str(urlsplit(url).hostname)} if is_loopback(url) else None
    return requests.get(
        url, headers=HEADERS | headers, stream=True, timeout=SILENCE, proxies=direct
    )


# Asks for one file, with these headers.
Request = Callable[[dict[str, str]], requests.Response]


def at(url: str) -> Request:
    return partial(get, url)


def text_of(response: requests.Response) -> str:
    body = bytearray()
    for piece in response.iter_content(PIECE):
        body += piece
        if len(body) > LARGEST_PAGE:
            raise DownloadError(f"{shown(response.url)} is too large for a list of files.")
    return body.decode("utf-8-sig", "replace")


def read_page(name: str, request: Request) -> str:
    def read() -> str:
        with request({}) as response:
            response.raise_for_status()
            return text_of(response)

    return _persisting(name, read, lambda: 0)


def download(
    request: Request,
    file: Path,
    expected: str | None,
    progress: Progress,
    digest: Callable[[Path, Progress], str] = sha256,
) -> Path:
    """Leaves a whole, verified `file`, or at most a partial one beside it to go on from."""
    if file.is_file() and expected in (None, digest(file, progress)):
        return file
    draft = file.with_name(file.name + PARTIAL)
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.touch()
    resumed = draft.stat().st_size > 0
    receive = partial(_receive, request, draft, f"Downloading {file.name}", progress)
    _persisting(file.name, receive, lambda: draft.stat().st_size)
    if expected and (found := digest(draft, progress)) != expected:
        draft.unlink()
        if resumed:  # its start may have been of another file
            return download(request, file, expected, progress, digest)
        raise DownloadError(f"{mismatch(file.name, found, expected)} That download is deleted.")
    return draft.replace(file)


def _receive(request: Request, draft: Path, doing: str, progress: Progress) -> None:
    have = draft.stat().st_size
    with request({"Range": f"bytes={have}-"} if have else {}) as response:
        span = response.headers.get("Content-Range", "")
        if have and response.status_code == 416:  # nothing lies past what we have
            return
        response.raise_for_status()
        if response.status_code != 206:  # it cannot resume
            have = 0
        elif not re.match(rf"bytes {have}-", span):
            draft.write_bytes(b"")
            raise requests.ConnectionError
        length = span.rpartition("/")[2] if have else response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else 0
        with draft.open("ab" if have else "wb") as file:
            progress(doing, have, total)
            for piece in response.iter_content(PIECE):
                have += file.write(piece)
                progress(doing, have, total)
    if have < total:  # older versions of urllib3 let a short body pass
        raise requests.ConnectionError


def _persisting(name: str, work: Callable[[], Result], gained: Callable[[], int]) -> Result:
    failures, most = 0, gained()
    while True:
        try:
            return work()
        except requests.RequestException as error:
            why, may_pass = _cause(error)
        failures, most = (1, gained()) if gained() > most else (failures + 1, most)
        if failures >= TRIES or not may_pass:
            kept = " What has arrived is kept." * bool(gained())
            raise DownloadError(f"Cannot download {name}: {why}.{kept}")
        log.info("%s: %s. Trying again.", name, why)
        time.sleep(FIRST_WAIT * 2 ** (failures - 1))


def _cause(error: requests.RequestException) -> tuple[str, bool]:
    """And whether it may pass."""
    where = shown(error.request.url) if error.request and error.request.url else ""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return f"{where} answered HTTP {status}", status in (408, 429) or status >= 500
    if isinstance(error, requests.exceptions.SSLError):
        return f"the secure connection to {where} failed (see REQUESTS_CA_BUNDLE)", False
    return f"{where} cannot be reached" if where else "the connection was lost", True
