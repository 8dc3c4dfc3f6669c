"""A whole answer, as the events in which each provider's API would stream it."""

import json
from collections.abc import Iterator

from ..agent import Json

PIECES = 4


def chat(answer: Json) -> Iterator[Json | str]:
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


def responses(answer: Json) -> Iterator[Json | str]:
    begun: Json = answer | {"status": "in_progress", "output": [], "usage": None}
    events: list[Json] = [{"type": "response.created", "response": begun}]
    for index, item in enumerate(answer["output"]):
        for stage in ("added", "done"):
            events += [
                {"type": f"response.output_item.{stage}", "output_index": index, "item": item}
            ]
    events += [{"type": f"response.{answer['status']}", "response": answer}]
    return (event | {"sequence_number": number} for number, event in enumerate(events))


def anthropic(answer: Json) -> Iterator[Json | str]:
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


def gemini(answer: Json) -> Iterator[Json | str]:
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
