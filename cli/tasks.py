"""`list-tasks` and `pack build`."""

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
    parser.add_argument("--split", type=str.lower, choices=["test"], help="the fixed test set")
    shared.add_task_sources(parser)
    _add_pack(commands)


def list_tasks(options: argparse.Namespace, out: Terminal) -> int:
    """List task ids, one a line."""
    from ..taskpack.frame.catalog import Catalog

    ids = Catalog(shared.chosen_pack(options)).ids(options.style, options.split)
    shown = ids[: options.limit] if options.limit > 0 else ids
    out.report({"task_ids": shown, "total": len(ids)}, "\n".join(shown))
    if len(shown) < len(ids):
        logging.getLogger("housewright").info(
            "%d of %d tasks; --limit 0 lists them all.", len(shown), len(ids)
        )
    return DONE


def _add_pack(commands: shared.Commands) -> None:
    group = shared.add_group(commands, "pack", "Make task packs.")
    parser = shared.add_command(group, "build", build, "-o fresh.dhpack --count 1200 --seed 7")
    parser.add_argument(
        "-o", "--output", type=shared.path, required=True, metavar="FILE", help="the .dhpack"
    )
    parser.add_argument(
        "--count", type=int, default=130, metavar="N", help="how many tasks (default: %(default)s)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the same seed gives the same pack"
    )
    parser.add_argument(
        "--split",
        type=str.lower,
        choices=["train", "test"],
        help="the two share no massing; keep a test pack's seed secret (default: train)",
    )
    parser.add_argument("--difficulty", type=int, metavar="N", help="1 to 5 (default: all)")
    parser.add_argument("--style", metavar="NAME", help="default: all")


def build(options: argparse.Namespace, out: Terminal) -> int:
    """Write a pack of fresh tasks, with their views."""
    from ..base.wording import counted
    from ..taskpack.frame.dhpack import build_pack
    from .progress import progress_bar

    chosen = {name: getattr(options, name) for name in ("split", "difficulty", "style")}
    with progress_bar(options.count, "task") as advance:
        build_pack(options.output, options.count, options.seed, advance, **chosen)
    out.report(
        {"pack": str(options.output), "tasks": options.count, "seed": options.seed},
        f"Wrote {counted(options.count, 'task')} to {options.output}. To use them, add "
        f"--pack {options.output} to `run` or `list-tasks`.",
    )
    return DONE
