"""What every agent is asked and what it answers. Standard library only."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ..base.errors import HousewrightError


@dataclass(frozen=True)
class Reply:
    text: str
    stop: Literal["finished", "cut_off", "refused"] = "finished"
    usage: dict[str, int] = field(default_factory=dict)  # input_tokens and output_tokens
    model: str | None = None
    turn: dict[str, Any] | None = None  # the provider's own message, to be sent back untouched


@dataclass(frozen=True)
class Question:
    prompt: str
    images: list[str]
    history: list[dict[str, Any]]  # the earlier attempts, as in `summary.json`
    exchanges: list[tuple[Reply, str]]  # each earlier reply, and the feedback on it


Agent = Callable[[Question], Reply]
UserFunction = Callable[[str, list[str], list[dict[str, Any]]], str]


class AgentError(HousewrightError):
    """The agent gave no reply, and asking again will not help: a refused key, an outage."""


class AgentRaised(AgentError):
    """The user's function raised. It may do better on the next attempt."""
