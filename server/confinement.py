"""Limits that a pool's process puts on itself while it works on a client's input."""

import ctypes
import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..base.limits import MEGABYTE, SCRIPT_MEMORY
from .bodies import TooLargeError

PR_SET_PDEATHSIG = 1


@contextmanager
def never_orphaned(seconds: float) -> Iterator[None]:
    """A pool's process leaves when its pipe closes, unless a stuck check holds the GIL.

    Then Linux ends it with its parent, and elsewhere a watchdog does after `seconds`.
    """
    with ExitStack() as undoing:
        if sys.platform == "linux":
            prctl = ctypes.CDLL(None).prctl
            prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
            undoing.callback(prctl, PR_SET_PDEATHSIG, 0)
        else:
            nowhere = undoing.enter_context(open(os.devnull, "w"))
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            undoing.callback(faulthandler.cancel_dump_traceback_later)
        yield


@contextmanager
def limited_memory() -> Iterator[None]:
    with ExitStack() as undoing:
        if sys.platform == "linux":  # elsewhere there is no such limit, or it is not enforced
            import resource

            before = resource.getrlimit(resource.RLIMIT_DATA)
            most = int(SCRIPT_MEMORY.value * MEGABYTE)
            if before[0] == resource.RLIM_INFINITY or most < before[0]:
                resource.setrlimit(resource.RLIMIT_DATA, (most, before[1]))
                undoing.callback(resource.setrlimit, resource.RLIMIT_DATA, before)
        try:
            yield
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # or an idle process keeps all they held
            if not isinstance(error, MemoryError):
                raise
            raise TooLargeError(
                f"The submission needs over {SCRIPT_MEMORY.value:,.10g} MB of memory. "
                f"Make it smaller, or raise {SCRIPT_MEMORY.variable}."
            ) from None
