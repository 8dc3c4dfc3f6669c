"""What a track gives an agent to act in. It knows no folder, agent or batch."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from ..agents.agent import Json, Reply, Tool, ToolResult
from ..base.processes import Steps
from .record import Record

Problem = TypeVar("Problem")
Kind = TypeVar("Kind", bound=Record)
Files = dict[str, str | bytes | None]  # by path in a run folder; None deletes the file


@dataclass(frozen=True)
class Observation:
    """What the agent is shown: first the task, and then the feedback on each reply."""

    prompt: str
    named_images: dict[str, bytes] = field(default_factory=dict)  # PNG, by path in a run folder
    system: str = ""
    tools: list[Tool] = field(default_factory=list)
    results: list[ToolResult] = field(default_factory=list)  # one for each of the reply's calls
    request: str = ""  # what is asked next, for an agent that sees only the first prompt

    @property
    def images(self) -> list[bytes]:
        return list(self.named_images.values())


@dataclass(frozen=True)
class Step:
    observation: Observation
    reward: float
    done: bool
    verdict: Any = None  # the track's own judgement of the reply, if it has one


class Environment(ABC, Generic[Problem, Kind]):
    """One episode's world. A track implements `reset` and `step`, which update `record`."""

    record: Kind

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def reset(self, task: Problem) -> Observation:
        """Begins an episode, with a new record."""

    @abstractmethod
    def step(self, reply: Reply) -> Step:
        """Judges a reply. The last step gives the record its status."""

    def stepping(self, reply: Reply) -> Steps[Step]:
        """`step`, for a caller that must not block while another process works."""
        yield from ()
        return self.step(reply)

    def checking(self) -> Steps[None]:
        """Fails now if no reply could be judged, before a model is paid for one."""
        yield from ()

    def skip(self, reason: str) -> bool:
        """Called when the agent's own code raised. Returns whether the episode can go on."""
        return False

    def truncate(self, reason: str) -> None:
        """The conversation has outgrown the model. Ends the episode as it stands."""
        self.record.status = "failed"

    def history(self) -> list[Json] | None:
        """The earlier turns as a user's function gets them, if more than reply and feedback."""
        return None

    def files(self) -> Files:
        """Returns the files that the last reset or step made, for the caller to save."""
        return {}

    def restore(
        self, stored: Kind, read: Callable[[str], bytes | None]
    ) -> list[Observation | None]:
        """Restores an unfinished record and its files, where replaying the replies would not do.

        Returns what was observed in each turn that it keeps; None for one that was skipped.
        The saved replies of later turns are given to `step` again.
        """
        return []

    def close(self) -> None:
        """Frees the environment's resources."""
        return
