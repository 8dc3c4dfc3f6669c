"""`list-tasks`."""

import argparse
import logging

from . import options as shared
from .terminal import DONE, Terminal


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "list-tasks", list_tasks, "--style ranch")
    parser.add_argument(
        "--limit",
        type=int,
        default=20,
        metavar="N",
        help="the most to list; 0 for all (default: 20)",
    )
    parser.add_argument("--style", metavar="NAME", help="only the tasks of this style")
    shared.add_task_sources(parser)


def list_tasks(options: argparse.Namespace, out: Terminal) -> int:
    """List task ids, one a line."""
    from ..taskpack.frame.catalog import Catalog

    ids = Catalog(shared.chosen_pack(options)).ids(options.style)
    shown = ids[: options.limit] if options.limit > 0 else ids
    out.report({"task_ids": shown, "total": len(ids)}, "\n".join(shown))
    if len(shown) < len(ids):
        logging.getLogger("housewright").info(
            "%d of %d tasks; --limit 0 lists them all.", len(shown), len(ids)
        )
    return DONE
