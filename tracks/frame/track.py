"""Timber frames, as runs and batches take them."""

import hashlib
import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ...base import limits
from ...base.files import read_text
from ...base.places import given_path
from ...evaluation.batch.pool import Pool
from ...evaluation.replies import AttemptFolders
from ...evaluation.report.section import Section
from ...evaluation.track import Track
from ...sandbox.launch import host_program
from ...sandbox.sandbox import Sandbox
from ...taskpack.frame.catalog import Catalog
from ...taskpack.frame.task import VIEWS, Task
from ...validation.frame import DEFAULT_RULES
from ...validation.frame.official import OFFICIAL
from ...validation.frame.rule_sets import is_superseded, rule_set, rules_file
from ...validation.frame.rules import RuleSet
from .environment import KEPT, FrameEnvironment
from .judge import Judge
from .official import find_validator
from .protocols import environment_for
from .remote import ServerCatalog, ServerJudge, chosen_server
from .report import FrameSection
from .service import FrameService, PooledJudge, PooledWorker, PortableFile
from .settings import Config, Settings
from .summary import CALLS, ENVELOPE, Summary

LIMITS = (limits.MEMBERS, limits.SCRIPT_SIZE, limits.SCRIPT_OUTPUT, limits.SCRIPT_MEMORY)
ATTEMPT_FILES = ("code.py", "output.txt", "submission.json", "result.json", KEPT)


class FrameTrack(Track):
    name, record, replies = "frame", Summary, AttemptFolders
    files = (
        *("task.json", "results.json", "submission.json", "structure.blend", ENVELOPE, CALLS),
        *(f"{folder}/{view}.png" for folder in ("images", "attempts/*") for view in VIEWS),
        *(f"attempts/*/{name}" for name in ATTEMPT_FILES),
    )

    def __init__(
        self,
        episode: Settings,
        config: Config,
        server: str | None,
        rules: str | RuleSet,
        validator: Path | None,
        timeout: float | None,
        pack: Path | None,
        program: Path | None,
    ) -> None:
        """An argument comes before the same setting in the `config`."""
        # Neither default counts as a choice: the smoke test's is `dreamhouse`.
        is_chosen = rules not in (DEFAULT_RULES, "dreamhouse")
        self._server = remote = chosen_server(
            server, config.server_url, rules=is_chosen, validator=validator, pack=pack
        )
        self.catalog = ServerCatalog(remote) if remote else Catalog(pack)
        self.episode, self.most_replies, self.tasks = episode, episode.most_attempts, {}
        self.rules = remote.rules if remote else rule_set(rules)
        self.timeout = limits.script_time(config.blender_timeout if timeout is None else timeout)
        self.program = program or given_path(config.blender_path)
        self._validator = find_validator(validator) if self.rules.external and not remote else None
        if isinstance(rules, RuleSet) and rules.external:
            rules = OFFICIAL.name
        # A rule set made in Python cannot be sent to a pool, so it is applied in this process.
        file, spec = rules_file(rules, Path.cwd()) if isinstance(rules, str) else (None, None)
        self._spec: str | None = spec
        in_force = {limit.variable: f"{limit.value:.10g}" for limit in LIMITS}
        self.settings = {
            "protocol": episode.protocol,
            "max_retries": episode.most_attempts,
            **episode.recorded(),
            "collection_name": episode.collection,
            "rules": self.rules.name,
            "rules_version": self.rules.version,
            "rule_thresholds": digest_of(self.rules.settings),
            "timeout": self.timeout,
            "rules_file": file and hashlib.sha256(read_text(file).encode()).hexdigest(),
            "validator": self._validator
            and hashlib.sha256(self._validator.read_bytes()).hexdigest(),
            **in_force,
        }
        portable = PortableFile.of(file), PortableFile.of(self._validator)
        program = self.program or host_program()
        self.service = partial(FrameService, self._spec, *portable, self.timeout, program, in_force)

    def environment(
        self, agent: str, pool: Pool | None, sandbox: Sandbox | None = None
    ) -> FrameEnvironment:
        """With no pool, it has a worker of its own."""
        judge: Judge
        if self._server:
            judge = ServerJudge(self._server, self.episode.model_id or agent)
        elif pool and self._spec:
            judge = PooledJudge(self.rules, pool)
        else:
            judge = Judge(self.rules, self._validator, self.timeout, self.program)
        worker = PooledWorker(pool) if pool else None
        sandbox = sandbox or Sandbox(None, self.timeout, self.program, worker=worker)
        return environment_for(self.episode, self.catalog, sandbox, judge)

    def task(self, task_id: str) -> Task:
        return self.catalog.task(task_id)

    def upgraded(self, stored: Mapping[str, Any]) -> Mapping[str, Any]:
        if not is_superseded(stored.get("rules"), stored.get("rules_version")):
            return stored
        renewed = ("rules", "rules_version", "rule_thresholds")
        return {**stored, **{name: self.settings[name] for name in renewed}}

    @classmethod
    def section(cls) -> Section:
        return FrameSection()


def digest_of(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


TRACK = FrameTrack
