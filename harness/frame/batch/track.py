"""Timber frames, as a batch runs them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from ....agents.agent import Agent
from ....taskpack.frame.catalog import Catalog
from ....validation.frame.rule_sets import is_superseded
from ...batch.bench import Bench
from ...batch.pool import Pool
from ...batch.track import Entry, Outcome
from ...blender.program import host_program
from ...blender.workshop import Workshop
from ...report import write_report
from ..conditions import Conditions
from ..episode import Episode
from ..judge import Judge
from ..remote.judge import ServerJudge
from ..settings import Settings
from .bench import Carried, FrameBench
from .pooled import PooledCatalog, PooledJudge, PooledWorker
from .reopening import reopen, summary_in

RULES = ("rules", "rules_version", "rule_thresholds")
NOT_THE_MODELS = ("agent_error", "harness_error")


class FrameTrack:
    name = "frame"

    def __init__(
        self,
        catalog: Catalog,
        tasks: Sequence[str],
        settings: Settings,
        conditions: Conditions,
        program: Path | None,
    ) -> None:
        from ..report.gallery import DrawingAhead  # Pillow and Jinja are slow to load

        self._catalog, self._settings, self._timeout = catalog, settings, conditions.timeout
        self._ahead = DrawingAhead()
        # A rule set made in Python cannot travel, so it is applied in this process.
        self._judges_here = conditions.rules_spec is None
        self.tasks = {task: catalog.digest(task) for task in tasks}
        self.settings, self.most_replies = conditions.named, settings.new_protocol().most_attempts
        self.make_bench: Callable[[], Bench] = partial(
            FrameBench,
            conditions.rules_spec,
            Carried.of(conditions.rules_file),
            Carried.of(conditions.validator),
            conditions.timeout,
            program or host_program(),
            conditions.limits,
        )

    def brought_up_to_date(self, stored: dict[str, Any]) -> dict[str, Any]:
        if not is_superseded(stored.get("rules"), stored.get("rules_version")):
            return stored
        return stored | {name: self.settings[name] for name in RULES}

    def outcome(self, folder: Path) -> Outcome:
        replied = any(folder.glob("attempts/*/reply.json"))
        if not (summary := summary_in(folder)):
            return Outcome(replied=replied)
        so_far = Outcome(replied=replied, usage=summary.usage)
        if summary.status in NOT_THE_MODELS:
            said = summary.history[-1].error if summary.history else None
            return replace(so_far, fault=said or summary.status)
        return replace(so_far, passed=summary.all_passed) if summary.finished else so_far

    def play(self, entry: Entry, agent: Agent, folder: Path, scratch: Path, pool: Pool) -> None:
        reopen(folder)
        settings = replace(self._settings, agent=entry.agent)
        if isinstance(settings.judge, ServerJudge):
            settings = settings.judge.in_session(settings, entry.task)
        elif not self._judges_here:
            settings = replace(settings, judge=cast(Judge, PooledJudge(settings.judge, pool)))
        if entry.agent.lower() == "baseline":  # it waits for no model: it computes
            agent = partial(pool.call, "baseline")
        task = self._catalog.task(entry.task)
        catalog = cast(Catalog, PooledCatalog(self._catalog, pool))
        with Workshop(
            settings.collection or task.id, self._timeout, worker=PooledWorker(pool), inside=scratch
        ) as workshop:
            Episode(task, catalog.views(task), workshop, folder, settings).run(agent)
        self._ahead.draw(scratch.parent, folder)

    def report(self, batch: Path) -> Path:
        return write_report(batch)
