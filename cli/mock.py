"""`mock-model`."""

import argparse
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


def mock_model(options: argparse.Namespace, out: Terminal) -> int:
    """Serve a stand-in model, to try the openai agent without a key."""
    from ..agents.mock_model import MockModel
    from ..base.files import read_text

    with (
        MockModel(options.port, [read_text(file) for file in options.reply]) as server,
        suppress(KeyboardInterrupt),
    ):
        usage = f"OPENAI_BASE_URL={server.url} housewright run --agent openai"
        out.report(
            {"base_url": server.url},
            f"The mock model is at {server.url}; Ctrl-C stops it. Try:\n  {usage}",
        )
        server.serve_forever()
    return DONE
