"""`mcp`."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from ..base.errors import HousewrightError
from . import options as shared
from .terminal import DONE, Terminal


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "mcp", mcp, "--task starter-ranch-1 --agent my-coder")
    add = parser.add_argument
    add(
        "--tasks",
        "--task",
        action="extend",
        nargs="+",
        metavar="GLOB",
        help="ids or patterns, which are given in turn (default: the default task)",
    )
    add("--agent", default="mcp", metavar="NAME", help="its name in a report (default: mcp)")
    add("--max-calls", type=int, default=40, metavar="N", help="for each task (default: 40)")
    add(
        "--output-dir",
        type=shared.path,
        default=Path("runs"),
        metavar="DIR",
        help="each task gets a new folder in it (default: ./runs)",
    )
    shared.add_rules(parser)
    shared.add_task_sources(parser)
    shared.add_blender(parser)


def mcp(options: argparse.Namespace, out: Terminal) -> int:
    """Serve tasks and tools to a coding agent, by MCP over stdio."""
    if not find_spec("mcp"):
        raise HousewrightError("This needs the MCP SDK. In a clone, run: pip install '.[mcp]'")
    if options.max_calls < 1:
        raise HousewrightError(f"--max-calls is {options.max_calls}. Give 1 or more.")
    from ..evaluation.training import shared_pool
    from ..integrations.mcp_server import serve
    from ..taskpack.frame.catalog import chosen_tasks
    from ..tracks.frame.remote import NONE
    from ..tracks.frame.settings import Config, Settings
    from ..tracks.frame.tools import FrameTools
    from ..tracks.frame.track import FrameTrack

    judging = options.rules, shared.chosen_validator(options), options.timeout
    places = shared.chosen_pack(options), options.blender
    track = FrameTrack(Settings(1, "atomic"), Config(), NONE, *judging, *places)
    tasks = chosen_tasks(track.catalog, options.tasks or [track.catalog.task().id], None)
    folder = options.output_dir.absolute()
    assert track.service
    with shared_pool(track.service, 1, None) as pool, out.as_standard_output():
        serve(FrameTools(track, pool, tasks, options.agent, folder, options.max_calls))
    return DONE
