"""The five-part reward of one answer, and the figures of many."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from .commands import REFUSAL, Command
from .home import CATEGORIES, Sample

WEIGHTS = {
    "exact_match_reward": 1.0,
    "f1_reward": 0.7,
    "valid_room_rate_reward": 0.2,
    "valid_device_rate_reward": 0.2,
    "valid_pair_rate_reward": 0.2,
}
FIGURES = ("samples", "reward", *WEIGHTS, "micro_f1")
DIGITS = 10  # so that a sum of thousands reads 2.3, and not 2.2999999999994


class Score(NamedTuple):
    parts: dict[str, float]  # by the names in `WEIGHTS`
    matched: int
    given: int
    wanted: int

    @property
    def reward(self) -> float:
        return round(math.fsum(self.parts[key] * WEIGHTS[key] for key in WEIGHTS), DIGITS)

    @property
    def is_exact(self) -> bool:
        return self.matched == self.given == self.wanted


def score(commands: Sequence[Command], sample: Sample) -> Score:
    given, wanted, home = len(commands), len(sample.gold), sample.home
    matched = (Counter(commands) & Counter(sample.gold)).total()
    # A refusal names no room or device, so it has no part in the rates.
    acts = [command for command in commands if command != REFUSAL]
    valid = (
        sum(act.room in home.rooms for act in acts),
        sum(act.device in home.device_names for act in acts),
        sum(home.device(act.room, act.device) is not None for act in acts),
    )
    rates = [count / len(acts) if acts else float(given > 0) for count in valid]
    values = float(matched == given == wanted), _f1(matched, given + wanted), *rates
    return Score(dict(zip(WEIGHTS, values, strict=True)), matched, given, wanted)


class Totals:
    """Adds scores up, overall and by category, and keeps none of them."""

    def __init__(self) -> None:
        self._sums: dict[str, dict[str, float]] = {}

    def add(self, category: str, score: Score) -> None:
        sums = self._sums.setdefault(category, defaultdict(int))
        sums["samples"] += 1
        sums["matched"] += score.matched
        sums["commands"] += score.given + score.wanted
        for key, value in score.parts.items():
            sums[key] += value

    def figures(self) -> dict[str, Any]:
        """Returns the means, and `micro_f1` over all commands. Empty categories are left out."""
        found = {name: _figures([self._sums[name]]) for name in CATEGORIES if name in self._sums}
        return _figures(list(self._sums.values())) | {"categories": found}


def _figures(groups: list[dict[str, float]]) -> dict[str, Any]:
    def total(key: str) -> float:
        return sum(group[key] for group in groups)

    if not (samples := total("samples")):
        return dict.fromkeys(FIGURES) | {"samples": 0}
    means = {key: total(key) / samples for key in WEIGHTS}
    reward = math.fsum(means[key] * WEIGHTS[key] for key in WEIGHTS)
    figures = {"reward": reward, **means, "micro_f1": _f1(total("matched"), total("commands"))}
    return {"samples": samples} | {key: round(value, DIGITS) for key, value in figures.items()}


def _f1(matched: float, commands: float) -> float:
    """`commands` counts those given and those wanted."""
    return 2 * matched / commands if commands else 0.0
