"""What a wire format must supply, and the parts that all four share."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any, Protocol

from ...base.files import json_in
from ..agent import Json, Question, Reply, ToolCall, ToolResult
from .pictures import encoded
from .spec import ModelSpec

NOTHING_SAID = "(no reply)"  # the APIs refuse an empty turn, and one of reasoning alone
IMAGES_OFF = "\n\n(The images are not shown to you. Work from the text.)"
NOT_RUN = ToolResult("This call was not run.", failed=True)


class Dialect(Protocol):
    """A module. `reply` raises one of `MISSHAPEN` on an answer that is not in its format."""

    def route(self, url: str, model: str) -> str: ...
    def headers(self, key: str) -> dict[str, str]: ...
    def request(self, spec: ModelSpec, question: Question) -> Json: ...
    def reply(self, answer: Json) -> Reply: ...


MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError)


@dataclass(frozen=True)
class UserTurn:
    text: str
    images: list[str]  # PNG, in base64
    results: list[tuple[ToolCall, ToolResult]] = field(default_factory=list)


def turns(spec: ModelSpec, question: Question) -> Iterator[UserTurn | Reply]:
    """The conversation. A reply has its `turn` only where that can be sent back."""

    def shown(text: str, images: list[str]) -> tuple[str, list[str]]:
        if spec.images:
            return text, [encoded(image) for image in images]
        return text + IMAGES_OFF * bool(images), []

    yield UserTurn(*shown(question.prompt, question.images))
    for exchange in question.exchanges:
        reply = exchange.reply
        yield reply if reply.text.strip() or reply.calls else Reply(NOTHING_SAID)
        # Every call must be answered, even one that came where no tools were offered.
        results = zip(reply.calls, chain(exchange.results, repeat(NOT_RUN)), strict=False)
        yield UserTurn(*shown(exchange.told, exchange.images), list(results))


def given(**fields: Any) -> Json:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}


def tool_call(identifier: Any, name: Any, arguments: Any) -> ToolCall:
    """Arguments come as an object or as JSON text. What is not an object is kept as text."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    parsed = json_in(text) if arguments is not None and text.strip() else {}
    return ToolCall(
        str(identifier or ""), str(name or ""), parsed if isinstance(parsed, dict) else text
    )


def token_counts(usage: Any, read: tuple[str, ...], written: tuple[str, ...]) -> dict[str, int]:
    """Sums the provider's fields. A count that it did not give is left out, not taken for 0."""
    usage = usage if isinstance(usage, dict) else {}
    found = {
        total: [usage[name] for name in names if type(usage.get(name)) is int]
        for total, names in (("input_tokens", read), ("output_tokens", written))
    }
    return {total: sum(counts) for total, counts in found.items() if counts}


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def data_url(image: str) -> str:
    return f"data:image/png;base64,{image}"
