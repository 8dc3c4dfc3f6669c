"""From each provider's answer to one reply."""

import json

import pytest
from housewright.agents.agent import Exchange, Question, Reply, ToolCall, ToolResult
from housewright.agents.loading import load_agent
from models import AGENTS, QUESTION, completion


def message(stop, *blocks, **usage):
    return 200, {"content": list(blocks), "stop_reason": stop, "usage": usage}


def candidate(finish, *parts, **usage):
    content = {"content": {"role": "model", "parts": list(parts)}} if parts else {}
    return 200, {"candidates": [{"finishReason": finish, **content}], "usageMetadata": usage}


def incomplete(reason):
    return 200, {"output": [], "status": "incomplete", "incomplete_details": {"reason": reason}}


def spent(read, written):
    return {"input_tokens": read, "output_tokens": written}


TEXT = {"type": "text", "text": "a"}
CACHED = {"cache_read_input_tokens": 100, "cache_creation_input_tokens": 20}
ANSWERS = [
    ("chat", completion(None, "length"), ("", "cut_off", spent(7, 3))),
    ("chat", completion(None, refusal="No."), ("No.", "refused", spent(7, 3))),
    ("chat", completion("", "content_filter"), ("", "refused", spent(7, 3))),
    ("chat", completion([TEXT, {"type": "thinking"}, TEXT]), ("aa", "finished", spent(7, 3))),
    ("chat", (200, b'\xef\xbb\xbf{"choices": [{"message": {"content": "\xc3\x97\xc3"}}]}'), ("×\ufffd", "finished", {})),
    ("responses", incomplete("max_output_tokens"), ("", "cut_off", {})),
    ("responses", incomplete("content_filter"), ("", "refused", {})),
    ("anthropic", message("end_turn", TEXT, TEXT, **spent(3, 5), **CACHED), ("aa", "finished", spent(123, 5) | {"cached_tokens": 100, "cache_write_tokens": 20})),
    ("anthropic", message("refusal", **spent(3, 0), cache_read_input_tokens=None), ("", "refused", spent(3, 0))),
    ("anthropic", message("model_context_window_exceeded", TEXT), ("a", "cut_off", {})),
    ("gemini", candidate("STOP", {"text": "hm", "thought": True}, {"text": "a"}, promptTokenCount=3, candidatesTokenCount=5, thoughtsTokenCount=40), ("a", "finished", spent(3, 45))),
    ("gemini", candidate("MAX_TOKENS", promptTokenCount=3, thoughtsTokenCount=40), ("", "cut_off", spent(3, 40))),
    ("gemini", candidate("RECITATION"), ("", "refused", {})),
    ("gemini", (200, {"promptFeedback": {"blockReason": "OTHER"}}), ("", "refused", {})),
    ("gemini", (200, {"usageMetadata": {"promptTokenCount": 3}}), ("", "finished", spent(3, 0))),
]  # fmt: skip


@pytest.mark.parametrize(("api", "answer", "expected"), ANSWERS)
def test_text_stop_and_usage(endpoint, api, answer, expected):
    server = endpoint(answer)
    reply = load_agent(f"{AGENTS[api]},url={server.url}")(QUESTION)
    assert (reply.text, reply.stop, reply.usage) == expected
    assert (reply.model, len(server.got)) == ("m", 1)


def test_the_model_that_answered_is_the_one_recorded(endpoint):
    server = endpoint((200, completion()[1] | {"model": "m-2026-01-01"}))
    assert load_agent(f"openai:m,url={server.url}")(QUESTION).model == "m-2026-01-01"


def test_broken_arguments_are_the_models_result_and_go_back_untouched(endpoint):
    written = ['{"room": "hall"}', "{}", "", {"room": "loft"}, '{"room": ', "[1]"]
    calls = [
        {"id": f"c{n}", "function": {"name": "f", "arguments": a}} for n, a in enumerate(written)
    ]
    server = endpoint(completion(None, "tool_calls", tool_calls=calls, signature="abc", audio=None))
    agent = load_agent(f"openai:m,url={server.url}")
    reply = agent(QUESTION)
    read = [{"room": "hall"}, {}, {}, {"room": "loft"}, '{"room": ', "[1]"]
    assert [call.arguments for call in reply.calls] == read
    agent(
        Question("Build.", exchanges=[Exchange(reply, "Go on.", results=[ToolResult("A lamp.")])])
    )
    _, turn, *results, told = server.got[1].body["messages"]
    assert turn == {"role": "assistant", "content": "", "tool_calls": calls, "signature": "abc"}
    assert [result["tool_call_id"] for result in results] == [call["id"] for call in calls]
    assert [result["content"] for result in results[:2]] == ["A lamp.", "This call was not run."]
    assert told == {"role": "user", "content": "Go on."}


def test_a_call_that_gemini_withholds_is_answered_in_text(mock_model):
    mock_model.faults = {"broken-call": 1}
    agent = load_agent(f"gemini:m,url={mock_model.url}")
    reply = agent(QUESTION)
    assert (reply.stop, reply.calls) == ("finished", [ToolCall("", "", '{"room": ')])
    mock_model.replies = ["done"]
    agent(Question("Build.", exchanges=[Exchange(reply, "", results=[ToolResult("Bad.", True)])]))
    assert [turn["parts"] for turn in mock_model.requests[1]["contents"][1:]] == [
        [{"text": "(no reply)"}],
        [{"text": "Bad."}],
    ]


def test_a_blank_block_does_not_go_back_to_anthropic(endpoint):
    server = endpoint(message("end_turn", {"type": "text", "text": "\n"}, TEXT))
    agent = load_agent(f"anthropic:m,url={server.url}")
    agent(Question("Build.", exchanges=[Exchange(agent(QUESTION), "Again.")]))
    assert server.got[1].body["messages"][1]["content"] == [TEXT]


def test_a_reply_survives_json():
    reply = Reply("a\ud800", "cut_off", spent(1, 2), "m", {"x": [1]}, [ToolCall("a", "f", "{")])
    assert Reply.from_json(json.loads(json.dumps(reply.to_json()))) == reply
