"""The mock's HTTP server."""

import hashlib
import json
import math
import random
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from typing import Any
from urllib.parse import unquote

from ..agents.agent import Json, Question, Reply
from ..base.errors import HousewrightError
from . import faults, formats
from .faults import BREAKS, ERRORS, RESULTS, check, draw, spoil
from .replies import (
    asks_for_a_plan,
    frame_reply,
    home_reply,
    is_home,
    plan_reply,
    question_in,
    token_limit,
)

MODEL = "mock"
CHARACTERS_A_TOKEN = 4
NO_USAGE = {"input_tokens": 0, "output_tokens": 0}
# With or without the version, so that one base URL serves every provider's client.
ROUTES = {
    r"/v1/chat/completions": (formats.chat, formats.chat_events, faults.openai),
    r"/v1/responses": (formats.responses, formats.responses_events, faults.openai),
    r"(/v1)?/v1/messages": (formats.anthropic, formats.anthropic_events, faults.anthropic),
    r"(/v1|/v1beta|/v1/v1beta)/models/(?P<model>[^/]+):(g|streamG)enerateContent(\?alt=sse)?": (
        formats.gemini,
        formats.gemini_events,
        faults.gemini,
    ),
}


class MockModel(ThreadingHTTPServer):
    """Gives `replies` in turn; with none, four sills first, and after feedback a sound house.

    `faults` maps a fault's name to the share of requests that meet it. `answered` counts the
    replies given, by the digest of the request, and `failed` the other faults, by name.
    """

    request_queue_size = 512

    def __init__(
        self,
        port: int,
        replies: Sequence[str | Reply] = (),
        *,
        faults: Mapping[str, float] | None = None,
        seed: int = 0,
        delay: float = 0.0,
    ) -> None:
        self.replies, self.faults, self.seed, self.delay = replies, faults or {}, seed, delay
        check(self.faults)
        if not 0 <= delay < math.inf:
            raise HousewrightError(f"The delay is {delay}. Give 0 or more seconds.")
        self.answered: Counter[str] = Counter()
        self.failed: Counter[str] = Counter()
        self.closed, self._lock, self._dice = (
            threading.Event(),
            threading.Lock(),
            random.Random(seed),
        )
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise HousewrightError(
                f"Cannot listen on port {port} ({error}). Choose another with --port."
            ) from None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/v1"

    def complete(self, request: Json) -> Reply:
        question = question_in(request)
        asked = question.prompt + "".join(e.reply.text + e.told for e in question.exchanges)
        dice = random.Random(f"{self.seed} {asked}".encode(errors="replace"))
        reply = spoil(self._intended(question, request), draw(self.faults, RESULTS, dice))
        if (limit := token_limit(request)) and len(reply.text) > limit * CHARACTERS_A_TOKEN:
            reply = Reply(reply.text[: limit * CHARACTERS_A_TOKEN], "cut_off")
        sizes = {"input_tokens": len(asked), "output_tokens": len(reply.text)}
        return replace(reply, usage={name: n // CHARACTERS_A_TOKEN for name, n in sizes.items()})

    def next_fault(self) -> str | None:
        with self._lock:
            fault = draw(self.faults, ERRORS + BREAKS, self._dice)
            self.failed.update([fault] if fault else [])
        return fault

    def count(self, body: bytes) -> None:
        with self._lock:
            self.answered[hashlib.sha256(body).hexdigest()] += 1

    def server_close(self) -> None:
        self.closed.set()
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a client may be killed
            super().handle_error(request, client_address)

    def _intended(self, question: Question, request: Json) -> Reply:
        turn = len(question.exchanges)
        if self.replies:
            reply = self.replies[min(turn, len(self.replies) - 1)]
            return Reply(reply) if isinstance(reply, str) else reply
        if is_home(request):
            return home_reply(request, question.prompt)
        if asks_for_a_plan(question):
            return plan_reply(question)
        return frame_reply(question)


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_GET(self) -> None:
        model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "housewright"}
        if self.path == "/v1/models":
            self._send(200, {"object": "list", "data": [model]})
        else:
            self._send(404, {"error": {"message": f"Use {self.server.url} as the base URL."}})

    def do_POST(self) -> None:
        try:
            self._answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except (ValueError, LookupError, TypeError, AttributeError, HousewrightError) as error:
            self._send(400, {"error": {"message": f"Not a usable request: {error!r}"}})

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing."""

    def _answer(self, body: bytes) -> None:
        route = next(filter(None, (re.fullmatch(each, self.path) for each in ROUTES)), None)
        if not route:
            return self._send(404, {"error": {"message": f"Use {self.server.url} as the base."}})
        as_reply, as_stream, as_error = ROUTES[route.re.pattern]
        request = json.loads(body)
        model = unquote(route.groupdict().get("model", "")) or request.get("model", MODEL)
        self.server.closed.wait(self.server.delay)
        streamed = request.get("stream") or ":stream" in self.path
        match self.server.next_fault():
            case None:
                answer = as_reply(replace(self.server.complete(request), model=model))
                self.server.count(body)
                if streamed:
                    self._stream(as_stream(answer))
                else:
                    self._send(200, answer)
            case "broken-off":
                answer = as_reply(Reply("```python\nimport bpy\n", usage=NO_USAGE, model=model))
                self._stream(islice(as_stream(answer), 2))
            case "html-502":
                self._send(502, "<html><body><h1>Bad Gateway</h1></body></html>")
            case "not-json":
                self._send(200, "<html><body>Sign in to this network.</body></html>")
            case "hang":
                self.server.closed.wait()
            case "disconnect":
                self.close_connection = True
            case fault:
                self._send(*as_error(fault, model))

    def _stream(self, events: Iterable[Json | str]) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            kind = (
                f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            )
            data = event if isinstance(event, str) else json.dumps(event)
            self.wfile.write(f"{kind}data: {data}\n\n".encode())

    def _send(self, status: int, body: Json | str) -> None:
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if data[:1] == b"<" else "application/json")
        self.send_header("Content-Length", str(len(data)))
        if status == 429 or status >= 500:
            self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(data)
