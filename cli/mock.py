"""`mock-model`."""

import argparse
import logging
from contextlib import suppress

from . import options as shared
from .terminal import DONE, Terminal


def add_commands(commands: shared.Commands) -> None:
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
    from ..agents.mock_model import MockModel
    from ..base.files import read_text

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
