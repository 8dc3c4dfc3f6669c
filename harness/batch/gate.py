"""Every question of a batch passes here, so that none is asked once the batch should stop."""

import logging
import threading
from collections import Counter
from pathlib import Path

from ...agents.agent import Agent, AgentUnusable, Question, Reply, heard, pause
from ...base.errors import HousewrightError
from ..room import require_room
from .budget import Budget, Spending
from .pool import Halted

log = logging.getLogger("housewright")


class Gate:
    def __init__(self, batch: Path, spending: Spending) -> None:
        self._batch, self._spending = batch, spending
        self._closed = threading.Event()
        self._arriving: dict[int, list[int]] = {}  # by thread
        self._uncounted: set[str] = set()
        self.error: HousewrightError | None = None  # the first that closed it
        self.abandoned = False  # the folder is no longer ours, so late replies are dropped

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    @property
    def arriving(self) -> int:
        return sum(map(sum, list(self._arriving.values())))

    def close(self, error: HousewrightError | None = None) -> None:
        if not self.closed:
            self.error = error
        self._closed.set()

    def require_open(self) -> None:
        """A reply that could not be saved would be paid for twice, so a disk must not fill up."""
        try:
            require_room(self._batch)
        except HousewrightError as error:
            self.close(error)
        if self.closed:
            raise Halted

    def around(self, agent: Agent, name: str, counted: Counter[str]) -> Agent:
        """The usage of its replies is added to the spending, and to `counted`."""

        def ask(question: Question) -> Reply:
            self.require_open()
            pause.set(self._pause)
            mine = self._arriving.setdefault(threading.get_ident(), [])
            heard.set(mine.append)
            try:
                reply = agent(question)
            except AgentUnusable as error:
                self.close(AgentUnusable(f"{name}: {error}"))
                raise
            finally:
                mine.clear()
                if self.abandoned:
                    raise Halted
            self._spending.add_reply(name, reply.usage)
            counted.update(reply.usage)
            self._warn_if_uncounted(name, reply)
            return reply

        return ask

    def _pause(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise Halted

    def _warn_if_uncounted(self, name: str, reply: Reply) -> None:
        if self._spending.budget != Budget() and not reply.usage and name not in self._uncounted:
            self._uncounted.add(name)
            log.warning("%s reports no token use, so the budget cannot count it.", name)
