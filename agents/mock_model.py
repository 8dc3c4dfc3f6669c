"""A local endpoint that speaks OpenAI's chat completions, to try the loop on without a key."""

import json
import time
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ..base.errors import HousewrightError
from .agent import Question
from .frame.builtin import baseline, stub

MODEL = "mock"
CHARACTERS_A_TOKEN = 4


class MockModel(ThreadingHTTPServer):
    """Gives `replies` in turn; with none, four sills first, and after feedback a sound house."""

    def __init__(self, port: int, replies: Sequence[str] = ()) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise HousewrightError(
                f"Cannot listen on port {port} ({error}). Choose another with --port."
            ) from None
        self.replies = replies

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/v1"

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        messages = request["messages"]
        turn = sum(message["role"] == "assistant" for message in messages)
        asked = "\n".join(_text(message.get("content")) for message in messages)
        if self.replies:
            text = self.replies[min(turn, len(self.replies) - 1)]
        else:
            script = (baseline if turn else stub)(Question(asked, [], [], [])).text
            text = f"Here is the script.\n\n```python\n{script}```\n"
        spent = {
            "prompt_tokens": len(asked) // CHARACTERS_A_TOKEN,
            "completion_tokens": len(text) // CHARACTERS_A_TOKEN,
        }
        return {
            "id": f"chatcmpl-mock-{turn}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": request.get("model", MODEL),
            "choices": [
                {
                    "index": 0,
                    "message": {"role": "assistant", "content": text},
                    "finish_reason": "stop",
                }
            ],
            "usage": spent | {"total_tokens": sum(spent.values())},
        }


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_GET(self) -> None:
        model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "housewright"}
        if self._is_route("/v1/models"):
            self._send(200, {"object": "list", "data": [model]})

    def do_POST(self) -> None:
        try:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self._is_route("/v1/chat/completions"):
                self._send(200, self.server.complete(json.loads(body)))
        except (ValueError, LookupError, TypeError, AttributeError, HousewrightError) as error:
            self._send(
                400, {"error": {"message": f"Not a usable chat completion request: {error!r}"}}
            )

    def log_message(self, format: str, *args: Any) -> None:
        """Quiet."""

    def _is_route(self, route: str) -> bool:
        if self.path != route:
            self._send(404, {"error": {"message": f"Use {self.server.url} as the base URL."}})
        return self.path == route

    def _send(self, status: int, body: dict[str, Any]) -> None:
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _text(content: Any) -> str:
    return (
        content
        if isinstance(content, str)
        else "".join(part.get("text", "") for part in content or [])
    )
