"""All that a batch needs to know about a kind of task."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ...agents.agent import Agent
from .bench import Bench
from .pool import Pool


@dataclass(frozen=True)
class Outcome:
    """What an episode's folder holds. The default is that of one not yet begun."""

    passed: bool | None = None  # None while there is nothing to count for or against the agent
    fault: str = ""  # the outage or error that ended it
    replied: bool = False
    usage: Mapping[str, int] = field(default_factory=dict)

    @property
    def finished(self) -> bool:
        return self.passed is not None


@dataclass(frozen=True)
class Entrant:
    name: str
    identity: Mapping[str, Any]  # what decides its replies, besides the name; as JSON
    load: Callable[[], Callable[[], Agent]]  # called once, and its result for each episode
    is_paid: bool = True  # by the token


@dataclass(frozen=True)
class Entry:
    """One episode of a batch."""

    agent: str
    task: str
    sample: int  # from 1


class Track(Protocol):
    name: str
    settings: dict[str, Any]  # those that affect results, by the names that users know; as JSON
    tasks: dict[str, str]  # each id, and a digest of the task's content
    most_replies: int  # in an episode

    @property
    def make_bench(self) -> Callable[[], Bench] | None:
        """It is pickled, and may be called on another machine. None if no work is heavy."""

    def brought_up_to_date(self, stored: dict[str, Any]) -> dict[str, Any]:
        """A stored batch's settings, with ours in place of any that this release no longer has."""

    def outcome(self, folder: Path) -> Outcome:
        """Never raises: a damaged record is that of an unfinished episode."""

    def play(self, entry: Entry, agent: Agent, folder: Path, scratch: Path, pool: Pool) -> None:
        """Runs or resumes one episode, in a thread among many. Heavy work goes to the pool.

        `scratch` lies directly in the batch's folder.
        """

    def report(self, batch: Path) -> Path: ...
