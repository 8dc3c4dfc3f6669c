"""Timber frames, as a batch runs them."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from ....agents.agent import Agent
from ....base import limits
from ....base.files import read_text
from ....taskpack.frame.catalog import Catalog
from ....validation.frame.official import OFFICIAL
from ....validation.frame.rule_sets import rules_file
from ....validation.frame.rules import RuleSet
from ...batch.bench import Bench
from ...batch.pool import Pool
from ...batch.track import Entry, Outcome
from ...blender.program import host_program
from ...blender.workshop import Workshop
from ...report import write_report
from ..episode import Episode
from ..judge import Judge
from ..official import find_validator
from ..remote.judge import ServerJudge
from ..settings import Settings
from .bench import Carried, FrameBench
from .pooled import PooledCatalog, PooledJudge, PooledWorker
from .reopening import reopen, summary_in

LIMITS = (limits.MEMBERS, limits.SCRIPT_SIZE, limits.SCRIPT_OUTPUT, limits.SCRIPT_MEMORY)
NOT_THE_MODELS = ("agent_error", "harness_error")


class FrameTrack:
    name = "frame"

    def __init__(
        self,
        catalog: Catalog,
        tasks: Sequence[str],
        settings: Settings,
        rules: str | RuleSet,
        validator: Path | None,
        timeout: float | None,
        program: Path | None,
    ) -> None:
        """`rules` are those of the settings' judge, as the user gave them."""
        if isinstance(rules, RuleSet) and rules.external:
            rules = OFFICIAL.name
        # A rule set made in Python cannot travel, so it is applied in this process.
        own_file, spec = rules_file(rules, Path.cwd()) if isinstance(rules, str) else (None, None)
        from ..report.gallery import DrawingAhead  # Pillow and Jinja are slow to load

        self._catalog, self._settings, self._ahead = catalog, settings, DrawingAhead()
        self._timeout, self._judges_here = limits.script_time(timeout), spec is None
        is_official = settings.judge.rules.external and not isinstance(settings.judge, ServerJudge)
        validator = find_validator(validator) if is_official else None
        digests = {
            "rules_file": _digest(read_text(own_file).encode()) if own_file else None,
            "validator": _digest(validator.read_bytes()) if validator else None,
        }
        caps = {limit.variable: f"{limit.value:.10g}" for limit in LIMITS}
        self.tasks = {task: catalog.digest(task) for task in tasks}
        self.settings = _named(settings) | {"timeout": self._timeout} | digests | caps
        carried = Carried.of(own_file), Carried.of(validator)
        self.make_bench: Callable[[], Bench] = partial(
            FrameBench, spec, *carried, self._timeout, program or host_program(), caps
        )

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
            Episode(task, catalog, workshop, folder, settings).run(agent)
        self._ahead.draw(scratch.parent, folder)

    def report(self, batch: Path) -> Path:
        return write_report(batch)


def _named(settings: Settings) -> dict[str, Any]:
    rules = settings.judge.rules
    return {
        "protocol": settings.protocol,
        "max_retries": settings.new_protocol().most_attempts,
        **settings.recorded(),
        "collection_name": settings.collection,
        "rules": rules.name,
        "rules_version": rules.version,
        "rule_thresholds": _digest(json.dumps(rules.settings, sort_keys=True).encode()),
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
