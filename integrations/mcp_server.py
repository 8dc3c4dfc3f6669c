"""The frame track's tools, served over the Model Context Protocol on standard input and output."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError

from ..base.errors import HousewrightError
from ..base.keys import redact
from ..base.version import VERSION
from ..tracks.frame.tools import TOOLS, Answer, FrameTools

INSTRUCTIONS = "Build the timber frame of a house. Begin with get_task, and end with submit."


def serve(tools: FrameTools) -> None:
    """Until the client leaves."""
    server = MCPServer("housewright", instructions=INSTRUCTIONS, version=VERSION)
    turn = threading.Lock()

    def served(tool: Callable[..., Answer]) -> Callable[..., Any]:
        @wraps(tool)
        def call(**arguments: Any) -> list[Any]:
            try:
                with turn:
                    answer = tool(**arguments)
            except HousewrightError as error:
                raise ToolError(redact(str(error))) from None
            return [Image(data=p, format="png") if isinstance(p, bytes) else p for p in answer]

        return call

    for name in TOOLS:
        server.add_tool(served(getattr(tools, name)), structured_output=False)
    try:
        server.run()
    finally:
        with turn:
            tools.close()
