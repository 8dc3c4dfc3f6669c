"""Puts the commands together, and words a mistake in the arguments as any other error."""

import argparse
from typing import Any, NoReturn

from ..base.errors import HousewrightError
from ..base.version import VERSION
from . import (
    batching,
    comparing,
    home,
    installing,
    judging,
    layout,
    mock,
    packs,
    reporting,
    running,
    serving,
    tasks,
)
from .options import commands_of

TRACKS = (running, batching, judging, reporting, comparing, tasks, packs, layout, home)
SERVICES = (installing, serving, mock)
EPILOG = """\
Start with: housewright run --agent baseline
Each command's --help has an example.

Exit status: 0 done, whatever a run's verdict; 1 validate found a failing
structure; 2 unusable input or set-up; 130 interrupted."""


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
    for group in (*TRACKS, *SERVICES):
        group.add_commands(commands)
    return top
