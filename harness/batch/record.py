"""`batch.json`: what a batch is made of, so that a resume cannot mix two experiments."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from ...base.errors import HousewrightError
from ...base.files import write_json
from ...base.formats import read_record
from ...base.wording import listed
from .folder import RECORD
from .track import Entrant, Entry, Track

FORMAT_VERSION = 1
DIGEST = r"[0-9a-f]{64}"
GOLDEN_RATIO = (1 + 5**0.5) / 2


class Record(BaseModel):
    format_version: int = FORMAT_VERSION
    track: str
    agents: list[str]
    tasks: list[str]
    samples: int
    prices: dict[str, list[float]]
    settings: dict[str, Any]
    agent_identities: dict[str, dict[str, Any]]
    task_digests: dict[str, str]

    @classmethod
    def of(
        cls, track: Track, entrants: Sequence[Entrant], samples: int, prices: dict[str, list[float]]
    ) -> Self:
        return cls(
            track=track.name,
            agents=[entrant.name for entrant in entrants],
            tasks=list(track.tasks),
            samples=samples,
            prices=prices,
            settings=_as_stored(track.settings),
            agent_identities={each.name: _as_stored(each.identity) for each in entrants},
            task_digests=dict(track.tasks),
        )

    @classmethod
    def read(cls, batch: Path) -> Self | None:
        if not (batch / RECORD).exists():
            return None
        return read_record(batch / RECORD, cls, FORMAT_VERSION, "choose another --output-dir")

    def write(self, batch: Path) -> None:
        write_json(batch / RECORD, self.model_dump())

    def entries(self) -> Iterator[Entry]:
        """A batch that stops early has then given every agent the same tasks."""
        for sample in range(1, self.samples + 1):
            for task in self.tasks:
                for agent in self.agents:
                    yield Entry(agent, task, sample)

    def spread(self) -> Self:
        """With its tasks in an order of which any first few lie evenly over the whole list."""
        order = sorted(range(len(self.tasks)), key=lambda n: n * GOLDEN_RATIO % 1)
        return self.model_copy(update={"tasks": [self.tasks[n] for n in order]})

    def holds(self, entry: Entry) -> bool:
        return (
            entry.agent in self.agent_identities
            and entry.task in self.task_digests
            and entry.sample <= self.samples
        )

    def continues(self, old: "Record", agent: str) -> bool:
        """Whether this agent is still named, and all that bears on its results is unchanged."""
        return agent in self.agents and not any(
            old.without(set(old.agents) - {agent})._changes(self)
        )

    def without(self, agents: set[str]) -> Self:
        kept = [agent for agent in self.agents if agent not in agents]
        return self.model_copy(
            update={
                "agents": kept,
                "prices": _only(kept, self.prices),
                "agent_identities": _only(kept, self.agent_identities),
            }
        )

    def joined(self, new: "Record", batch: Path) -> "Record":
        """Both records' episodes. Refuses if the new ones would not be comparable with the old."""
        if self.track != new.track:
            raise HousewrightError(
                f"{batch} holds a batch of the {self.track} track. Choose another --output-dir."
            )
        if changes := list(self._changes(new)):
            raise HousewrightError(
                f"{batch} holds a batch with other settings: {'; '.join(changes)}. To resume it, "
                "change that back; else choose another --output-dir."
            )
        return Record(
            track=self.track,
            agents=list(dict.fromkeys(self.agents + new.agents)),
            tasks=list(dict.fromkeys(self.tasks + new.tasks)),
            samples=max(self.samples, new.samples),
            prices=self.prices | new.prices,
            settings=self.settings,
            agent_identities=self.agent_identities | new.agent_identities,
            task_digests=self.task_digests | new.task_digests,
        )

    def _changes(self, new: "Record") -> Iterator[str]:
        if self.track != new.track:
            yield f"the track was {self.track}, and is now {new.track}"
            return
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


def _only(names: list[str], table: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name in names}


def _as_stored(data: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(dict(data)))
