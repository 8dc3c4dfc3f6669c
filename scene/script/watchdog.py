"""Stops a script that runs too long, from inside its own process."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from .patching import patched
from .source import FILENAME

REARM = 0.1  # s


class Overtime(BaseException):
    """Not an `Exception`, so that a script's `except Exception` lets it through."""


@contextmanager
def watchdog(seconds: float, overtime: list[type[BaseException]]) -> Iterator[None]:
    """Raises `Overtime` in the script, again and again until it ends, and adds it to `overtime`."""
    script_thread, done = threading.get_ident(), threading.Event()
    deadline, sleep = time.monotonic() + seconds, time.sleep

    def watch() -> None:
        wait = min(seconds, threading.TIMEOUT_MAX)
        while not done.wait(wait):
            wait = REARM
            stack = traceback.walk_stack(sys._current_frames()[script_thread])
            if any(frame.f_code.co_filename == FILENAME for frame, _ in stack):
                overtime[:] = [Overtime]
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(script_thread), ctypes.py_object(Overtime)
                )

    def nap(duration: float) -> None:  # an exception cannot wake a sleeping thread
        sleep(min(duration, max(deadline - time.monotonic(), 0) + REARM))

    thread = threading.Thread(target=watch, name="housewright-watchdog", daemon=True)
    thread.start()
    try:
        with patched(time, sleep=nap):
            yield
    finally:
        done.set()
        thread.join()
