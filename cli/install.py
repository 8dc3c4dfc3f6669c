"""`setup` and `doctor`."""

import argparse
import textwrap
from dataclasses import asdict

from ..install.options import BLENDER_VERSION, SetupOptions
from . import options as shared
from .terminal import DONE, UNUSABLE, WIDTH, Terminal

MARKS = {"ok": "ok", "failed": "FAIL", "absent": "absent", "skipped": "skipped"}
INDENT = " " * 26


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "setup", setup, "--download-artifacts")
    add = parser.add_argument
    add("--download-artifacts", action="store_true", help="fetch DreamHouse's tasks and validator")
    shared.add_artifacts(parser)
    add("--validator", type=shared.path, metavar="FILE", help="install this .pyc or .py validator")
    add("--install-blender", action="store_true", help="fetch Blender, for runs to use")
    add(
        "--blender-version",
        default=BLENDER_VERSION,
        metavar="V",
        help=f"the release that --install-blender fetches (default: {BLENDER_VERSION})",
    )
    add("--homebench", action="store_true", help="fetch HomeBench's data, for the home track")
    add(
        "--blender",
        type=shared.path,
        metavar="PATH",
        help="the Blender for the validator",
    )

    parser = shared.add_command(commands, "doctor", doctor, "--agent openai:MODEL")
    parser.add_argument(
        "--agent", metavar="AGENT", help="also load this agent; a model is asked one short question"
    )
    shared.add_server(parser)
    shared.add_task_sources(parser)
    shared.add_blender(parser)


def setup(options: argparse.Namespace, out: Terminal) -> int:
    """Fetch, verify and install DreamHouse's artifacts, Blender or HomeBench's data."""
    from ..base.network import require_online
    from ..install.setup import Installed, set_up
    from .progress import byte_bars

    wanted = SetupOptions(
        options.download_artifacts,
        str(options.artifacts_dir or ""),
        str(options.validator or ""),
        (options.blender_version.strip() or BLENDER_VERSION) if options.install_blender else "",
        options.homebench,
        str(options.blender or ""),
    )
    for origin in wanted.origins:
        require_online(origin.url, "the download")
    outcome = Installed()
    try:
        with byte_bars() as progress:
            set_up(wanted, outcome, progress)
    finally:
        for part, path in outcome.installed.items():
            out.notice(f"Installed {part}: {path}")
        for warning in outcome.warnings:
            out.notice(f"Warning: {warning}")
    installed = {part: str(path) for part, path in outcome.installed.items()}
    out.report(
        {"installed": installed, "warnings": outcome.warnings},
        "The set-up is complete, and runs will find it. `housewright doctor` checks it all.",
    )
    return DONE


def doctor(options: argparse.Namespace, out: Terminal) -> int:
    """Check all that a run needs, and say how to mend what fails."""
    from ..base.wording import counted
    from ..install.doctor import RunOptions, examine

    names = ("pack", "artifacts_dir", "blender", "timeout", "agent", "server")
    checks = []
    for check in examine(RunOptions(*(getattr(options, name) for name in names))):
        checks.append(check)
        if not options.json:
            head = f"{MARKS[check.status]:<8}{check.name}".ljust(len(INDENT))
            out.notice(head + _wrapped(f"{check.detail}\n{check.cure}"))
    failures = sum(check.status == "failed" for check in checks)
    out.report(
        {"ok": not failures, "checks": list(map(asdict, checks))},
        f"{counted(failures, 'check')} failed." if failures else "Ready to run.",
    )
    return UNUSABLE if failures else DONE


def _wrapped(text: str) -> str:
    """Commands and paths stay whole, to be copied."""
    width = WIDTH - len(INDENT)
    lines = [
        line
        for part in text.splitlines()
        for line in (
            [part]
            if "`" in part or "sudo " in part
            else textwrap.wrap(part, width, break_long_words=False, break_on_hyphens=False)
        )
    ]
    return f"\n{INDENT}".join(lines)
