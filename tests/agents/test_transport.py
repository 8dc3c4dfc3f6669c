"""Errors, retries and time limits, over real HTTP."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from housewright.agents.agent import (
    AgentError,
    AgentOutage,
    AgentUnusable,
    Exchange,
    Question,
    QuestionTooLong,
    Reply,
)
from housewright.agents.loading import load_agent
from housewright.agents.models.transport import FIRST_TRIES, TRIES
from housewright.base.network import JITTER, pause
from housewright.mock_model.server import MockModel
from models import AGENTS, KEY, QUESTION, completion, error

MOCK_FAULTS = {
    "429": (AgentOutage, "limiting the rate", TRIES),
    "500": (AgentOutage, "out of order", TRIES),
    "529": (AgentOutage, "out of order", TRIES),
    "html-502": (AgentOutage, r"out of order \(502: Bad Gateway\)", TRIES),
    "disconnect": (AgentOutage, "was lost", TRIES),
    "no-credit": (AgentUnusable, "no credit|quota is used up", 1),
    "bad-key": (AgentUnusable, "refused the key.*(key_env|OPENAI_API_KEY)", 1),
    "no-model": (AgentUnusable, "does not know this model", 1),
    "not-json": (AgentUnusable, "not with JSON", 1),
    "rejected": (AgentUnusable, "takes no images", 1),
    "broken-off": (AgentOutage, "broke off", TRIES),
    "too-long": (QuestionTooLong, "too long", 1),
}


@pytest.mark.parametrize("api", AGENTS)
def test_each_fault_has_its_kind_its_message_and_its_tries(api, mock_model):
    for fault, (kind, message, tries) in MOCK_FAULTS.items():
        mock_model.faults = {fault: 1}
        with pytest.raises(kind, match=message):
            load_agent(f"{AGENTS[api]},url={mock_model.url}")(QUESTION)
        assert mock_model.failed[fault] == tries


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        (error(401, f"Incorrect API key: {KEY}"), AgentUnusable, "refused the key.*OPENAI_API_KEY"),
        ((400, [{"error": {"message": "API key not valid."}}]), AgentUnusable, r"key \(400: API key not valid"),
        (error(400, "Your credit balance is too low"), AgentUnusable, "no credit"),
        (error(429, "Request too large for m on tokens per min (TPM)"), AgentUnusable, "rate limit"),
        ((404, "<h1>Not Found</h1>"), AgentUnusable, "no API at.*/v1"),
        ((200, {"choices": []}), AgentUnusable, "not in this provider's format"),
        ((200, "null"), AgentUnusable, "not in this provider's format"),
        ((200, {"error": {"code": 402, "message": "Pay"}}), AgentUnusable, "no credit"),
        (error(400, "This model's maximum context length is 2048"), QuestionTooLong, "2048"),
        (error(400, "The input token count (9) exceeds the maximum"), QuestionTooLong, "too long"),
        ((413, "<h1>Request Entity Too Large</h1>"), QuestionTooLong, "too long"),
        (error(400, "Flagged \x1b[2J", "invalid_prompt"), AgentError, r"policy.*Flagged \[2J"),
        ((500, "", {"x-should-retry": "false"}), AgentOutage, "nothing more"),
    ],
)  # fmt: skip
def test_errors_that_are_not_retried(endpoint, monkeypatch, answer, kind, message):
    server = endpoint(answer)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(AgentError, match=message) as raised:
        load_agent("openai:m")(QUESTION)
    assert (raised.type, len(server.got)) == (kind, 1) and KEY not in str(raised.value)


def test_a_later_turn_that_is_rejected_stops_only_its_episode(mock_model):
    mock_model.faults = {"rejected": 1}
    with pytest.raises(AgentError) as raised:
        load_agent("openai:m")(Question("Build.", exchanges=[Exchange(Reply("a"), "No.")]))
    assert not isinstance(raised.value, AgentUnusable)


@pytest.mark.parametrize(
    "passing",
    [
        error(
            429, "Rate limit reached. Add a payment method under /billing.", "rate_limit_exceeded"
        ),
        (408, ""),
        (409, ""),
        (200, {"error": {"code": 502, "message": "Upstream failed"}}),
        (200, {"error": {"code": "server_error"}, "output": []}),
        (200, {"error": {"message": "Busy", "type": "server_error", "code": None}}),
        (200, {"error": "upstream hiccup"}),
        completion("half", "error"),
        completion("half", "network_error"),
        completion("half", "insufficient_system_resource"),
        completion("```python\nhalf", None),
        (200, "<h1>Sign in to this network</h1>"),
        (200, '{"choi', {"Content-Length": "99"}),
    ],
)
def test_passing_faults_are_retried(endpoint, passing):
    server = endpoint(completion(), passing, completion("second"))
    agent = load_agent(f"openai:m,url={server.url}")
    assert [agent(QUESTION).text for _ in range(2)] == ["import bpy", "second"]


def test_a_wait_is_as_long_as_the_endpoint_asks(endpoint, waits):
    asked = [
        (2.5, (429, "", {"retry-after-ms": "2500", "Retry-After": "9"})),
        (7, (429, "", {"Retry-After": "7"})),
        (37, (429, {"error": {"details": [{"retryDelay": "37s"}]}})),
        (120, (503, "", {"Retry-After": "86400"})),
        (8, (503, "", {"Retry-After": "soon"})),  # the fifth of 0.5, 1, 2, ...
    ]
    dated = (503, "", {"Retry-After": formatdate(time.time() + 100, usegmt=True)})
    server = endpoint(*(answer for _, answer in asked), dated, completion())
    load_agent(f"openai:m,url={server.url}")(QUESTION)
    assert 80 < waits.pop() <= 100 * JITTER
    assert all(least <= w <= least * JITTER for w, (least, _) in zip(waits, asked, strict=True))


def test_a_wrong_address_stops_the_run_but_a_server_that_went_away_is_an_outage(
    dead_address, waits
):
    with pytest.raises(AgentUnusable, match=r"Cannot reach.*url="):
        load_agent(f"openai:m,url={dead_address}")(QUESTION)
    assert len(waits) == FIRST_TRIES - 1
    with MockModel(0, ["a"]) as server:
        threading.Thread(target=server.handle_request).start()
        agent = load_agent(f"openai:m,url={server.url}")
        agent(QUESTION)
    with pytest.raises(AgentOutage, match="Cannot reach"):
        agent(QUESTION)


def test_silence_ends_at_the_time_limit_and_is_not_paid_for_twice(mock_model, monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_MODEL_TIMEOUT", "0.2")
    mock_model.faults = {"hang": 1}
    with pytest.raises(AgentOutage, match="Raise HOUSEWRIGHT_MODEL_TIMEOUT"):
        load_agent("openai:m")(QUESTION)
    assert mock_model.failed.total() <= 1


def test_an_endless_trickle_ends_at_the_time_limit(serve, monkeypatch):
    class Trickling(BaseHTTPRequestHandler):
        def do_POST(self):
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
                while self.wfile.write(b"1\r\n \r\n"):
                    time.sleep(0.01)

    monkeypatch.setenv("HOUSEWRIGHT_MODEL_TIMEOUT", "0.2")
    port = serve(ThreadingHTTPServer(("127.0.0.1", 0), Trickling)).server_port
    with pytest.raises(AgentOutage, match="did not answer"):
        load_agent(f"openai:m,url=http://127.0.0.1:{port}")(QUESTION)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_reply_that_trickles_in_whole_after_the_time_limit_is_kept(serve, monkeypatch, chunked):
    body = b'{"choices": [{"message": {"content": "paid for"}, "finish_reason": "stop"}]}'

    class Trickling(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            framing = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {len(body)}"
            self.wfile.write(f"HTTP/1.1 200 OK\r\n{framing}\r\n\r\n".encode())
            for byte in body:
                self.wfile.write((b"1\r\n%c\r\n" if chunked else b"%c") % byte)
                time.sleep(0.02)
            self.wfile.write(b"0\r\n\r\n" * chunked)

    monkeypatch.setenv("HOUSEWRIGHT_MODEL_TIMEOUT", "0.8")
    port = serve(ThreadingHTTPServer(("127.0.0.1", 0), Trickling)).server_port
    assert load_agent(f"openai:m,url=http://127.0.0.1:{port}")(QUESTION).text == "paid for"


def test_a_connection_that_died_in_sleep_is_noticed_and_the_request_sent_again(
    mock_model, monkeypatch
):
    """No test can suspend the machine, so a read fails as it does when the probes go unanswered."""
    probed, receive = [], socket.socket.recv_into

    def dying_once(connection, *arguments):
        if not probed and connection.getpeername()[1] == mock_model.server_port:
            probed.append(connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE))
            raise TimeoutError(110, "Connection timed out")
        return receive(connection, *arguments)

    mock_model.replies = ["awake"]
    monkeypatch.setattr(socket.socket, "recv_into", dying_once)
    assert load_agent("openai:m")(QUESTION).text == "awake" and probed[0]


def test_dozens_of_calls_are_in_flight_at_once_and_each_gets_its_own_reply(serve):
    together = threading.Barrier(48, timeout=60)

    class Echo(MockModel):
        def complete(self, request):
            together.wait()
            text = request["messages"][0]["content"]
            return Reply(text, usage={"input_tokens": 1, "output_tokens": 1})

    server = serve(Echo(0, faults={"429": 0.1, "disconnect": 0.1}))
    agent, prompts = load_agent(f"openai:m,url={server.url}"), [f"house {n}" for n in range(48)]
    with ThreadPoolExecutor(48, initializer=pause.set, initargs=(lambda _: None,)) as pool:
        assert [reply.text for reply in pool.map(agent, map(Question, prompts))] == prompts
    assert list(server.answered.values()) == [1] * 48 and server.failed.total()
