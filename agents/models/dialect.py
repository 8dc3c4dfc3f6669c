"""What a wire format must supply, and what all four share: turns, token counts and images."""

import base64
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Protocol

from PIL import Image

from ...base.files import json_in
from ...base.limits import MEGABYTE
from ..agent import AgentError, AgentOutage, Json, Question, Reply, ToolCall, ToolResult
from .spec import ModelSpec

NOTHING_SAID = "(no reply)"  # the APIs refuse an empty turn, and one of reasoning alone
IMAGES_OFF = "\n\n(The images are not shown to you. Work from the text.)"
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")  # in chat completions
NOT_RUN = ToolResult("This call was not run.", failed=True)

# Anthropic's limit once a request has over 20 images. It holds from the first image on, since
# an earlier turn may not change.
LONGEST_SIDE = 2000  # px
LARGEST = 2 * MEGABYTE  # five views, in base64, leave room in Gemini's 20 MB a request
STEP = 0.8


class Dialect(Protocol):
    """A provider's wire format, as a module. `assembled` joins a stream into one whole answer.

    `assembled` and `reply` raise one of `FORMAT_ERRORS` on what is not in their format.
    """

    def route(self, url: str, model: str) -> str: ...
    def headers(self, key: str) -> dict[str, str]: ...
    def request(self, spec: ModelSpec, question: Question) -> Json: ...
    def assembled(self, events: Iterator[Json]) -> Json: ...
    def reply(self, answer: Json) -> Reply: ...


FORMAT_ERRORS = (LookupError, TypeError, AttributeError, ValueError)


class BrokenOff(AgentOutage):
    """The provider ended the reply, and not the model."""

    def __init__(self, usage: dict[str, int], how: str | None = None) -> None:
        super().__init__(
            f"The endpoint broke off its reply ({how or 'no end came'}). Run again later."
        )
        self.usage = usage


@dataclass(frozen=True)
class UserTurn:
    text: str
    images: list[str]  # PNG, in base64
    results: list[tuple[ToolCall, ToolResult]] = field(default_factory=list)


def turns(spec: ModelSpec, question: Question) -> Iterator[UserTurn | Reply]:
    """Yields the conversation's turns. A reply keeps its `turn` only if that can be sent back."""

    def shown(text: str, images: list[str]) -> tuple[str, list[str]]:
        if spec.images:
            return text, [encoded(image) for image in images]
        return text + IMAGES_OFF * bool(images), []

    yield UserTurn(*shown(question.prompt, question.images))
    for exchange in question.exchanges:
        reply = exchange.reply
        reasoning = given(**{name: (reply.turn or {}).get(name) for name in REASONING_FIELDS})
        yield reply if reply.text.strip() or reply.calls else Reply(NOTHING_SAID, turn=reasoning)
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


def token_counts(usage: Any, **fields: tuple[str, ...]) -> dict[str, int]:
    """Sums the provider's fields, by dotted path. A count that it did not give is left out."""

    def count(path: str) -> Any:
        found = usage
        for name in path.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        return found

    found = {
        kind: [n for n in map(count, paths) if type(n) is int] for kind, paths in fields.items()
    }
    return {
        kind: sum(counts)
        for kind, counts in found.items()
        if (any(counts) if kind.startswith("cache") else counts)
    }


def openai_counts(usage: Any, read: str, written: str) -> dict[str, int]:
    """Reads OpenAI-style usage. Some servers count reasoning apart, which only the total shows."""
    counts = token_counts(
        usage,
        input_tokens=(read,),
        output_tokens=(written,),
        cached_tokens=(f"{read}_details.cached_tokens",),
        cache_write_tokens=(f"{read}_details.cache_write_tokens",),
        total=("total_tokens",),
        reasoning=(f"{written}_details.reasoning_tokens",),
    )
    total, reasoning, said = (
        counts.pop("total", 0),
        counts.pop("reasoning", 0),
        counts.get("output_tokens"),
    )
    if said is not None:
        rest = total - counts.get("input_tokens", total)
        counts["output_tokens"] = max(said + reasoning * (reasoning > said), rest)
    return counts


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def data_url(image: str) -> str:
    return f"data:image/png;base64,{image}"


def encoded(path: str) -> str:
    try:
        data = Path(path).read_bytes()
        with Image.open(io.BytesIO(data)) as picture:
            side = min(max(picture.size), LONGEST_SIDE)
            if side < max(picture.size):
                data = _shrunk(picture, side)
            while len(data) > LARGEST:
                side = int(side * STEP)
                data = _shrunk(picture, side)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise AgentError(f"Cannot send the image {path} ({error}). Mend or remove it.") from None
    return base64.b64encode(data).decode()


def _shrunk(picture: Image.Image, side: int) -> bytes:
    small, file = picture.convert("RGBA"), io.BytesIO()
    small.thumbnail((side, side))
    small.save(file, "PNG")
    return file.getvalue()
