"""`pack build`."""

import argparse

from . import options as shared
from .terminal import DONE, Terminal


def add_commands(commands: shared.Commands) -> None:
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


def build(options: argparse.Namespace, out: Terminal) -> int:
    """Write a pack of fresh tasks, with their views."""
    from ..base.wording import counted
    from ..taskpack.frame.fresh import build_pack
    from .progress import progress_bar

    with progress_bar(options.count, "task") as advance:
        build_pack(options.output, options.count, options.seed, advance)
    out.report(
        {"pack": str(options.output), "tasks": options.count, "seed": options.seed},
        f"Wrote {counted(options.count, 'task')} to {options.output}. To use them, add "
        f"--pack {options.output} to `run` or `list-tasks`.",
    )
    return DONE
