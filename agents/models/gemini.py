"""Gemini's generateContent."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from ..agent import AgentUnusable, Json, Question, Reply, Stop, ToolCall, ToolResult
from .dialect import NOTHING_SAID, BrokenOff, UserTurn, given, token_counts, tool_call, turns
from .spec import ModelSpec

BROKEN_CALLS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL")
# Every other reason is a filter's, and new ones keep coming.
STOPS: dict[str, Stop] = {
    **dict.fromkeys(("STOP", "FINISH_REASON_UNSPECIFIED"), "finished"),
    **dict.fromkeys(("MALFORMED_RESPONSE", "TOO_MANY_TOOL_CALLS", *BROKEN_CALLS), "finished"),
    "MAX_TOKENS": "cut_off",
}
NOT_THE_MODELS = ("PUP_LIMITED_DISABLED", "MISSING_THOUGHT_SIGNATURE")
UNFINISHED = (None, "OTHER", "CONTINUATION")
COUNTS = {
    "input_tokens": ("promptTokenCount", "toolUsePromptTokenCount"),
    "output_tokens": ("candidatesTokenCount", "thoughtsTokenCount"),
    "cached_tokens": ("cachedContentTokenCount",),
}


def route(url: str, model: str) -> str:
    """Previews and the `-latest` aliases are only in v1beta."""
    version = "" if re.search(r"/v1(alpha|beta)?$", url) else "v1beta/"
    name = quote(model.removeprefix("models/"), safe="")
    return f"{version}models/{name}:streamGenerateContent?alt=sse"


def headers(key: str) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def request(spec: ModelSpec, question: Question) -> Json:
    functions = [
        given(name=tool.name, description=tool.description, parametersJsonSchema=tool.parameters)
        for tool in question.tools
    ]
    return given(
        systemInstruction=question.system and {"parts": [{"text": question.system}]},
        contents=[
            _user(turn) if isinstance(turn, UserTurn) else _model(turn)
            for turn in turns(spec, question)
        ],
        tools=functions and [{"functionDeclarations": functions}],
        generationConfig=given(
            maxOutputTokens=spec.max_tokens,
            thinkingConfig=given(thinkingLevel=spec.effort and spec.effort.upper()),
            temperature=spec.temperature,
            topP=spec.top_p,
        ),
    )


def assembled(events: Iterator[Json]) -> Json:
    """Joins a stream into one answer. A broken stream ends at its last continuation token."""
    answer: Json = {}
    checkpoint = None
    for event in events:
        answer = _joined(answer, event)
        if any(each.get("continuationToken") for each in event.get("candidates") or ()):
            checkpoint = answer
    if "error" in answer or _candidate(answer).get("finishReason"):
        return answer
    if checkpoint:
        return _joined(checkpoint, {"candidates": [{"finishReason": "CONTINUATION"}]})
    return {"candidates": [{}]} | answer


def follow_continuations(post: Callable[[Json], Json], body: Json) -> Json:
    """A long reply takes several requests, each with the token that the last one gave."""
    answer, used = post(body), set()
    while token := _token(answer):
        if token in used:
            raise BrokenOff({}, "it does not get any further")
        used.add(token)
        more = post(body | {"continuationToken": token})
        before, now = (each.get("usageMetadata") or {} for each in (answer, more))
        names = (name for kind in COUNTS.values() for name in kind if name in before | now)
        usage = {name: before.get(name, 0) + now.get(name, 0) for name in names}
        answer = _joined(answer, more | {"usageMetadata": usage})
    return answer


def _candidate(answer: Json) -> Json:
    return (answer.get("candidates") or [{}])[0]


def _token(answer: Json) -> str | None:
    candidate = _candidate(answer)
    goes_on = candidate.get("finishReason") == "CONTINUATION"
    return candidate.get("continuationToken") if goes_on else None


def _joined(answer: Json, more: Json) -> Json:
    if not more.get("candidates"):
        return answer | more
    parts, added = ((_candidate(a).get("content") or {}).get("parts") or [] for a in (answer, more))
    for part in added:
        # A signature belongs to the part that it came with.
        if parts and parts[-1].keys() == part.keys() <= {"text", "thought"} and "text" in part:
            parts, part = parts[:-1], part | {"text": parts[-1]["text"] + part["text"]}
        parts = [*parts, part]
    content = {"content": {"role": "model", "parts": parts}}
    return answer | more | {"candidates": [_candidate(answer) | _candidate(more) | content]}


def reply(answer: Json) -> Reply:
    usage = token_counts(answer.get("usageMetadata"), **COUNTS)
    usage = usage and {"output_tokens": 0} | usage  # Gemini leaves out a count of 0
    if (answer.get("promptFeedback") or {}).get("blockReason"):
        return Reply("", "refused", usage, answer.get("modelVersion"))
    # With usage but no candidate, the model has said nothing.
    is_silent = usage and not answer.get("candidates")
    candidate: Json = {"finishReason": "STOP"} if is_silent else answer["candidates"][0]
    content, finish = candidate.get("content") or {}, candidate.get("finishReason")
    if finish in UNFINISHED and not _token(answer):
        raise BrokenOff(usage, finish)
    if finish in NOT_THE_MODELS:
        raise AgentUnusable(f"Gemini stopped with {finish}. Check the account, and any proxy.")
    parts = content.get("parts") or []
    calls = [
        tool_call(call.get("id"), call.get("name"), call.get("args"))
        for part in parts
        if (call := part.get("functionCall"))
    ]
    if finish in BROKEN_CALLS and not calls:  # Gemini withholds the call itself
        calls = [ToolCall("", "", str(candidate.get("finishMessage") or finish))]
    return Reply(
        "".join(part.get("text", "") for part in parts if not part.get("thought")),
        STOPS.get(str(finish), "refused"),
        usage,
        answer.get("modelVersion"),
        content if parts else None,
        calls,
    )


def _user(turn: UserTurn) -> Json:
    parts = [_result(call, result) for call, result in turn.results]
    parts += [{"text": turn.text}] if turn.text else []
    parts += [{"inlineData": {"mimeType": "image/png", "data": image}} for image in turn.images]
    return {"role": "user", "parts": parts}


def _result(call: ToolCall, result: ToolResult) -> Json:
    if not call.name:  # withheld, so there is nothing to respond to
        return {"text": result.text}
    response = {"error" if result.failed else "output": result.text}
    return {"functionResponse": given(id=call.id, name=call.name, response=response)}


def _model(reply: Reply) -> Json:
    return {"role": "model", "parts": [{"text": reply.text or NOTHING_SAID}]} | (reply.turn or {})
