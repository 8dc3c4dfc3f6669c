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
from typing import Any, NoReturn

from ..base.errors import HarnessError, HousewrightError
from ..base.keys import redact
from ..base.version import VERSION
from . import design, home, install, layout, mcp, predictions, report, run, serve, tasks, validate
from .options import commands_of
from .terminal import DONE, INTERRUPTED, UNUSABLE, Terminal, fill_closed_streams, terminal


def main(arguments: Sequence[str] | None = None) -> int:
    fill_closed_streams()
    _collect_garbage_seldom()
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
    """Imports and the exit make little garbage. This saves `smoke-test` a tenth of its time."""
    gc.set_threshold(20_000)
    # The bpy wheel shuts down as it is collected, and would otherwise hang.
    atexit.register(lambda: None if "bpy" in sys.modules else gc.freeze())


def _blender_loading(options: argparse.Namespace) -> AbstractContextManager[None]:
    """Blender takes as long to load as a command's own imports do, so the two go side by side."""
    if not options.needs_worker(options):
        return nullcontext()
    from ..sandbox.launch import head_start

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


COMMANDS = (run, validate, report, predictions, tasks, layout, design, home, install, serve, mcp)
EPILOG = """\
Start with: housewright run --agent reference
Each command's --help has an example.

Exit status: 0 done, whatever a run's verdict; 1 validate found a failing
structure, or design no house; 2 unusable input or set-up; 130 interrupted."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise HousewrightError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")

    def parse_known_args(self, *arguments: Any, **named: Any) -> Any:
        """A command refuses what it does not know itself, so that the error names its help."""
        options, unknown = super().parse_known_args(*arguments, **named)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return options, unknown


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="housewright",
        description="Tests how well AI agents build houses, and shows why a house failed.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"housewright {VERSION}")
    top.set_defaults(needs_worker=lambda options: False)
    commands = commands_of(top)
    for group in COMMANDS:
        group.add_commands(commands)
    return top
