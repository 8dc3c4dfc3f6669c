"""How far a batch has got."""

from dataclasses import dataclass, replace
from typing import Self

from .track import Outcome


@dataclass(frozen=True)
class Tally:
    """Of the episodes that this command names; tokens and cost are those of the whole folder."""

    episodes: int = 0
    passed: int = 0
    failed: int = 0
    outages: int = 0  # and other errors that are not the model's: neither passed nor failed
    tokens: int = 0
    cost: float | None = None  # None without prices
    arriving: int = 0  # characters so far, of the replies on their way

    @property
    def ended(self) -> int:
        return self.passed + self.failed + self.outages

    @property
    def unfinished(self) -> int:
        return self.episodes - self.ended

    def counting(self, outcome: Outcome, times: int = 1) -> Self:
        return replace(
            self,
            passed=self.passed + times * (outcome.passed is True),
            failed=self.failed + times * (outcome.passed is False),
            outages=self.outages + times * (outcome.passed is None and bool(outcome.fault)),
        )
