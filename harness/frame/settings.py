"""How an episode is run: all that can change its results, but for the agent and the task."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...base.errors import HousewrightError
from .config import Config, read_config
from .judge import Judge
from .protocols.managed import Managed, StepLimits
from .protocols.reactive import Reactive
from .protocols.whole import Atomic, Iterative
from .summary import Summary

WHOLE_HOUSE = {protocol.name: protocol for protocol in (Iterative, Atomic, Reactive)}
PROTOCOLS = (*WHOLE_HOUSE, Managed.name)
FEEDBACK = ("detailed", "basic")
ATTEMPTS = 3


@dataclass(frozen=True)
class Settings:
    agent: str  # its name, for the record
    attempts: int = ATTEMPTS
    judge: Judge = field(default_factory=Judge)
    protocol: str = Iterative.name
    feedback: str = FEEDBACK[0]
    pictures: bool = False  # of each failed house, with the feedback
    steps: StepLimits = field(default_factory=StepLimits)
    model_id: str | None = None
    collection: str | None = None  # the task's id, unless given
    conditions: str | None = None  # their digest, by which a single run is known again
    sign: Callable[[Summary], None] | None = None  # writes a server and its session into one

    def __post_init__(self) -> None:
        if (least := min(self.attempts, self.steps.tries)) < 1:
            raise HousewrightError(f"The number of attempts is {least}. Give 1 or more.")
        for what, value, known in (
            ("protocol", self.protocol, PROTOCOLS),
            ("kind of feedback", self.feedback, FEEDBACK),
        ):
            if value not in known:
                raise HousewrightError(f"There is no {what} {value!r}. Choose: {', '.join(known)}.")
        if self.pictures and self.feedback == "basic":
            raise HousewrightError(
                "Basic feedback is only what DreamHouse gives, so it has no pictures. "
                "Leave one of the two out."
            )

    def recorded(self) -> dict[str, str | float | bool]:
        """What a summary does not tell by its other fields."""
        steps = asdict(self.steps) if self.protocol == Managed.name else {}
        return {"feedback": self.feedback, "pictures": self.pictures, **steps}

    def new_protocol(self) -> Iterative:
        if self.protocol == Managed.name:
            return Managed(self.steps, self.model_id or self.agent)
        return WHOLE_HOUSE[self.protocol](self.attempts)


def settings_for(
    agent: str,
    judge: Judge,
    *,
    max_retries: int | None = None,
    protocol: str | None = None,
    feedback: str = FEEDBACK[0],
    pictures: bool = False,
    config: Config | Path | None = None,
) -> Settings:
    """From the options of `run`. A config means `managed`, where `max_retries` is for each step."""
    name = (protocol or (Managed.name if config else Iterative.name)).strip().lower()
    if config and name != Managed.name:
        raise HousewrightError(f"A config is for the managed protocol, not {name}. Leave one out.")
    config = read_config(config) if isinstance(config, Path) else config or Config()
    tries = config.max_retries_per_step if max_retries is None else max_retries
    return Settings(
        agent,
        ATTEMPTS if max_retries is None else max_retries,
        judge,
        name,
        feedback.strip().lower(),
        pictures,
        StepLimits(tries, config.max_global_retries, config.max_steps),
        config.model_id,
        config.collection_name,
    )
