"""An episode is a generator that yields a question and is sent the reply, or thrown the error.

The command line drives it in a loop, and the sidebar from a timer.
"""

import json
import os
import time
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import Any, TypeVar

from ..agents.agent import Agent, Question, Reply
from ..base.errors import HousewrightError
from ..base.formats import require_readable
from ..base.keys import redact

Result = TypeVar("Result")
Conversation = Generator[Question, Reply, Result]
Turn = Generator[Question | None, Any, Result]  # it also yields None, while it waits for Blender

REPLIES = "replies.jsonl"
FORMAT_VERSION = 1
WORTH_A_SYNC = 0.05  # s; a reply that comes faster is cheaper to ask again after a power cut


def drive(conversation: Turn[Result], agent: Agent) -> Result:
    try:
        question = next(conversation)
        while True:
            try:
                reply = question and agent(question)
            except BaseException as error:
                question = conversation.throw(error)
            else:
                question = conversation.send(reply)
    except StopIteration as end:
        return end.value


class Journal:
    """An episode's replies, a line each. Those already there answer the first questions."""

    def __init__(self, folder: Path) -> None:
        self._file, self._turn = folder / REPLIES, 0
        self.replies, self._whole = _read(self._file)

    @property
    def usage(self) -> dict[str, int]:
        total: Counter[str] = Counter()
        for reply in self.replies:
            total.update(reply.usage)
        return dict(total)

    def ask(self, question: Question) -> Conversation[Reply]:
        """Use as `reply = yield from journal.ask(question)`. It is on disk by then."""
        if self._turn == len(self.replies):
            asked = time.monotonic()
            reply = yield question
            self._save(reply, sync=time.monotonic() - asked > WORTH_A_SYNC)
        self._turn += 1
        return self.replies[self._turn - 1]

    def _save(self, reply: Reply, sync: bool) -> None:
        line = redact(json.dumps({"format_version": FORMAT_VERSION, "reply": reply.to_json()}))
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("ab") as file:
                if file.tell() > self._whole:  # a kill left half a line
                    file.truncate(self._whole)
                self._whole += file.write(line.encode() + b"\n")
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
        except OSError as error:
            raise HousewrightError(
                f"Cannot write {self._file}: {error.strerror}. Choose another place, or make room."
            ) from None
        self.replies.append(reply)


def _read(file: Path) -> tuple[list[Reply], int]:
    """The replies on whole lines, and the bytes that those take."""
    try:
        data = file.read_bytes()
        whole = data[: data.rfind(b"\n") + 1]
        lines = [json.loads(line) for line in whole.splitlines() if line.strip()]
        for line in lines:
            require_readable(line, FORMAT_VERSION, REPLIES)
        return [Reply.from_json(line["reply"]) for line in lines], len(whole)
    except FileNotFoundError:
        return [], 0
    except OSError as error:
        raise HousewrightError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    except (ValueError, TypeError, LookupError):
        raise HousewrightError(f"{file} is damaged. Delete its episode's folder.") from None
