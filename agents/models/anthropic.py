"""Anthropic's messages."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from ...base.files import json_in
from ..agent import AgentUnusable, Json, Question, Reply, Stop
from .diagnosis import SIGNS
from .dialect import BrokenOff, UserTurn, bearer, given, token_counts, tool_call, turns
from .spec import ModelSpec

VERSION = "2026-10-21"  # that of the SDK which the tests check us against
USUAL_OUTPUT, LEAST_OUTPUT = 128_000, 1024  # tokens; the first if the model's limit is unknown
CACHING = {"type": "ephemeral"}  # marks the request's end, so that the next turn reads it cheaply
STOPS: dict[str, Stop] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "pause_turn": "cut_off",
    "refusal": "refused",
}
COUNTS = {
    "input_tokens": ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
    "output_tokens": ("output_tokens",),
    "cached_tokens": ("cache_read_input_tokens",),
    "cache_write_tokens": ("cache_creation_input_tokens",),
}


def route(url: str, model: str) -> str:
    return "messages" if url.endswith("/v1") else "v1/messages"


def model_route(url: str, model: str) -> str:
    return f"{'' if url.endswith('/v1') else 'v1/'}models/{quote(model, safe='')}"


def headers(key: str) -> dict[str, str]:
    return {"anthropic-version": VERSION} | bearer(key)


def request(spec: ModelSpec, question: Question) -> Json:
    return given(
        model=spec.model,
        system=question.system,
        messages=[
            _user(turn) if isinstance(turn, UserTurn) else _assistant(turn)
            for turn in turns(spec, question)
        ],
        tools=[
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in question.tools
        ],
        max_tokens=spec.max_tokens,
        output_config=given(effort=spec.effort),
        temperature=spec.temperature,
        top_p=spec.top_p,
        cache_control=CACHING,
        stream=True,
    )


def refuse_sampling(spec: ModelSpec) -> None:
    for name in ("temperature", "top_p"):
        if getattr(spec, name) is not None:
            raise AgentUnusable(f"Anthropic's API no longer takes {name}. Leave that option out.")


def lowered(limit: int, refusal: str) -> int:
    """The token limit to try after this refusal; 0 if the limit is not what it is about."""
    if not re.search(SIGNS["max_tokens"], refusal, re.IGNORECASE):
        return 0
    if sum_ := re.search(rf"(\d+) \+ {limit} > (\d+)", refusal):  # input + limit > context
        named = [int(sum_[2]) - int(sum_[1])]
    else:
        named = [n for n in map(int, re.findall(r"(?<![\w-])\d{4,7}\b", refusal)) if n < limit]
    lower = min(max(named, default=limit // 2), limit - 1)
    return lower if lower >= LEAST_OUTPUT else 0


def assembled(events: Iterator[Json]) -> Json:
    answer: Json = {"content": [], "stop_reason": None, "usage": {}}
    blocks: dict[int, Json] = {}
    for event in events:
        match event.get("type"):
            case "message_start":
                answer |= event["message"]
            case "content_block_start":
                blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                block = blocks[event["index"]]
                for name in event["delta"].keys() & {
                    "text",
                    "thinking",
                    "signature",
                    "partial_json",
                }:
                    block[name] = (block.get(name) or "") + event["delta"][name]
            case "message_delta":
                answer |= event["delta"]
                answer["usage"] |= given(**event.get("usage") or {})
            case "error":
                answer["error"] = event["error"]
    for block in blocks.values():
        if arguments := block.pop("partial_json", None):
            block["input"] = json_in(arguments) or {}
    return answer | {"content": list(blocks.values())}


def reply(answer: Json) -> Reply:
    blocks, usage = answer["content"], token_counts(answer.get("usage"), **COUNTS)
    if not answer["stop_reason"]:
        raise BrokenOff(usage)
    return Reply(
        "".join(block["text"] for block in blocks if block["type"] == "text"),
        STOPS.get(answer["stop_reason"], "finished"),
        usage,
        answer.get("model"),
        {"role": "assistant", "content": blocks},
        [
            tool_call(block.get("id"), block.get("name"), block.get("input"))
            for block in blocks
            if block["type"] == "tool_use"
        ],
    )


def _user(turn: UserTurn) -> Json:
    blocks: list[Json] = [
        {
            "type": "tool_result",
            "tool_use_id": call.id,
            **given(content=result.text),
            "is_error": result.failed,
        }
        for call, result in turn.results
    ]
    blocks += [{"type": "text", "text": turn.text}] if turn.text else []
    blocks += [
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": image}}
        for image in turn.images
    ]
    return {"role": "user", "content": blocks}


def _assistant(reply: Reply) -> Json:
    blocks = reply.turn["content"] if reply.turn else [{"type": "text", "text": reply.text}]
    # The API may send a blank text block, but refuses to take one.
    kept = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
    return {"role": "assistant", "content": kept}
