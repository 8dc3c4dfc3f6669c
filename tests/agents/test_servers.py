"""What real servers do: stream, break off, count oddly, and refuse what others need."""

import json
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from housewright.agents.agent import (
    AgentError,
    AgentOutage,
    AgentUnusable,
    Exchange,
    Question,
    ToolCall,
    on_characters_received,
)
from housewright.agents.loading import load_agent
from models import QUESTION, completion, error, streamed


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def claude(text="import bpy"):
    return 200, {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}


def ask(server, question=QUESTION, agent="openai:m"):
    return load_agent(f"{agent},url={server.url}")(question)


@pytest.fixture
def dripping(serve):
    def start(pieces, pause):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                with suppress(OSError):
                    self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
                    for piece in pieces:
                        self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
                        time.sleep(pause)

        server = serve(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.url = f"http://127.0.0.1:{server.server_port}"
        return server

    return start


def test_the_limit_is_on_silence_and_progress_is_told(dripping, monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_MODEL_TIMEOUT", "1")
    events = [*[delta(content="é ")] * 4, delta("stop")]
    body = "".join(f"data: {json.dumps(each, ensure_ascii=False)}\n\n" for each in events).encode()
    pieces = [b": thinking\n\n", *(body[n : n + 5] for n in range(0, len(body), 5))]
    token = on_characters_received.set((told := []).append)
    # It is cut within characters, takes longer than the limit, and lacks the connection's last chunk.
    assert ask(dripping(pieces, 0.02)).text == "é " * 4
    on_characters_received.reset(token)
    assert told == [2, 2, 2, 2, 0]


def test_a_stream_that_falls_silent_is_an_outage(dripping, monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_MODEL_TIMEOUT", "0.2")
    with pytest.raises(AgentOutage, match="did not answer"):
        ask(dripping([streamed(delta(content="im"))[1].encode()], 2))


def test_tool_calls_and_reasoning_are_put_together(endpoint):
    def call(arguments, **more):
        return delta(tool_calls=[{"index": 0, "function": {"arguments": arguments}} | more])

    named = {"function": {"name": "look", "arguments": '{"a":'}}
    details = [delta(reasoning_details=[{"index": 0, "type": "t", "text": text}]) for text in "ab"]
    events = [
        *details,
        call("", id="1", **named),
        call("1}"),
        call("", id="2", **named),
        call("2}"),
    ]
    reply = ask(endpoint(streamed(*events, delta("tool_calls"), "[DONE]")))
    assert reply.calls == [ToolCall("1", "look", {"a": 1}), ToolCall("2", "look", {"a": 2})]
    assert reply.turn["reasoning_details"] == [{"index": 0, "type": "t", "text": "ab"}]


START = {"type": "message_start", "message": {"usage": {"input_tokens": 7, "output_tokens": 1}}}
LATE = {"status": "incomplete", "incomplete_details": {"reason": "reasoning_deadline_exceeded"}}
GEMINI = {"candidates": [{"content": {"parts": [{"text": "import bpy"}]}, "finishReason": "STOP"}]}
RESPONSE = {
    "output": [{"type": "message", "content": [{"type": "output_text", "text": "import bpy"}]}]
}


@pytest.mark.parametrize(
    ("agent", "broken", "whole"),
    [
        ("openai:m", streamed(delta(content="im")), completion()),
        (
            "openai:m",
            streamed(delta(content="im"), {"error": {"message": "Busy"}}, "[DONE]"),
            completion(),
        ),
        ("anthropic:m", streamed(START), claude()),
        (
            "anthropic:m",
            streamed(START, {"type": "error", "error": {"type": "overloaded_error"}}),
            claude(),
        ),
        (
            "openai:m,api=responses",
            streamed({"type": "error", "code": "server_error"}),
            (200, RESPONSE),
        ),
        ("openai:m,api=responses", streamed({"response": LATE}), (200, RESPONSE)),
        (
            "gemini:m",
            streamed({"candidates": [{"content": {"parts": [{"text": "im"}]}}]}),
            (200, GEMINI),
        ),
        ("gemini:m", (200, {"candidates": [{"finishReason": "OTHER"}]}), (200, GEMINI)),
    ],
)
def test_a_reply_that_the_provider_breaks_off_is_asked_for_again(endpoint, agent, broken, whole):
    server = endpoint(broken, whole)
    assert (ask(server, agent=agent).text, len(server.got)) == ("import bpy", 2)


def test_what_was_broken_off_is_counted_too(endpoint):
    reply = ask(endpoint(completion("im", "abort"), completion()))
    assert reply.usage == {"input_tokens": 14, "output_tokens": 6}


def test_gemini_goes_on_from_the_last_checkpoint_of_a_broken_stream(endpoint):
    def part(text, **more):
        return {"candidates": [{"content": {"parts": [{"text": text}]}} | more]}

    server = endpoint(
        streamed(part("im", continuationToken="T"), part("po")),
        streamed(part("port", finishReason="STOP")),
    )
    assert ask(server, agent="gemini:m").text == "import"
    assert server.got[1].body["continuationToken"] == "T"


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"total_tokens": 4150}, {"output_tokens": 4050}),
        ({"completion_tokens_details": {"reasoning_tokens": 4000}}, {"output_tokens": 4050}),
        ({"completion_tokens_details": {"reasoning_tokens": 30}, "total_tokens": 150}, {}),
        (
            {"completion_tokens_details": {"reasoning_tokens": 30}, "total_tokens": 180},
            {"output_tokens": 80},
        ),
        ({"prompt_tokens_details": {"cached_tokens": 60}}, {"cached_tokens": 60}),
    ],
)
def test_reasoning_is_counted_once_wherever_it_lies(endpoint, more, expected):
    answer = completion()[1] | {"usage": {"prompt_tokens": 100, "completion_tokens": 50} | more}
    assert (
        ask(endpoint((200, answer))).usage == {"input_tokens": 100, "output_tokens": 50} | expected
    )


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_is_the_answer_only_if_the_model_has_finished(endpoint, field):
    server = endpoint(
        *(completion(None, end, **{field: "import bpy"}) for end in ("stop", "length"))
    )
    assert [ask(server).text for _ in range(2)] == ["import bpy", ""]


