"""Keeps an episode's replies. Each has been paid for, so it is saved before it is used."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from ..agents.agent import Question, Reply
from ..base.errors import HousewrightError
from ..base.files import reserved, write_file
from ..base.formats import require_readable
from ..base.keys import redact
from ..base.limits import MEGABYTE
from .folders import remove_episodes

FORMAT_VERSION = 1
LOG, ATTEMPTS = "replies.jsonl", "attempts"
WORTH_A_SYNC = 0.05  # s; a reply that comes faster is cheaper to ask again after a power cut
ROOM_FOR_A_REPLY = 2 * MEGABYTE

Save = Callable[[Reply], None]


class Replies(ABC):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.saved: dict[int, Reply] = {}  # by turn, from 1
        self.is_damaged = False

    @property
    def usage(self) -> dict[str, int]:
        total: Counter[str] = Counter()
        for reply in self.saved.values():
            total.update(reply.usage)
        return dict(total)

    @abstractmethod
    def awaiting(self, turn: int, question: Question) -> AbstractContextManager[Save]:
        """A context to hold while the question is asked. It gives a function to save the reply."""

    def close_gaps(self, own_files: Iterable[str]) -> None:
        """Readies the replies to be played again from the first."""
        return


class ReplyLog(Replies):
    """Stores the replies in one file, a line each, for tracks with many short replies."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._file, self._whole = folder / LOG, 0  # the size of its complete lines
        try:
            data = self._file.read_bytes()
            self._whole = data.rfind(b"\n") + 1
            for line in filter(bytes.strip, data[: self._whole].splitlines()):
                require_readable(stored := json.loads(line), FORMAT_VERSION, LOG)
                self.saved[len(self.saved) + 1] = Reply.from_json(stored["reply"])
        except FileNotFoundError:
            pass
        except OSError as error:
            raise HousewrightError(
                f"Cannot read {self._file}: {error.strerror}. Check the path."
            ) from None
        except (ValueError, TypeError, LookupError):
            raise HousewrightError(
                f"{self._file} is damaged. Delete its episode's folder."
            ) from None

    def awaiting(self, turn: int, question: Question) -> AbstractContextManager[Save]:
        return nullcontext(self._append)

    def _append(self, reply: Reply) -> None:
        line = redact(json.dumps({"format_version": FORMAT_VERSION, "reply": reply.to_json()}))
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._file.open("ab") as file:
                if file.tell() > self._whole:  # a kill left half a line
                    file.truncate(self._whole)
                self._whole += file.write(line.encode() + b"\n")
                if reply.seconds > WORTH_A_SYNC:
                    file.flush()
                    os.fsync(file.fileno())
        except OSError as error:
            raise HousewrightError(
                f"Cannot write {self._file}: {error.strerror}. Choose another place, or make room."
            ) from None
        self.saved[len(self.saved) + 1] = reply


class AttemptFolders(Replies):
    """Stores each reply in a folder, as DreamHouse does, with the prompt and reply as text."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        names = (re.fullmatch(r"attempt_(\d+)", each.name) for each in folder.glob(f"{ATTEMPTS}/*"))
        self._turns = sorted(int(name[1]) for name in names if name)
        for turn in self._turns:
            file = self._place(turn) / "reply.json"
            try:
                stored = json.loads(file.read_bytes())
                require_readable(stored, FORMAT_VERSION, f"reply, {file},")
                stored.pop("format_version", None)
                self.saved[turn] = Reply.from_json(stored)
            except FileNotFoundError:
                continue
            except (ValueError, TypeError, LookupError, AttributeError):
                self.is_damaged = True
                break  # the later ones answer its feedback

    @contextmanager
    def awaiting(self, turn: int, question: Question) -> Iterator[Save]:
        place, asked = self._place(turn), [question.prompt, *(e.told for e in question.exchanges)]
        write_file(place / "prompt.txt", "\n\n---\n\n".join(asked), durable=False)
        with reserved(place / "reply.json", ROOM_FOR_A_REPLY) as write:

            def save(reply: Reply) -> None:
                stored = {"format_version": FORMAT_VERSION} | reply.to_json()
                write(redact(json.dumps(stored, indent=2)))
                self.saved[turn] = reply
                write_file(place / "reply.txt", redact(reply.text), durable=False)

            yield save

    def close_gaps(self, own_files: Iterable[str]) -> None:
        for turn in sorted(set(self._turns) - self.saved.keys(), reverse=True):
            remove_episodes(self._place(turn), own_files)
        for new, old in enumerate(self.saved, 1):
            self._place(old).rename(self._place(new))
        self.saved = dict(enumerate(self.saved.values(), 1))

    def _place(self, turn: int) -> Path:
        return self.folder / attempt_folder(turn)


def attempt_folder(turn: int) -> str:
    return f"{ATTEMPTS}/attempt_{turn}"
