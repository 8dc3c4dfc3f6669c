"""`batch`."""

import argparse

from ..agents.loading import KINDS
from ..base.errors import HousewrightError
from . import options as shared
from .pace import add_pace_options, conclude, paced
from .running import add_episode_options, episode_options
from .terminal import Terminal


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "batch", batch, "--agent baseline --agent stub --limit 5 --output-dir runs/first"
    )
    add = parser.add_argument
    add(
        "--agent", action="append", required=True, metavar="AGENT", help=f"{KINDS}; repeat for more"
    )
    add(
        "--output-dir", type=shared.path, required=True, metavar="DIR", help="a used one is resumed"
    )
    add(
        "--tasks",
        "--task",
        action="extend",
        nargs="+",
        metavar="GLOB",
        help="ids or patterns, such as 'starter-ranch-*' (default: all)",
    )
    add("--limit", type=int, metavar="N", help="only the first N of those tasks")
    add("--samples", type=int, default=1, metavar="N", help="episodes a task (default: 1)")
    add_pace_options(parser, "16, or 2 a worker")
    add("--workers", type=int, metavar="N", help="Blenders at work (default: one a core)")
    add("--ray", metavar="ADDRESS", help="build and judge on this Ray cluster: HOST:PORT or auto")
    add("--in-process", action="store_true", help=argparse.SUPPRESS)
    add("--port", type=int, help=argparse.SUPPRESS)
    add_episode_options(parser)
    shared.add_rules(parser)
    shared.add_task_sources(parser)
    shared.add_blender(parser)


def batch(options: argparse.Namespace, out: Terminal) -> int:
    """Run agents on many tasks, and write a report. The same command resumes."""
    from ..harness.frame import running

    if options.in_process:
        raise HousewrightError(
            "A batch builds many houses at once, so it needs workers. Leave --in-process out."
        )
    with paced(options, options.agent) as pace:
        done = running.batch(
            options.agent,
            options.tasks or "*",
            output_dir=options.output_dir,
            limit=options.limit,
            samples=options.samples,
            workers=options.workers,
            ray=options.ray,
            rules=options.rules,
            validator=shared.chosen_validator(options),
            timeout=options.timeout,
            pack=shared.chosen_pack(options),
            blender=options.blender,
            **episode_options(options),
            **pace,
        )
    return conclude(done, out)
