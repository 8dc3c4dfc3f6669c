"""The layout track: its cases as a batch's tasks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from ...agents.loading import NamedAgent
from ...evaluation.batch.backlog import has_replies
from ...evaluation.batch.manifest import Manifest
from ...evaluation.batch.pool import Pool
from ...evaluation.report.section import Section
from ...evaluation.track import Track
from ...taskpack.layout.catalog import LayoutCase, load_cases
from . import prompt
from .environment import CASE, PLAN, LayoutEnvironment, LayoutRecord
from .report import LayoutSection
from .results import with_attempts


class LayoutTrack(Track):
    name, record = "layout", LayoutRecord
    files, editable = (CASE, PLAN), (PLAN,)

    def __init__(self, cases: Sequence[LayoutCase], attempts: int) -> None:
        self._cases, self.most_replies = {case.id: case for case in cases}, attempts
        self.tasks = {case.id: case.digest for case in cases}
        self.settings = {"prompt_version": prompt.VERSION}

    def environment(self, agent: str, pool: Pool | None) -> LayoutEnvironment:
        return LayoutEnvironment(self.most_replies)

    def task(self, task_id: str) -> LayoutCase:
        return self._cases[task_id]

    @classmethod
    def section(cls) -> Section:
        return LayoutSection()

    def continue_in(self, batch: Path) -> None:
        """A folder from an earlier prompt stays in use. Each record says which it answers."""
        old = Manifest.find(batch)
        if old and old.settings.get("prompt_version") in range(prompt.VERSION):
            ours = {case.digest for case in load_cases()}
            self.settings = old.settings
            self.tasks = {
                id: old.task_digests.get(id, digest) if digest in ours else digest
                for id, digest in self.tasks.items()
            }

    def with_distinct_name(self, agent: NamedAgent, batch: Path) -> NamedAgent:
        """Gives the agent a new name if the reused folder has its replies under other settings."""
        identity = {**agent.identity, "max_retries": self.most_replies}
        name = with_attempts(agent.name, self.most_replies)
        known = manifest.agent_identities if (manifest := Manifest.find(batch)) else {}

        def is_free(name: str) -> bool:
            return known.get(name, identity) == identity or not has_replies(self, batch, name)

        names = (name if n == 1 else f"{name} #{n}" for n in count(1))
        return replace(agent, name=next(filter(is_free, names)), identity=identity)


TRACK = LayoutTrack
