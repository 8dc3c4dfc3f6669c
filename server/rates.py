"""So many requests a minute for each client."""

import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastapi import HTTPException

from .schemas import come_back

MINUTE = 60.0
NO_ROOM = (429, 507)


class Rate:
    """Used from the event loop alone. With `most` at 0 there is no limit."""

    def __init__(self, most: int, what: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._what, self._clock = most, what, clock
        self._turns: OrderedDict[str, deque[float]] = OrderedDict()  # the latest client last

    @contextmanager
    def turn(self, client: str) -> Iterator[None]:
        """A request that the server has no room for is given its turn back."""
        if not self._most:
            yield
            return
        now = self._clock()
        self._forget(now - MINUTE)
        turns = self._turns.setdefault(client, deque())
        while turns and turns[0] <= now - MINUTE:
            turns.popleft()
        if len(turns) >= self._most:
            raise come_back(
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
