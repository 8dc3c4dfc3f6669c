"""A progress bar on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

from tqdm import tqdm

LOG_INTERVAL = 10.0  # s between updates, where standard error is a file
LINE = "{percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}, {remaining} left{postfix}]"


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """Gives the function to call after each unit. Work refused at once shows no bar."""
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(_bar(total=total, unit=unit)))
        yield lambda: bar().update()


@contextmanager
def gauge() -> Iterator[Callable[[int, int, str], None]]:
    """For work that may resume. Gives the function to tell what is done, the total and a note.

    Only warnings are logged meanwhile, above the bar.
    """
    bars: list[Any] = []

    def show(done: int, total: int, note: str) -> None:
        if not bars:
            # The time left goes by the mean rate: work that overlaps ends in bursts.
            options = {"smoothing": 0, "miniters": 0, "bar_format": LINE, "postfix": note}
            bars.append(stack.enter_context(_bar(total=total, initial=done, **options)))
        bars[0].initial = min(bars[0].initial, done)
        bars[0].set_postfix_str(note, refresh=False)
        bars[0].update(done - bars[0].n)

    def above_the_bar(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            tqdm.write(record.getMessage(), file=_STDERR)
        return False

    log = logging.getLogger("housewright")
    with ExitStack() as stack:
        log.addFilter(above_the_bar)
        stack.callback(log.removeFilter, above_the_bar)
        yield show


@contextmanager
def byte_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each piece of work, told its name, the bytes done, and the total or 0."""
    bars: dict[str, Any] = {}  # only the latest

    def show(doing: str, done: int, total: int) -> None:
        if doing not in bars or done < bars[doing].n:
            stack.close()
            bars.clear()
            if not (done or total):
                return
            options = {"unit": "B", "unit_scale": True, "unit_divisor": 1024, "initial": done}
            bars[doing] = stack.enter_context(_bar(desc=doing, total=total or None, **options))
        bars[doing].update(done - bars[doing].n)

    with ExitStack() as stack:
        yield show


class _Stderr:
    """A closed terminal must not end the work."""

    def write(self, text: str) -> None:
        with suppress(OSError):
            sys.stderr.write(text)
            sys.stderr.flush()

    def flush(self) -> None:
        """Done with each write."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)


_STDERR: Any = _Stderr()


def _bar(**options: Any) -> Any:
    on_screen = sys.stderr.isatty()
    interval = 0.2 if on_screen else LOG_INTERVAL
    return tqdm(file=_STDERR, mininterval=interval, dynamic_ncols=on_screen, **options)
