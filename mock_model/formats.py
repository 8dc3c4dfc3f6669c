"""A reply as each provider's API would send it, whole or as a stream."""

import json
from collections.abc import Iterator
from typing import Any

from ..agents.agent import Json, Reply, ToolCall

SIGNATURE = "bW9jaw=="  # stands for the signed reasoning that must come back untouched

PIECES = 4


def chat(reply: Reply) -> Json:
    message: Json = {"role": "assistant", "content": reply.text or None}
    if reply.stop == "refused":
        message |= {"content": None, "refusal": reply.text}
    if reply.calls:
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": _function(call)} for call in reply.calls
        ]
    finish = "length" if reply.stop == "cut_off" else "tool_calls" if reply.calls else "stop"
    read, written = reply.usage["input_tokens"], reply.usage["output_tokens"]
    return {
        "id": "chatcmpl-mock",
        "object": "chat.completion",
        "created": 0,
        "model": reply.model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }


def responses(reply: Reply) -> Json:
    cut_off = reply.stop == "cut_off"
    status = "incomplete" if cut_off else "completed"
    part = (
        {"type": "refusal", "refusal": reply.text}
        if reply.stop == "refused"
        else {"type": "output_text", "text": reply.text, "annotations": []}
    )
    thought = {"type": "reasoning", "id": "rs_mock", "summary": [], "encrypted_content": SIGNATURE}
    message = {"type": "message", "id": "msg_mock", "role": "assistant", "status": status}
    calls = [{"type": "function_call", "call_id": c.id, **_function(c)} for c in reply.calls]
    return {
        "id": "resp_mock",
        "object": "response",
        "created_at": 0,
        "model": reply.model,
        "status": status,
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if cut_off else None,
        "output": [thought, *([message | {"content": [part]}] if reply.text else []), *calls],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            **reply.usage,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": sum(reply.usage.values()),
        },
    }


def anthropic(reply: Reply) -> Json:
    blocks: list[Json] = [{"type": "thinking", "thinking": "Sills first.", "signature": SIGNATURE}]
    blocks += [{"type": "text", "text": reply.text}] if reply.text else []
    blocks += [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": _object(call)}
        for call in reply.calls
    ]
    finished = "tool_use" if reply.calls else "end_turn"
    return {
        "id": "msg_mock",
        "type": "message",
        "role": "assistant",
        "model": reply.model,
        "content": blocks,
        "stop_reason": {"cut_off": "max_tokens", "refused": "refusal"}.get(reply.stop, finished),
        "usage": reply.usage,
    }


def gemini(reply: Reply) -> Json:
    parts: list[Json] = [{"text": reply.text}] if reply.text else []
    parts += [
        {"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}}
        for call in reply.calls
    ]
    signed = [part | {"thoughtSignature": SIGNATURE} for part in parts[:1]] + parts[1:]
    candidate: Json = {
        "content": {"role": "model", "parts": signed},
        "finishReason": "MAX_TOKENS" if reply.stop == "cut_off" else "STOP",
    }
    if reply.stop == "refused":
        candidate = {"finishReason": "SAFETY"}
    elif broken := [call.arguments for call in reply.calls if isinstance(call.arguments, str)]:
        candidate = {"finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": broken[0]}
    return {
        "candidates": [candidate],
        "modelVersion": reply.model,
        "usageMetadata": {
            "promptTokenCount": reply.usage["input_tokens"],
            "candidatesTokenCount": reply.usage["output_tokens"],
            "totalTokenCount": sum(reply.usage.values()),
        },
    }


def _function(call: ToolCall) -> Json:
    text = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
    return {"name": call.name, "arguments": text}


def _object(call: ToolCall) -> Any:
    return call.arguments if isinstance(call.arguments, dict) else {}


def chat_events(answer: Json) -> Iterator[Json | str]:
    choice = answer["choices"][0]
    head = {name: answer[name] for name in ("id", "created", "model")}
    head |= {"object": "chat.completion.chunk"}
    deltas: list[Json] = [{"role": "assistant"}]
    for name in ("content", "refusal"):
        deltas += [{name: piece} for piece in _pieces(choice["message"].get(name) or "")]
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        parts = [call | {"function": {"name": name, "arguments": ""}}]
        parts += [{"function": {"arguments": piece}} for piece in _pieces(arguments)]
        deltas += [{"tool_calls": [part | {"index": index}]} for part in parts]
    for delta in deltas:
        yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield head | {"choices": [], "usage": answer["usage"]}
    yield "[DONE]"


def responses_events(answer: Json) -> Iterator[Json | str]:
    begun: Json = answer | {"status": "in_progress", "output": [], "usage": None}
    events: list[Json] = [{"type": "response.created", "response": begun}]
    for index, item in enumerate(answer["output"]):
        for stage in ("added", "done"):
            events += [
                {"type": f"response.output_item.{stage}", "output_index": index, "item": item}
            ]
    events += [{"type": f"response.{answer['status']}", "response": answer}]
    return (event | {"sequence_number": number} for number, event in enumerate(events))


def anthropic_events(answer: Json) -> Iterator[Json | str]:
    begun = {"content": [], "stop_reason": None, "usage": answer["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": answer | begun}
    yield {"type": "ping"}
    for index, block in enumerate(answer["content"]):
        blank: Json
        if block["type"] == "tool_use":
            blank, deltas = (
                {"input": {}},
                [("input_json", "partial_json", json.dumps(block["input"]))],
            )
        else:
            names = [name for name in ("text", "thinking", "signature") if name in block]
            blank, deltas = dict.fromkeys(names, ""), [(name, name, block[name]) for name in names]
        yield {"type": "content_block_start", "index": index, "content_block": block | blank}
        for kind, field, text in deltas:
            for piece in [text] if kind == "signature" else _pieces(text):
                delta = {"type": f"{kind}_delta", field: piece}
                yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": answer["stop_reason"], "stop_sequence": None}
    usage = {"output_tokens": answer["usage"]["output_tokens"]}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def gemini_events(answer: Json) -> Iterator[Json | str]:
    candidate = answer["candidates"][0]
    for part in candidate.get("content", {}).get("parts", []):
        *first, last = [{"text": piece} for piece in _pieces(part.get("text", ""))] or [{}]
        for each in (*first, part | last):
            content = {"role": "model", "parts": [each]}
            yield {"candidates": [{"content": content}], "modelVersion": answer["modelVersion"]}
    yield answer | {"candidates": [{k: v for k, v in candidate.items() if k != "content"}]}


def _pieces(text: str) -> list[str]:
    size = len(text) // PIECES + 1
    return [text[start : start + size] for start in range(0, len(text), size)]
