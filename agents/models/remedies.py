"""Changes that some servers need in a request. A rejection costs nothing, so each is tried."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..agent import Json
from .dialect import REASONING_FIELDS

ESSENTIAL = ("role", "content", "tool_calls")


@dataclass(frozen=True)
class Remedy:
    sign: str  # a pattern in the refusal
    change: Callable[[Json], Json]

    def may_help(self, body: Json, refusal: str) -> bool:
        return bool(re.search(self.sign, refusal, re.IGNORECASE)) and self.change(body) != body


def _without(*fields: str) -> Callable[[Json], Json]:
    return lambda body: {name: value for name, value in body.items() if name not in fields}


def _to_the_models_turns(change: Callable[[Json], Json]) -> Callable[[Json], Json]:
    def changed(body: Json) -> Json:
        turns = [change(m) if m["role"] == "assistant" else m for m in body.get("messages", ())]
        return body | {"messages": turns} if turns else body

    return changed


def _newer_limit(body: Json) -> Json:
    return {"max_completion_tokens" if k == "max_tokens" else k: v for k, v in body.items()}


def _with_reasoning(turn: Json) -> Json:
    reasoning = next((turn[name] for name in REASONING_FIELDS if turn.get(name)), None)
    return {"reasoning_content": reasoning if isinstance(reasoning, str) else " "} | turn


def _bare(turn: Json) -> Json:
    return {name: value for name, value in turn.items() if name in ESSENTIAL}


# A server may refuse a field without naming it.
UNKNOWN_FIELD = "extra|unknown|unrecogni[sz]ed|unexpected|additional|unsupported|not permitted"
REMEDIES = (
    Remedy("max_completion_tokens", _newer_limit),
    Remedy("stream_options|include_usage", _without("stream_options")),
    Remedy(r"\bstream(ing)?\b", _without("stream", "stream_options")),
    Remedy("cache_control", _without("cache_control")),
    Remedy("reasoning_content", _to_the_models_turns(_with_reasoning)),
    Remedy(f"reasoning|thinking|messages|{UNKNOWN_FIELD}", _to_the_models_turns(_bare)),
    Remedy(UNKNOWN_FIELD, _without("stream_options", "cache_control")),
)
