"""Keeps the start and the end of what a script prints, however much that is."""

import io
from collections import deque
from pathlib import Path
from typing import Any

from ...base.limits import SCRIPT_OUTPUT


class BoundedOutput(io.RawIOBase):
    """The start goes to the file at once, so that it survives a crash; the end on `finish`."""

    name = "<output>"

    def __init__(self, path: Path, most_bytes: int) -> None:
        self._file = path.open("wb", buffering=0)
        self._half = self._room = most_bytes // 2
        self._tail: deque[bytes] = deque()
        self._tail_size = self._overflow = 0

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", newline="\n", write_through=True)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        head, rest = bytes(data[: self._room]), bytes(data[self._room :])
        if self._file.closed:  # a stream that the script left behind
            return len(data)
        if head:
            self._room -= self._file.write(head)
        if rest:
            self._overflow += len(rest)
            self._tail.append(rest[-self._half :])
            self._tail_size += len(self._tail[-1])
            while self._tail_size - len(self._tail[0]) >= self._half > 0:
                self._tail_size -= len(self._tail.popleft())
        return len(data)

    def close(self) -> None:
        """A script that closes or rewraps its standard output loses nothing."""

    def finish(self) -> None:
        tail = b"".join(self._tail)
        if self._overflow > self._half:
            kept = tail[-max(self._half - 100, 1) :]  # room for the notice
            dropped = f"{self._overflow - len(kept):,} bytes of output dropped"
            tail = f"\n[… {dropped}; {SCRIPT_OUTPUT.variable} keeps more …]\n".encode() + kept
        with self._file:
            self._file.write(tail)
