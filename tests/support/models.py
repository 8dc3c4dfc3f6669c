"""What the tests of the model agents share."""

import json

from housewright.agents.agent import Question

KEY = "sk-test-1234567890abcdef"
QUESTION = Question("Build.")
AGENTS = {
    "chat": "openai:m",
    "responses": "openai:m,api=responses",
    "anthropic": "anthropic:m",
    "gemini": "gemini:m",
}


def completion(content="import bpy", finish="stop", **message):
    choice = {
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish,
    }
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}


def error(status, message, code=None):
    return status, {"error": {"message": message, "code": code}}


def streamed(*events):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in events)
    body = "".join(f"data: {line}\r\n\r\n" for line in lines)
    return 200, body, {"Content-Type": "text/event-stream"}
