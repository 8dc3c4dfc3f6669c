"""Takes request bodies in, within limits of size, memory and time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from ..base.errors import HousewrightError
from ..base.limits import MEGABYTE, SUBMISSION_SIZE
from ..evaluation.batch.pool import LocalPool
from .bodies import EmptyError, MalformedError, NewSession, TooLargeError, decode, pack
from .schemas import malformed, too_many_requests
from .service import ReadingService

LARGEST_SESSION = 64 * 1024  # bytes
LARGEST_READ_HERE = 2 * MEGABYTE  # about 20 ms, in which no other request is served
LEAST_BUDGET = 512 * MEGABYTE  # for all the bodies that are in memory at once
LONGEST_SILENCE = 60.0  # s within a body
BUSY_WAIT = 2  # s


class Intake:
    """Reads request bodies within one shared memory budget. For the event loop only."""

    def __init__(self) -> None:
        self._largest = int(SUBMISSION_SIZE.value * MEGABYTE)
        self._budget = max(LEAST_BUDGET, 2 * self._largest)
        self._reader = LocalPool(ReadingService, 1)
        self._readers_turn = asyncio.Lock()

    def close(self) -> None:
        self._reader.close()

    async def session(self, request: Request) -> NewSession:
        too_large = f"A session's request may have {LARGEST_SESSION:,} bytes. Send less."
        async with self._body(request, LARGEST_SESSION, too_large) as body:
            return decode(body, NewSession)

    async def geometry(self, request: Request) -> bytes:
        too_large = (
            f"The submission is over the limit of {SUBMISSION_SIZE.value:,.10g} MB. "
            f"Make it smaller, or raise the server's {SUBMISSION_SIZE.variable}."
        )
        async with self._body(request, self._largest, too_large) as body:
            if len(body) <= LARGEST_READ_HERE:
                return pack(body)
            async with self._readers_turn:  # waiting here holds no thread
                return await asyncio.to_thread(self._reader.call, "pack", body)

    @asynccontextmanager
    async def _body(self, request: Request, most: int, too_large: str) -> AsyncIterator[bytes]:
        if int(request.headers.get("content-length", 0)) > most:
            raise HTTPException(413, too_large)
        chunks, size, stream = [], 0, request.stream()
        try:
            while chunk := await _next_chunk(stream):
                size += len(chunk)
                self._budget -= len(chunk)
                if size > most:
                    raise HTTPException(413, too_large)
                if self._budget < 0:
                    raise too_many_requests(
                        "Too many large submissions are arriving at once.", BUSY_WAIT
                    )
                chunks.append(chunk)
            body = b"".join(chunks)
            chunks.clear()
            yield body
        except HousewrightError as error:
            raise _refusal(error) from None
        finally:
            self._budget += size


async def _next_chunk(stream: AsyncIterator[bytes]) -> bytes:
    try:
        async with asyncio.timeout(LONGEST_SILENCE):
            return await anext(stream, b"")
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(
            408, "The body stopped arriving. Send it again.", {"Connection": "close"}
        ) from None


def _refusal(error: HousewrightError) -> Exception:
    if isinstance(error, MalformedError):
        return malformed(str(error))
    if isinstance(error, EmptyError | TooLargeError):
        return HTTPException(400 if isinstance(error, EmptyError) else 413, str(error))
    return error