def test_claude_may_write_all_that_its_model_can(mock_model, monkeypatch):
    monkeypatch.setattr(
        mock_model.RequestHandlerClass, "do_GET", lambda it: it._send(200, {"max_tokens": 300_000})
    )
    ask(mock_model, agent="anthropic:m")
    assert mock_model.requests[0]["max_tokens"] == 300_000


@pytest.mark.parametrize(
    ("refusal", "limits"),
    [
        ("max_tokens: 128000 > 64000, which is the maximum for m-20251001", [128000, 64000, 64000]),
        (
            "input length and `max_tokens` exceed context limit: 150000 + 128000 > 200000",
            [128000, 50000, 128000],
        ),
    ],
)
def test_a_limit_that_is_too_high_is_lowered(endpoint, refusal, limits):
    server = endpoint(error(400, refusal), claude())
    agent = load_agent(f"anthropic:m,url={server.url}")
    agent(QUESTION), agent(QUESTION)
    assert [each.body["max_tokens"] for each in server.got] == limits


@pytest.mark.parametrize(
    ("first", "refusal", "sent"),
    [
        (completion("", "length", reasoning_content="Hm"), None, {"reasoning_content": "Hm"}),
        (
            completion(reasoning="Hm"),
            "reasoning_content must be passed back",
            {"reasoning": "Hm", "reasoning_content": "Hm"},
        ),
        (completion(reasoning="Hm"), "property 'reasoning' is unsupported", {}),
        (completion(reasoning_content="Hm"), "Extra inputs are not permitted", {}),
    ],
)
def test_reasoning_goes_back_as_the_server_wants_it(endpoint, first, refusal, sent):
    server = endpoint(first, *([error(400, refusal)] if refusal else []), completion())
    agent = load_agent(f"openai:m,url={server.url}")
    question = Question("Build.", exchanges=[Exchange(agent(QUESTION), "Again.")])
    agent(question), agent(question)
    assert len(server.got) == 3 + bool(refusal)
    turn = server.got[-1].body["messages"][1]
    assert {name: turn[name] for name in turn.keys() - {"role", "content"}} == sent


@pytest.mark.parametrize(
    ("refusal", "dropped"),
    [
        ("Unknown field: stream_options", {"stream_options"}),
        ("Verify your organization to stream", {"stream", "stream_options"}),
    ],
)
def test_a_server_that_cannot_stream_is_asked_plainly(endpoint, refusal, dropped):
    ask(server := endpoint(error(400, refusal), completion()))
    assert server.got[0].body.keys() - server.got[1].body.keys() == dropped


@pytest.mark.parametrize(
    "refusal",
    [
        error(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
        error(404, "This is not a chat model. Did you mean to use v1/completions?"),
        error(400, "model m is not accessible via the /chat/completions endpoint"),
    ],
)
def test_a_model_of_the_responses_api_just_works(endpoint, refusal):
    server = endpoint(refusal, (200, RESPONSE))
    agent = load_agent(f"openai:m,url={server.url}")
    assert agent(QUESTION).text == agent(QUESTION).text == "import bpy"
    assert [each.path for each in server.got] == ["/chat/completions", "/responses", "/responses"]


@pytest.mark.parametrize(
    ("options", "refusal", "cure"),
    [
        ("", error(400, "image_url is not supported by this model"), "images=off"),
        ("", error(500, "image input is not supported - hint: provide the mmproj"), "images=off"),
        ("", error(404, "No endpoints found that support image input"), "images=off"),
        (",images=off", error(400, "image_url is not supported"), "documentation"),
        (",images=off", error(400, "maximum context length is 9"), "a larger context."),
        (",temperature=0", error(400, "Unsupported value: 'temperature'"), "option temperature"),
        (",effort=max", error(400, "Invalid reasoning_effort"), "option effort"),
        (",body.top_k=4", error(400, "top_k is out of range"), "option body.top_k"),
        ("", error(400, "The region is closed"), "documentation"),
    ],
)
def test_the_cure_fits_the_refusal(endpoint, picture, options, refusal, cure):
    with pytest.raises(AgentError, match=cure) as raised:
        ask(endpoint(refusal), Question("Build.", [picture]), f"openai:m{options}")
    assert ("images=off" in str(raised.value)) == (cure == "images=off")


def test_a_server_that_cuts_the_prompt_is_noticed(endpoint):
    def reading(tokens):
        server = endpoint((200, completion()[1] | {"usage": {"prompt_tokens": tokens}}))
        return ask(server, Question("A house, in words. " * 1000))

    with pytest.raises(AgentUnusable, match="cut the prompt to its context"):
        reading(2048)
    assert "may have cut" in reading(700).warning
    assert reading(4096).warning == ""
