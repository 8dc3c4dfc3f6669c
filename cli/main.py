"""Parses the arguments, runs one command, and turns what it raises into an exit status.

Commands import their work only when they run, so that `--help` is instant.
"""

import argparse
import signal
import sys
from collections.abc import Sequence

from ..base.errors import HarnessError, HousewrightError
from ..base.keys import redact
from ..base.version import VERSION
from . import judging, mock, running, tasks
from .terminal import UNUSABLE, terminal

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
    except SystemExit as stop:  # inside Blender, a command must return
        return int(stop.code or 0)
    terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with terminal(as_json=options.json) as out:
        try:
            return int(options.command(options, out))
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
            return INTERRUPTED
        except Exception as error:
            out.error(
                redact(str(error if isinstance(error, HousewrightError) else HarnessError.caught()))
            )
            return UNUSABLE
        finally:
            signal.signal(signal.SIGTERM, terminate)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="housewright",
        description="Tests how well AI agents build houses, and shows why a house failed.",
        epilog="Start with: housewright run --agent baseline",
    )
    parser.add_argument("--version", action="version", version=f"housewright {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for group in (tasks, running, judging, mock):
        group.add_commands(commands)
    return parser
