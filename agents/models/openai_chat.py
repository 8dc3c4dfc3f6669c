"""OpenAI's chat completions, hosted or on any compatible server."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..agent import Json, Question, Reply, Stop
from ..reasoning import final_channel
from .anthropic import CACHING
from .connection import DONE
from .dialect import BrokenOff, UserTurn, bearer, data_url, given, openai_counts, tool_call, turns
from .spec import ModelSpec

STOPS: dict[str | None, Stop] = {
    **dict.fromkeys(("stop", "tool_calls", "function_call", "end_turn", "eos"), "finished"),
    **dict.fromkeys(("length", "model_length", "max_tokens"), "cut_off"),
    **dict.fromkeys(("content_filter", "sensitive"), "refused"),
}
# Finish reasons that mean the server gave up; each server has its own word.
BROKEN_OFF = re.compile("error|abort|resource|time|cancel|interrupt|overload|fail|incomplete", re.I)
NAMES = ("role", "id", "type", "name", "format", "finish_reason")  # repeated whole in a stream


def route(url: str, model: str) -> str:
    return "chat/completions"


def headers(key: str) -> dict[str, str]:
    return bearer(key)


def request(spec: ModelSpec, question: Question) -> Json:
    messages = [{"role": "system", "content": question.system}] if question.system else []
    for turn in turns(spec, question):
        messages += _user(turn) if isinstance(turn, UserTurn) else [_assistant(turn)]
    # A server that knows only the older name ignores the newer one in silence.
    limit = "max_completion_tokens" if spec.address().owner else "max_tokens"
    return given(
        model=spec.model,
        messages=messages,
        tools=[{"type": "function", "function": asdict(tool)} for tool in question.tools],
        reasoning_effort=spec.effort,
        temperature=spec.temperature,
        top_p=spec.top_p,
        **{limit: spec.max_tokens},
        stream=True,
        stream_options={"include_usage": True},
        cache_control=CACHING if "claude" in spec.model.lower() else None,  # through a router
    )


def assembled(events: Iterator[Json]) -> Json:
    message: Json = {}
    choice: Json = {"message": message, "finish_reason": "incomplete"}
    answer: Json = {"choices": [choice]}
    for event in events:
        if event is DONE and choice["finish_reason"] == "incomplete":
            choice["finish_reason"] = None
        answer |= given(**{name: event.get(name) for name in ("model", "usage", "error")})
        for part in (event.get("choices") or [])[:1]:
            _extend(message, part.get("delta") or {})
            choice |= given(finish_reason=part.get("finish_reason"))
    for call in message.get("tool_calls", []):
        call.pop("index", None)
    return answer


def _extend(whole: Json, delta: Json) -> None:
    """Merges a streamed delta: joins texts, and list items that have the same index."""
    for name, more in given(**delta).items():
        held = whole.get(name)
        if isinstance(more, list):
            items = whole[name] = (
                [{"type": "text", "text": held}] if isinstance(held, str) else held or []
            )
            for item in more:
                if same := next(
                    (old for old in reversed(items) if _continues_item(old, item)), None
                ):
                    _extend(same, item)
                else:
                    items.append(item)
        elif isinstance(more, dict):
            _extend(whole.setdefault(name, {}), more)
        elif isinstance(held, list):
            held.append({"type": "text", "text": more})
        else:
            whole[name] = held + more if isinstance(held, str) and name not in NAMES else more


def _continues_item(old: Any, new: Any) -> bool:
    """Whether `new` continues the item `old`. Some servers give every call index 0, or no index."""
    if not (isinstance(old, dict) and isinstance(new, dict) and new.keys() & {"index", "function"}):
        return False
    same = (not new.get(name) or old.get(name) in (None, new[name]) for name in ("id", "type"))
    return old.get("index") == new.get("index") and all(same)


def reply(answer: Json) -> Reply:
    choice = answer["choices"][0]
    message, finish = choice["message"], choice.get("finish_reason")
    usage = openai_counts(answer.get("usage"), "prompt_tokens", "completion_tokens")
    text = _text(message.get("content") or message.get("refusal"))
    if finish not in STOPS and (BROKEN_OFF.search(finish or "") or text.count("```") % 2):
        raise BrokenOff(usage, finish)
    stop = "refused" if message.get("refusal") else STOPS.get(finish, "finished")
    if stop == "finished" and not (text.strip() or message.get("tool_calls")):
        # A server that misses the end of the reasoning takes the answer for more of it.
        text = _text(message.get("reasoning_content") or message.get("reasoning"))
    return Reply(
        final_channel(text) or text,
        stop,
        usage,
        answer.get("model"),
        message,
        [
            tool_call(call.get("id"), function.get("name"), function.get("arguments"))
            for call in message.get("tool_calls") or []
            for function in [call.get("function") or {}]
        ],
    )


def _user(turn: UserTurn) -> Iterator[Json]:
    for call, result in turn.results:
        yield {"role": "tool", "tool_call_id": call.id, "content": result.text}
    if turn.images:
        parts: list[Json] = [{"type": "text", "text": turn.text}] if turn.text else []
        parts += [{"type": "image_url", "image_url": {"url": data_url(i)}} for i in turn.images]
        yield {"role": "user", "content": parts}
    elif turn.text or not turn.results:
        yield {"role": "user", "content": turn.text}


def _assistant(reply: Reply) -> Json:
    # Servers send `"tool_calls": []`, null fields and channel markers that they won't take back.
    turn = given(**reply.turn or {})
    if "output" in turn:  # of the other API
        turn = {}
    elif isinstance(turn.get("content"), str):
        del turn["content"]
    return {"role": "assistant", "content": reply.text} | turn


def _text(content: Any) -> str:
    if isinstance(content, list):  # some compatible servers answer in parts
        return "".join(
            part["text"]
            for part in content
            if isinstance(part, dict) and isinstance(part.get("text"), str)
            if part.get("type") not in ("thinking", "reasoning")
        )
    return content if isinstance(content, str) else ""
