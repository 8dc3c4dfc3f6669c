"""`server` and `mock-model`."""

import argparse
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from importlib.util import find_spec

from ..base.errors import HousewrightError
from ..base.limits import script_time
from ..base.wording import counted
from . import options as shared
from .terminal import DONE, Terminal

EXTRA = ("fastapi", "fastapi_offline", "msgspec", "uvicorn")
LONGEST_SESSION = 24 * 365 * 100  # hours


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "server", server, "--port 8000 --rules strict")
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="beyond loopback it needs a token (default: 127.0.0.1)")
    add("--port", type=_whole(0, 65535), default=8000, help="0 takes a free one (default: 8000)")
    add(
        "--database",
        type=shared.path,
        metavar="FILE",
        help="for sessions and results (default: one for each port, in HOUSEWRIGHT_HOME)",
    )
    token = parser.add_mutually_exclusive_group()
    token.add_argument(
        "--token-file",
        type=shared.path,
        metavar="FILE",
        help="holds the bearer token that clients need; or set HOUSEWRIGHT_SERVER_TOKEN",
    )
    token.add_argument("--no-token", action="store_true", help="serve anyone, by any host name")
    add("--workers", type=_whole(1, 1024), metavar="N", help="judges (default: one a core)")
    add(
        "--max-queue",
        type=_whole(1),
        default=1000,
        metavar="N",
        help="unfinished jobs, past which a submission gets 429 (default: 1000)",
    )
    add(
        "--session-hours",
        type=_hours,
        default=48.0,
        metavar="N",
        help="a session's life (default: 48)",
    )
    for what, default in (("sessions", 5), ("submissions", 10)):
        add(
            f"--{what}-per-minute",
            type=_whole(0),
            metavar="N",
            help=f"for each client; 0 is no limit (default: 0 on loopback, else {default})",
        )
    shared.add_rules(parser)
    shared.add_task_sources(parser)
    add("--blender", type=shared.path, metavar="PATH", help="the program for the official rules")
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="the time that a verdict may take (default: 180)",
    )
    parser.allow_abbrev = False  # `--token SECRET` must not be read as a file's name
    _add_mock_model(commands)


def server(options: argparse.Namespace, out: Terminal) -> int:
    """Serve tasks and verdicts over HTTP, with DreamHouse's API."""
    _require_extra()
    from ..server.service import Judging
    from ..server.serving import Options, prepared

    judging = Judging(
        options.rules,
        script_time(options.timeout),
        shared.chosen_pack(options),
        shared.chosen_validator(options),
        options.blender,
    )
    chosen = Options(**{field.name: getattr(options, field.name) for field in fields(Options)})
    with prepared(chosen, judging) as ready, suppress(KeyboardInterrupt):
        facts = {"url": ready.url, "database": str(ready.database)}
        out.report(
            facts | {"rules": ready.rules, "tasks": ready.tasks},
            f"Serving {counted(ready.tasks, 'task')} under the {ready.rules} rules at {ready.url}; "
            f"Ctrl-C stops it.\nTry the API at {ready.url}/docs. "
            f"Sessions and results are kept in {ready.database}.",
        )
        ready.serve()
    return DONE


def _require_extra() -> None:
    install = "In a clone of Housewright, run: pip install '.[server]'"
    if not find_spec("..server", __package__):
        raise HousewrightError(
            f"The server is not in the Blender extension. {install}, then: housewright server"
        )
    if missing := [name for name in EXTRA if not find_spec(name)]:
        raise HousewrightError(
            f"The server needs {', '.join(missing)}. Install Housewright again with its `server` "
            f"extra. {install}"
        )


def _whole(least: int, most: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        with suppress(ValueError):
            if least <= int(text) <= most:
                return int(text)
        raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most:,}")

    return parse


def _hours(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= LONGEST_SESSION:
            return float(text)
    raise argparse.ArgumentTypeError(f"give a positive number of hours, up to {LONGEST_SESSION:,}")


def _add_mock_model(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "mock-model", mock_model, "--port 8001")
    parser.add_argument(
        "--port", type=int, default=8001, help="on 127.0.0.1; 0 takes a free one (default: 8001)"
    )
    parser.add_argument(
        "--reply",
        type=shared.path,
        action="append",
        default=[],
        metavar="FILE",
        help="a reply to give; repeat for each turn",
    )
    parser.add_argument(
        "--fail",
        type=_fault,
        action="append",
        default=[],
        metavar="FAULT[=SHARE]",
        help="fail this share of requests (default: all), as in 429=0.2; repeat for more. "
        "A fault is cut-off, crash, refusal, empty, prose, broken-call, 429, 500, 529, no-credit, "
        "bad-key, no-model, too-long, rejected, html-502, not-json, disconnect or hang",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="for the faults (default: 0)"
    )
    parser.add_argument(
        "--delay", type=float, default=0.0, metavar="SECONDS", help="before each answer"
    )


def mock_model(options: argparse.Namespace, out: Terminal) -> int:
    """Serve a stand-in model, to try the model agents without a key."""
    from ..base.files import read_text
    from ..mock_model.server import MockModel

    server = MockModel(
        options.port,
        [read_text(file) for file in options.reply],
        faults=dict(options.fail),
        seed=options.seed,
        delay=options.delay,
    )
    with server, suppress(KeyboardInterrupt):
        usage = f"housewright run --agent openai:mock,url={server.url}"
        out.report(
            {"base_url": server.url},
            f"The mock model is at {server.url}; Ctrl-C stops it. Try:\n  {usage}",
        )
        server.serve_forever()
    logging.getLogger("housewright").info(
        "It gave %d replies, and failed %d requests.",
        server.answered.total(),
        server.failed.total(),
    )
    return DONE


def _fault(text: str) -> tuple[str, float]:
    name, _, share = text.partition("=")
    try:
        return name.strip().lower(), float(share or 1)
    except ValueError:
        raise argparse.ArgumentTypeError("give a share from 0 to 1, as in 429=0.2") from None
