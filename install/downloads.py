"""Checksums, and downloads that resume and are kept only once they are verified."""

import hashlib
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import requests

from ..base.errors import HousewrightError
from ..base.limits import MEGABYTE
from ..base.network import TryAgain, backoff, proxies_for, retried, shown
from ..base.version import VERSION

# Told what is being done, the bytes so far, and the bytes in all, or 0 if that is not known.
Progress = Callable[[str, int, int], object]

PARTIAL = ".partial"  # ends the name of a download until it is verified
_LINE = re.compile(r"^\s*([0-9a-f]{64})\s+\*?(.+?)\s*$", re.IGNORECASE | re.MULTILINE)

TRIES = 4  # in a row that bring nothing new
FIRST_WAIT = 0.5  # s, and doubled each time
SILENCE = 30.0  # s, to connect and between bytes
PIECE = 2**16  # bytes; at most this is lost with a connection
LARGEST_PAGE = 4 * MEGABYTE
# download.blender.org refuses Python's default agent; ranges count bytes before any compression.
HEADERS = {"User-Agent": f"housewright/{VERSION}", "Accept-Encoding": "identity"}

Result = TypeVar("Result")


def listed_sums(text: str) -> dict[str, str]:
    """Parses the output of `sha256sum` into checksums by each file's bare name."""
    return {re.split(r"[/\\]", path)[-1]: digest.lower() for digest, path in _LINE.findall(text)}


def sha256(file: Path, progress: Progress) -> str:
    return _digested(file, hashlib.sha256(), progress)


def git_blob_id(file: Path, progress: Progress) -> str:
    return _digested(file, hashlib.sha1(b"blob %d\0" % file.stat().st_size), progress)


def _digested(file: Path, digest: "hashlib._Hash", progress: Progress) -> str:
    for piece in pieces([file], f"Checking {file.name.removesuffix(PARTIAL)}", progress):
        digest.update(piece)
    return digest.hexdigest()


def pieces(files: list[Path], doing: str, progress: Progress) -> Iterator[bytes]:
    done, total = 0, sum(file.stat().st_size for file in files)
    for file in files:
        with file.open("rb") as stream:
            while piece := stream.read(MEGABYTE):
                yield piece
                progress(doing, done := done + len(piece), total)


def mismatch(file: object, found: str, expected: str) -> str:
    return f"{file} has the checksum {found}, and should have {expected}. Nothing was installed."


class DownloadError(HousewrightError):
    """A file could not be had from where it should be."""


def get(url: str, headers: dict[str, str]) -> requests.Response:
    """Starts a GET request, and leaves the body to be streamed."""
    return requests.get(
        url, headers=HEADERS | headers, stream=True, timeout=SILENCE, proxies=proxies_for(url)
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

    return _retry_while_progressing(name, read, lambda: 0)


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
    _retry_while_progressing(file.name, receive, lambda: draft.stat().st_size)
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


def _retry_while_progressing(
    name: str, work: Callable[[], Result], gained: Callable[[], int]
) -> Result:
    failures, most = 0, gained()

    def once(_: int) -> Result:
        nonlocal failures, most
        try:
            return work()
        except requests.RequestException as error:
            why, may_pass = _cause(error)
        failures, most = (1, gained()) if gained() > most else (failures + 1, most)
        if failures >= TRIES or not may_pass:
            kept = " What has arrived is kept." * bool(gained())
            raise DownloadError(f"Cannot download {name}: {why}.{kept}")
        raise TryAgain(f"{name}: {why}.", backoff(failures, FIRST_WAIT, SILENCE))

    return retried(once)


def _cause(error: requests.RequestException) -> tuple[str, bool]:
    """Describes a failed request, and says whether a retry may help."""
    where = shown(error.request.url) if error.request and error.request.url else ""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return f"{where} answered HTTP {status}", status in (408, 429) or status >= 500
    if isinstance(error, requests.exceptions.SSLError):
        return f"the secure connection to {where} failed (see REQUESTS_CA_BUNDLE)", False
    return f"{where} cannot be reached" if where else "the connection was lost", True
