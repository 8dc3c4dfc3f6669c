"""Reads a request in any provider's format, and answers each track's prompt."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..agents.agent import Exchange, Json, Question, Reply, ToolResult
from ..base.errors import HousewrightError
from ..tracks.frame import agents as frame
from ..tracks.frame.prompt import collection_in
from ..tracks.home import agents as home
from ..tracks.layout import agents as layout
from ..tracks.layout.prompt import OPENING

LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")


def question_in(request: Json) -> Question:
    """Reads a request's conversation as text alone: no images, tools or system prompt."""
    items = request.get("messages") or request.get("contents") or request["input"]
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    spoken = [item for item in items if item.get("role") not in ("system", "developer")]
    prompt, *later = (
        "\n".join(filter(None, map(_text, turn))) for _, turn in groupby(spoken, _is_the_models)
    )
    pairs = zip(later[::2], later[1::2], strict=True)
    return Question(prompt, exchanges=[Exchange(Reply(said), told) for said, told in pairs])


def token_limit(request: Json) -> int | None:
    settings = request.get("generationConfig") or request
    return next((int(settings[name]) for name in LIMITS if settings.get(name)), None)


def _is_the_models(item: Json) -> bool:
    kind = item.get("role") or item.get("type")
    return kind in ("assistant", "model", "reasoning", "function_call")


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict):
        return _text([content.get(name) for name in ("text", "content", "parts", "output")])
    return content if isinstance(content, str) else ""


def is_home(request: Json) -> bool:
    return '"execute_commands"' in json.dumps(request.get("tools"))


def home_reply(request: Json, prompt: str) -> Reply:
    results = [ToolResult(text) for text in _results(request) if text.startswith("{")]
    return home.baseline(Question(prompt, exchanges=[Exchange(Reply(""), "", results=results)]))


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


def frame_reply(question: Question) -> Reply:
    """Four sills; then the task's own house, or the baseline's if this machine lacks the task."""
    question = replace(question, task=collection_in(question.prompt))
    try:
        script = (frame.reference if question.exchanges else frame.stub)(question).text
    except HousewrightError:
        script = frame.baseline(question).text
    return Reply(f"Here is the script.\n\n```python\n{script}```\n")


def asks_for_a_plan(question: Question) -> bool:
    return question.prompt.startswith(OPENING)


def plan_reply(question: Question) -> Reply:
    """The baseline's plan, which lacks its last room until there has been feedback."""
    plan = json.loads(layout.baseline(question).text)
    if not question.exchanges:
        plan |= {"rooms": plan["rooms"][:-1], "doors": plan["doors"][:-1]}
    return Reply(f"Here is the plan.\n\n```json\n{json.dumps(plan)}\n```\n")
