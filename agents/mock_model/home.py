"""The mock plays a home episode as the baseline does, in every provider's format."""

import json
from collections.abc import Iterator
from typing import Any

from ..agent import Exchange, Json, Question, Reply, ToolResult
from ..home.builtin import baseline


def is_home(request: Json) -> bool:
    return '"execute_commands"' in json.dumps(request.get("tools"))


def home_reply(request: Json, prompt: str) -> Reply:
    results = [ToolResult(text) for text in _results(request) if text.startswith("{")]
    return baseline(Question(prompt, exchanges=[Exchange(Reply(""), "", results=results)]))


def _results(part: Any) -> Iterator[str]:
    match part:
        case (
            {"role": "tool", "content": str(text)}
            | {"type": "tool_result", "content": str(text)}
            | {"type": "function_call_output", "output": str(text)}
            | {"functionResponse": {"response": {"output": str(text)} | {"error": str(text)}}}
        ):
            yield text
        case dict() | list():
            for inner in part.values() if isinstance(part, dict) else part:
                yield from _results(inner)
