"""`batch.json`: what a batch is made of, so that a resume cannot mix two experiments."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from ...base.errors import HousewrightError
from ...base.formats import read_record
from ...base.wording import listed
from ..folders import ELSEWHERE, MANIFEST, EpisodeId
from ..search import UNNAMED_TRACK
from .budget import cost_of

FORMAT_VERSION = 1
DIGEST = r"[0-9a-f]{64}"
GOLDEN_RATIO = (1 + 5**0.5) / 2
Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    track: str = UNNAMED_TRACK
    agents: list[str]
    tasks: list[str]
    samples: int = Field(ge=1, le=100_000)
    prices: dict[str, Annotated[list[Price], Field(min_length=2, max_length=4)]] = {}
    settings: dict[str, Any] = {}
    agent_identities: dict[str, dict[str, Any]] = {}
    task_digests: dict[str, str] = {}

    @classmethod
    def find(cls, batch: Path) -> Self | None:
        if not (batch / MANIFEST).exists():
            return None
        return read_record(batch / MANIFEST, cls, FORMAT_VERSION, ELSEWHERE)

    def cost(self, agent: str, usage: Mapping[str, int]) -> float | None:
        return cost_of(usage, self.prices[agent]) if usage and agent in self.prices else None

    def episodes(self, spread: bool = False) -> Iterator[EpisodeId]:
        """Yields the episodes task by task, so that an early stop leaves all agents the same tasks.

        With `spread`, any first few tasks lie evenly over the whole list.
        """
        order = sorted(range(len(self.tasks)), key=lambda n: n * GOLDEN_RATIO % 1 if spread else n)
        for sample in range(1, self.samples + 1):
            for n in order:
                for agent in self.agents:
                    yield EpisodeId(agent, self.tasks[n], sample)

    def holds(self, episode: EpisodeId) -> bool:
        return (
            episode.agent in self.agent_identities
            and episode.task in self.task_digests
            and episode.sample <= self.samples
        )

    def continues(self, old: "Manifest", agent: str) -> bool:
        """Whether this agent is still named, and all that bears on its results is unchanged."""
        return agent in self.agents and not any(
            old.without(set(old.agents) - {agent})._changes(self)
        )

    def without(self, agents: set[str]) -> Self:
        def others(table: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in table.items() if name not in agents}

        return self.model_copy(
            update={
                "agents": [agent for agent in self.agents if agent not in agents],
                "prices": others(self.prices),
                "agent_identities": others(self.agent_identities),
            }
        )

    def joined(self, new: "Manifest", batch: Path) -> "Manifest":
        """Merges two manifests. Raises if the new episodes would not be comparable with the old."""
        if changes := list(self._changes(new)):
            raise HousewrightError(
                f"{batch} holds a batch with other settings: {'; '.join(changes)}. To resume it, "
                "change that back; else choose another --output-dir."
            )
        return Manifest(
            track=self.track,
            agents=list(dict.fromkeys(self.agents + new.agents)),
            tasks=list(dict.fromkeys(self.tasks + new.tasks)),
            samples=max(self.samples, new.samples),
            prices=self.prices | new.prices,
            settings=self.settings,
            agent_identities=self.agent_identities | new.agent_identities,
            task_digests=self.task_digests | new.task_digests,
        )

    def _changes(self, new: "Manifest") -> Iterator[str]:
        yield from _differences(self.settings, new.settings)
        for agent, identity in new.agent_identities.items():
            for change in _differences(self.agent_identities.get(agent, identity), identity):
                yield f"for the agent {agent}, {change}"
        if changed := [
            task
            for task, digest in new.task_digests.items()
            if self.task_digests.get(task, digest) != digest
        ]:
            yield f"the task's content has changed for {listed(changed, 3)}"


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for name in {**old, **new}:
        if old.get(name) == new.get(name):
            continue
        if any(re.fullmatch(DIGEST, str(each.get(name))) for each in (old, new)):
            yield f"the content of the {name.replace('_', ' ')} has changed"
        else:
            yield f"{name} was {old.get(name, 'not set')}, and is now {new.get(name, 'not set')}"
