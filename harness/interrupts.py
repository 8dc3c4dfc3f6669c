"""Makes Ctrl-C wait for a reply that is being paid for."""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..agents.agent import pause

NAP = 0.1  # s

log = logging.getLogger("housewright")


@contextmanager
def deferred() -> Iterator[None]:
    """The first Ctrl-C is raised when the block ends, or between two retries; a second at once."""
    is_main = threading.current_thread() is threading.main_thread()
    known = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP") if is_main)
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
            time.sleep(min(left, NAP))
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
