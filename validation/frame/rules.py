"""What a rule set is."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from .checks.collapse import dual_end_details
from .checks.connection import stability_details
from .settings import Values, values_of
from .structure import Structure
from .thresholds import Limits
from .verdict import DualEndDetails, Finding, LoadReport, StabilityDetails, Verdict

# The second argument is the rule set's own kind of `Limits`.
Check = Callable[[Structure, Any], Iterator[Finding]]


@dataclass(frozen=True)
class RuleSet:
    name: str
    version: int  # raise it with any change that can alter a verdict
    checks: tuple[Check, ...]  # each test is named after its function
    limits: Limits = field(default_factory=Limits)
    # What each test asks, for the prompt; `{0.contact}` names a limit.
    asks: Mapping[str, str] = field(default_factory=dict)
    # These tests compare the house with its task, and are left out when that is not known.
    need_task: tuple[str, ...] = ()
    reads_names: bool = False  # a member's role is the keyword in its name
    recovers_slopes: bool = True  # of the fat boxes in DreamHouse's exports
    loads: Callable[[Structure, Any], LoadReport] | None = None
    stability: Callable[[Structure, Any], StabilityDetails] = stability_details
    dual_ends: Callable[[Structure, list[Finding]], DualEndDetails] = dual_end_details
    warnings: tuple[Callable[[Structure], Iterator[str]], ...] = ()
    reads: tuple[str, ...] | None = None  # the settings that it uses; None for all
    external: bool = False  # judged by the user's validator, and never by `checks`
    needs_likeness: bool = False  # an episode goes on until its house is also alike

    @property
    def settings(self) -> Values:
        return {
            name: value
            for name, value in values_of(self.limits).items()
            if self.reads is None or name in self.reads
        }

    def tests(self, constraints: Mapping[str, Any] | None) -> dict[str, Check]:
        return {
            check.__name__: check
            for check in self.checks
            if constraints or check.__name__ not in self.need_task
        }

    def passes(self, verdict: Verdict) -> bool:
        """Whether an episode ends with this house. Without a likeness, a sound one will do."""
        return verdict.all_passed and not (self.needs_likeness and verdict.joint_pass is False)

    def asked(self, test: str) -> str:
        return self.asks.get(test, "").format(self.limits)
