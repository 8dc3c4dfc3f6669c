"""Options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..validation.frame import DEFAULT_RULES
from .terminal import Terminal

Commands = Any  # argparse keeps the type of `add_subparsers()` private
Command = Callable[[argparse.Namespace, Terminal], int]


class _ExampleOnOneLine(argparse.HelpFormatter):
    """A command that is wrapped cannot be pasted."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return text if text.startswith("Example: ") else super()._fill_text(text, width, indent)


def add_command(
    commands: Commands, name: str, command: Command, example: str
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=command.__doc__, description=command.__doc__, formatter_class=_ExampleOnOneLine
    )
    parser.epilog = f"Example: {parser.prog} {example}"
    parser.add_argument("--json", action="store_true", help="print only JSON on standard output")
    parser.set_defaults(command=command)
    return parser


def add_group(commands: Commands, name: str, about: str) -> Commands:
    return commands_of(commands.add_parser(name, help=about, description=about))


def commands_of(parser: argparse.ArgumentParser) -> Commands:
    parser.set_defaults(command=None, print_help=parser.print_help)
    return parser.add_subparsers(title="commands", metavar="COMMAND")


def path(text: str) -> Path:
    return Path(text).expanduser()


def add_task_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pack", type=path, metavar="PATH", help="a .dhpack file, or a folder of task folders"
    )
    add_artifacts(parser)


def add_artifacts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--artifacts-dir",
        type=path,
        metavar="DIR",
        help="the folder with the official pack and validator",
    )


def add_blender(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--blender", type=path, metavar="PATH", help="the Blender program that runs scripts"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="the time that a script may take (default: 180)",
    )


def add_server(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        metavar="URL",
        help="take tasks and verdicts from this server, ours or DreamHouse's; none judges here "
        "(default: DREAMHOUSE_SERVER)",
    )


def add_rules(parser: argparse.ArgumentParser, default: str = DEFAULT_RULES) -> None:
    parser.add_argument(
        "--rules",
        default=default,
        metavar="RULES",
        help=f"strict, dreamhouse, paper, official or your own file.py:RULES (default: {default}); "
        "settings follow after commas, as in strict,species=spf,snow=50",
    )


def chosen_validator(options: argparse.Namespace) -> Path | None:
    if not options.artifacts_dir:
        return None
    from ..tracks.frame.official import given_validator

    return given_validator(options.artifacts_dir)


def chosen_pack(options: argparse.Namespace) -> Path | None:
    if options.pack or not options.artifacts_dir:
        return options.pack
    from ..tracks.frame.official import given_pack

    return given_pack(options.artifacts_dir)
