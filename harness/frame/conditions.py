"""All that decides an episode's results, so that a resume cannot mix two kinds of them."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ...base import limits
from ...base.files import read_text
from ...validation.frame.official import OFFICIAL
from ...validation.frame.rule_sets import rules_file
from ...validation.frame.rules import RuleSet
from .official import find_validator
from .remote.judge import ServerJudge
from .settings import Settings

LIMITS = (limits.MEMBERS, limits.SCRIPT_SIZE, limits.SCRIPT_OUTPUT, limits.SCRIPT_MEMORY)


class Conditions:
    """Those that hold for every agent and task."""

    def __init__(
        self,
        settings: Settings,
        rules: str | RuleSet,
        validator: Path | None,
        timeout: float | None,
    ) -> None:
        """`rules` are those of the settings' judge, as the user gave them."""
        if isinstance(rules, RuleSet) and rules.external:
            rules = OFFICIAL.name
        file, spec = rules_file(rules, Path.cwd()) if isinstance(rules, str) else (None, None)
        self.rules_file, self.rules_spec = file, spec
        is_official = settings.judge.rules.external and not isinstance(settings.judge, ServerJudge)
        self.validator = find_validator(validator) if is_official else None
        self.timeout = limits.script_time(timeout)
        self.limits = {limit.variable: f"{limit.value:.10g}" for limit in LIMITS}
        self.named = _named(settings) | {
            "timeout": self.timeout,
            "rules_file": self.rules_file and _digest(read_text(self.rules_file).encode()),
            "validator": self.validator and _digest(self.validator.read_bytes()),
            **self.limits,
        }

    def digest(self, *more: object) -> str:
        return _digest(json.dumps([self.named, *more], sort_keys=True).encode())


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
