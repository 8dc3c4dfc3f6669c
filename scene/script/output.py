"""Keeps the start and the end of what a script prints, however much that is."""

import io
from collections import deque
from pathlib import Path


class BoundedOutput(io.TextIOBase):
    """The start goes to the file at once, so that it survives a crash; the end on closing."""

    def __init__(self, path: Path, most_bytes: int) -> None:
        self._file = path.open("wb", buffering=0)
        self._half = self._room = most_bytes // 2
        self._tail: deque[bytes] = deque()
        self._tail_size = self._overflow = 0

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        data = text.encode(errors="backslashreplace")
        head, rest = data[: self._room], data[self._room :]
        if head:
            self._room -= self._file.write(head)
        if rest:
            self._overflow += len(rest)
            self._tail.append(rest[-self._half :])
            self._tail_size += len(self._tail[-1])
            while self._tail_size - len(self._tail[0]) >= self._half > 0:
                self._tail_size -= len(self._tail.popleft())
        return len(text)

    def close(self) -> None:
        """A script that closes its standard output loses nothing."""

    def reconfigure(self, **_: object) -> None:
        """Scripts written on Windows ask for UTF-8, which this is."""

    def finish(self) -> None:
        tail = b"".join(self._tail)
        if self._overflow > self._half:
            kept = tail[-max(self._half - 100, 1) :]  # room for the notice
            tail = (
                f"\n[… {self._overflow - len(kept):,} bytes of output dropped …]\n".encode() + kept
            )
        with self._file:
            self._file.write(tail)
