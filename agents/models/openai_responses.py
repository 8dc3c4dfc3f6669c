"""OpenAI's responses, which its reasoning models need for tools."""

from collections.abc import Iterator
from dataclasses import asdict

from ..agent import Json, Question, Reply, Stop
from .dialect import BrokenOff, UserTurn, data_url, given, openai_counts, tool_call, turns
from .openai_chat import headers as headers
from .spec import ModelSpec

ENDS = (None, "completed", "incomplete")
MODEL_STOP_REASONS = (None, "max_output_tokens", "content_filter")  # reasons for being incomplete


def route(url: str, model: str) -> str:
    return "responses"


def request(spec: ModelSpec, question: Question) -> Json:
    items: list[Json] = []
    for turn in turns(spec, question):
        items += _user(turn) if isinstance(turn, UserTurn) else _assistant(turn)
    return given(
        model=spec.model,
        instructions=question.system,
        input=items,
        tools=[{"type": "function", **asdict(tool), "strict": False} for tool in question.tools],
        reasoning=given(effort=spec.effort),
        max_output_tokens=spec.max_tokens,
        temperature=spec.temperature,
        top_p=spec.top_p,
        store=False,  # the run folder holds the conversation, with the reasoning encrypted
        stream=True,
    )


def assembled(events: Iterator[Json]) -> Json:
    """The last event holds the whole response, though a gateway may leave out its items."""
    answer: Json = {"status": "in_progress"}
    items = []
    for event in events:
        answer = event.get("response") or answer
        items += [event["item"]] if event.get("type") == "response.output_item.done" else []
        if event.get("type") == "error":
            answer["error"] = event.get("error") or event
    return answer | {"output": answer.get("output") or items}


def reply(answer: Json) -> Reply:
    output = answer["output"]
    parts = [part for item in output if item["type"] == "message" for part in item["content"]]
    stop: Stop = "cut_off" if answer.get("status") == "incomplete" else "finished"
    reason = (answer.get("incomplete_details") or {}).get("reason")
    usage = openai_counts(answer.get("usage"), "input_tokens", "output_tokens")
    if answer.get("status") not in ENDS or reason not in MODEL_STOP_REASONS:
        raise BrokenOff(usage, reason or answer["status"])
    if reason == "content_filter" or any(part["type"] == "refusal" for part in parts):
        stop = "refused"
    return Reply(
        "".join(part.get("text") or part.get("refusal") or "" for part in parts),
        stop,
        usage,
        answer.get("model"),
        {"output": output},
        [
            tool_call(item.get("call_id"), item.get("name"), item.get("arguments"))
            for item in output
            if item["type"] == "function_call"
        ],
    )


def _user(turn: UserTurn) -> Iterator[Json]:
    for call, result in turn.results:
        yield {"type": "function_call_output", "call_id": call.id, "output": result.text}
    parts = [{"type": "input_text", "text": turn.text}] if turn.text else []
    parts += [
        {"type": "input_image", "image_url": data_url(image), "detail": "auto"}
        for image in turn.images
    ]
    if parts:
        yield {"role": "user", "content": parts}


def _assistant(reply: Reply) -> list[Json]:
    return (reply.turn or {}).get("output") or [{"role": "assistant", "content": reply.text}]
