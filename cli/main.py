"""Runs one command, and turns what it raises into an exit status.

Commands import their work only when they run, so that `--help` is instant.
"""

import argparse
import atexit
import gc
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from ..base.errors import HarnessError, HousewrightError
from ..base.keys import redact
from .parser import parser
from .terminal import DONE, INTERRUPTED, UNUSABLE, Terminal, fill_closed_streams, terminal


def main(arguments: Sequence[str] | None = None) -> int:
    fill_closed_streams()
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        options = parser().parse_args(arguments)
    except SystemExit:  # after the help; inside Blender, a command must return
        return DONE
    except HousewrightError as error:
        Terminal(1, as_json="--json" in arguments).error(redact(str(error)))
        return UNUSABLE
    if not options.command:
        options.print_help(sys.stderr)
        return UNUSABLE
    _collect_garbage_seldom()
    with _stopping_cleanly(), terminal(as_json=options.json) as out:
        try:
            with _blender_loading(options):
                return int(options.command(options, out))
        except KeyboardInterrupt as stop:
            print("Interrupted.", *getattr(stop, "__notes__", ()), sep="\n", file=sys.stderr)
            return INTERRUPTED
        except Exception as error:
            out.error(
                redact(str(error if isinstance(error, HousewrightError) else HarnessError.caught()))
            )
            return UNUSABLE


def _collect_garbage_seldom() -> None:
    """A command makes many objects and little garbage, and at its exit none is worth finding."""
    gc.set_threshold(20_000)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    if "bpy" not in sys.modules:  # the wheel shuts down as it is collected, and else hangs
        gc.freeze()


def _blender_loading(options: argparse.Namespace) -> AbstractContextManager[None]:
    """Blender takes as long to load as a command's own imports do, so the two go side by side."""
    if not options.needs_worker(options):
        return nullcontext()
    from ..harness.blender.launch import head_start

    return head_start(options.blender)


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Being terminated or hung up on is taken as Ctrl-C, unless that is ignored, as by `nohup`."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
