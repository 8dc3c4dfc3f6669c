"""Work that waits for another process, as a generator that yields each time it has looked.

The sidebar advances it from a timer, since Blender supports no lasting thread.
"""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[None, None, Result]

POLL = 0.05  # s that a look waits, where nothing else needs the thread


def finish(steps: Steps[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value
