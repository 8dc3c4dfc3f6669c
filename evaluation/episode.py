"""The one loop between an agent and an environment. It saves each reply first, and resumes.

A turn is a generator. It yields the question and is sent the reply, or thrown the error, and it
yields None while the environment works. Commands drive it in a loop, and the sidebar from a timer.
"""

import logging
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..agents.agent import Agent, AgentError, AgentRaised, Exchange, Question, QuestionTooLong
from ..base.files import explained, write_file
from ..base.keys import redact
from ..base.network import pause
from .environment import Environment, Observation
from .folders import remove_drafts
from .record import SUMMARY, Record
from .search import file_in
from .track import Track

Turn = Generator[Question | None, Any, None]
INTERRUPT_POLL = 0.1  # s

log = logging.getLogger("housewright")


class Episode:
    def __init__(
        self,
        track: type[Track],
        environment: Environment[Any, Any],
        opening: Observation,
        agent: str,
        folder: Path,
    ) -> None:
        """Resumes from the folder, if any. `opening` is what the environment's `reset` gave."""
        self.folder, self.turns = folder, 0
        self._track, self._environment, self._opening = track, environment, opening
        self._exchanges: list[Exchange] = []
        self._request, self._replies = opening.request, track.replies(folder)
        if folder.exists():
            self._resume()
        self.record.agent = agent
        self._save(opening.named_images)

    @property
    def record(self) -> Record:
        return self._environment.record

    def run(self, agent: Agent) -> None:
        while not self.record.finished:
            turn = self.turn(deferred_interrupt)
            with suppress(StopIteration):
                question = next(turn)
                while True:
                    try:
                        reply = question and agent(question)
                    except BaseException as error:
                        question = turn.throw(error)
                    else:
                        question = turn.send(reply)

    def turn(self, asking: Callable[[], AbstractContextManager[None]] = nullcontext) -> Turn:
        """Plays one turn, with its saved reply if any. `asking` lasts until a new one is saved."""
        environment, images = self._environment, {}
        self.turns += 1
        try:
            try:
                if self.turns not in self._replies.saved:
                    yield from self._ask(asking)
            except AgentRaised as error:
                if not environment.skip(redact(str(error))):
                    raise
                self.record.finished = self.record.status != "interrupted"
            except QuestionTooLong as error:
                if not self._exchanges:  # later on, the agent filled its own context, and fails
                    raise
                environment.truncate(redact(str(error)))
                self.record.finished = True
            else:
                step = yield from environment.stepping(self._replies.saved[self.turns])
                self._remember(step.observation)
                self.record.finished, images = step.done, step.observation.named_images
        except Exception as error:
            known = explained(error)
            status = "agent_error" if isinstance(error, AgentError) else "harness_error"
            self.record.stop(status, redact(str(known)))
            self._save({}, is_last=True)
            raise known from None
        except BaseException:
            self.record.stop("interrupted")
            self._save({}, is_last=True)
            raise
        try:
            self._save(images, self.record.finished)
        except Exception as error:  # the stored record stays as it was, so the turn is played again
            raise explained(error) from None

    def _ask(self, asking: Callable[[], AbstractContextManager[None]]) -> Turn:
        opening, history = self._opening, self._environment.history()
        if history is None:
            history = [{"reply": e.reply.text, "feedback": e.told} for e in self._exchanges]
        question = Question(
            opening.prompt,
            self._paths(opening),
            history,
            list(self._exchanges),
            opening.system,
            opening.tools,
            self._request,
            self.record.task_id,
        )
        with self._replies.awaiting(self.turns, question) as save, asking():
            asked = time.monotonic()
            reply = yield question
            save(replace(reply, seconds=round(time.monotonic() - asked, 3)))

    def _remember(self, observation: Observation) -> None:
        reply, images = self._replies.saved[self.turns], self._paths(observation)
        self._exchanges.append(Exchange(reply, observation.prompt, images, observation.results))
        self._request = observation.request

    def _resume(self) -> None:
        """Restores the stored record. Without a sound one, the saved replies are played again.

        That also gives another chance to an agent whose own code raised on every turn.
        """
        stored = self._track.record.find(self.folder)
        remove_drafts(self.folder)
        if not stored or stored.finished or self._replies.is_damaged:
            (self.folder / SUMMARY).unlink(missing_ok=True)
            self._replies.close_gaps(self._track.files)
            return
        for observation in self._environment.restore(stored, self._read):
            self.turns += 1
            if observation and self.turns in self._replies.saved:
                self._remember(observation)

    def _save(self, images: dict[str, bytes], is_last: bool = False) -> None:
        """Writes the files, then the record that names them, and last deletes obsolete files."""
        record, files = self.record, self._environment.files() | images
        if not (files or is_last):
            return
        record.usage = self._replies.usage
        for reply in self._replies.saved.values():
            record.model = reply.model
            if reply.warning:
                record.warn(reply.warning)
        for name, content in files.items():
            may_be_edited = name in self._track.editable and (self.folder / name).exists()
            if content is not None and not may_be_edited:
                # Nothing depends on a text file, so it need not outlast a power cut.
                write_file(self.folder / name, content, durable=not name.endswith(".txt"))
        # A record with no files is made again from the replies at no cost.
        write_file(self.folder / SUMMARY, record.to_json() + "\n", durable=bool(files))
        for name in (name for name, content in files.items() if content is None):
            (self.folder / name).unlink(missing_ok=True)

    def _read(self, name: str) -> bytes | None:
        return file.read_bytes() if (file := file_in(self.folder, name)) else None

    def _paths(self, observation: Observation) -> list[str]:
        return [str(self.folder / name) for name in observation.named_images]


@contextmanager
def deferred_interrupt() -> Iterator[None]:
    """The first Ctrl-C is raised when the block ends, or between two retries; a second at once."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    known = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    numbers = [
        each for each in known if each and signal.getsignal(each) is signal.default_int_handler
    ]
    pressed: list[int] = []

    def note(number: int, _: object) -> None:
        if pressed:
            raise KeyboardInterrupt
        pressed.append(number)
        log.warning("Stopping once the reply on its way is saved. Ctrl-C drops it.")

    def wait(seconds: float) -> None:
        end = time.monotonic() + seconds
        while not pressed and (left := end - time.monotonic()) > 0:
            time.sleep(min(left, INTERRUPT_POLL))
        if pressed:
            raise KeyboardInterrupt

    usual = pause.set(wait)
    for number in numbers:
        signal.signal(number, note)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
        pause.reset(usual)
        if pressed:
            raise KeyboardInterrupt
