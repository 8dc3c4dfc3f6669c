"""What every agent is asked and what it answers. Standard library only."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from ..base.errors import HousewrightError
from ..base.wording import encodable

Json = dict[str, Any]
Stop = Literal["finished", "cut_off", "refused"]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json  # a JSON Schema of an object


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str  # as the model wrote it: there may be no such tool
    arguments: Json | str  # the model's own text, when that is not a JSON object


@dataclass(frozen=True)
class ToolResult:
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Reply:
    text: str
    stop: Stop = "finished"
    usage: dict[str, int] = field(default_factory=dict)  # tokens, by kind
    model: str | None = None
    turn: Json | None = None  # the provider's own message, to be sent back untouched
    calls: list[ToolCall] = field(default_factory=list)
    file: str | None = None  # where the text lies, if it is a script that the user named
    warning: str = ""  # a warning about the server that gave the reply
    seconds: float = field(default=0.0, compare=False)  # spent waiting for the reply

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", encodable(self.text))

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Json) -> Self:
        calls: Json = {"calls": [ToolCall(**call) for call in data["calls"]]}
        return cls(**data | calls)


@dataclass(frozen=True)
class Exchange:
    """An earlier reply, and what the agent was told in return."""

    reply: Reply
    told: str
    images: list[str] = field(default_factory=list)  # paths of PNG files, shown with `told`
    results: list[ToolResult] = field(default_factory=list)  # one for each of the reply's calls

    @classmethod
    def from_json(cls, data: Json) -> Self:
        results = [ToolResult(**result) for result in data["results"]]
        return cls(Reply.from_json(data["reply"]), data["told"], data["images"], results)


@dataclass(frozen=True)
class Question:
    """A whole conversation. Within an episode it only ever grows at the end."""

    prompt: str
    images: list[str] = field(default_factory=list)  # paths of PNG files
    history: list[Json] = field(default_factory=list)  # the earlier attempts, as in `summary.json`
    exchanges: list[Exchange] = field(default_factory=list)
    system: str = ""
    tools: list[Tool] = field(default_factory=list)
    request: str = ""  # the step that is asked for now; the last exchange's `told` has it too
    task: str = ""  # its id

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Json) -> Self:
        parts: Json = {
            "exchanges": [Exchange.from_json(exchange) for exchange in data["exchanges"]],
            "tools": [Tool(**tool) for tool in data["tools"]],
        }
        return cls(**data | parts)


Agent = Callable[[Question], Reply]
UserFunction = Callable[[str, list[str], list[Json]], str | tuple[str, dict[str, int]]]

# Called with the number of characters of a reply that have just arrived.
on_characters_received: ContextVar[Callable[[int], object]] = ContextVar("heard", default=int)


class AgentError(HousewrightError):
    """The agent gave no reply to this question. Other episodes may fare better."""


class AgentRaised(AgentError):
    """The user's function raised. It may do better on the next attempt."""


class AgentUnusable(AgentError):
    """No episode can go on until the user acts: a refused key, no credit, an unknown model."""


class AgentOutage(AgentError):
    """The endpoint stayed out of reach through every retry. The same question may work later."""


class QuestionTooLong(AgentError):
    """The conversation does not fit the model, and never will."""


ERRORS = {kind.__name__: kind for kind in AgentError.__subclasses__()}
