"""The far end of a pool: a warm process that does a track's heavy work, one call at a time.

Calls and answers are bytes, and name no files, so the two ends need share nothing but this code.
"""

import atexit
import io
import os
import pickle
import queue
import re
import threading
from contextlib import suppress
from typing import IO, Any, Protocol

from ...base.child import private_stdin
from ..room import explained

PACKAGE = __name__.removesuffix(".harness.batch.bench")
LENGTH_BYTES = 8


class Bench(Protocol):
    """Its other methods are the track's own. They keep no state, since a call may be repeated."""

    def check(self) -> None:
        """Fails if this machine cannot do the work."""

    def close(self) -> None: ...


_benches: dict[bytes, Bench] = {}
_leaving = threading.Lock()


def answer(recipe: bytes, call: bytes) -> bytes:
    try:
        if recipe not in _benches:
            _close()
            _benches[recipe] = _loads(recipe)()
        method, arguments = _loads(call)
        return pickle.dumps((None, getattr(_benches[recipe], method)(*arguments)))
    except Exception as error:
        known = explained(error)
        return pickle.dumps((type(known), str(known)))


def result_of(answered: bytes) -> Any:
    """Returns what the call returned, or raises what it raised."""
    raised, value = _loads(answered)
    if raised:
        raise raised.__new__(raised, value)  # `__init__` has worded the message already
    return value


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines([len(message).to_bytes(LENGTH_BYTES), message])
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(LENGTH_BYTES))
    if not length or len(message := pipe.read(length)) < length:
        raise EOFError
    return message


def main() -> None:
    """Answers on standard output until standard input closes, even in the middle of a call."""
    calls, answers = private_stdin(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def work() -> None:
        recipe = messages.get()
        try:
            send(answers, answer(recipe, pickle.dumps(("__repr__", ()))))  # it has loaded
            while True:
                send(answers, answer(recipe, messages.get()))
        finally:
            _leave()

    threading.Thread(target=work, daemon=True).start()
    with suppress(EOFError):
        while True:
            messages.put(receive(calls))
    _leave()


def _leave() -> None:
    with _leaving:
        try:
            _close()
        finally:
            os._exit(0)


@atexit.register
def _close() -> None:
    while _benches:
        _benches.popitem()[1].close()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """An installed extension and its child processes know this package by different names."""
        return super().find_class(re.sub(r"^(bl_ext\.\w+\.)?housewright\b", PACKAGE, module), name)


def _loads(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()
