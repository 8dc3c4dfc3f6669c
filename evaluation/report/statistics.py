"""Estimates with 95% intervals. docs/reports.md has the methods.

Samples of one task are not independent, so the task is the unit: each figure is a mean over tasks
of the task's own mean.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, fmean, pvariance, variance

import numpy as np

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
# The sign-flip test counts in these parts of one, which is exact for 1 to 6, 8 and 10 samples.
PARTS = 120

ByTask = Mapping[str, Sequence[float]]  # the values of each task's episodes


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None
    high: float | None
    tasks: int
    episodes: int


@dataclass(frozen=True)
class Difference:
    """The first less the second, on the tasks that both have."""

    value: float
    low: float
    high: float
    p: float
    tasks: int
    first_better: int
    second_better: int


def rate(passes: ByTask) -> Estimate | None:
    return pass_at(1, passes)


def pass_at(k: int, passes: ByTask) -> Estimate | None:
    """The chance that one of k samples passes, over the tasks that have k or more."""
    counts = [(len(each), int(sum(each))) for each in passes.values() if len(each) >= k]
    if not counts:
        return None
    chances = [1 - math.comb(n - passed, k) / math.comb(n, k) for n, passed in counts]
    share = fmean(chances)
    size = _effective_size(chances, [n / k for n, _ in counts])
    return Estimate(share, *wilson(share, size), len(counts), sum(n for n, _ in counts))


def mean_score(scores: ByTask, most: float = 1.0) -> Estimate | None:
    """Of scores from 0 to `most`, with Student's interval, for which one task is too few."""
    if not (means := [fmean(each) for each in scores.values()]):
        return None
    value, tasks, episodes = fmean(means), len(means), sum(map(len, scores.values()))
    if tasks == 1:
        return Estimate(value, None, None, tasks, episodes)
    reach = student(tasks - 1) * math.sqrt(variance(means) / tasks)
    return Estimate(value, max(value - reach, 0.0), min(value + reach, most), tasks, episodes)


def paired(first: ByTask, second: ByTask) -> Difference | None:
    """Bonett and Price's interval: Wald's, with one more task won by each side."""
    gaps = [fmean(first[task]) - fmean(second[task]) for task in first if task in second]
    if not gaps:
        return None
    padded = [*gaps, 1.0, -1.0]
    middle, reach = fmean(padded), Z * math.sqrt(pvariance(padded) / len(padded))
    return Difference(
        fmean(gaps),
        max(middle - reach, -1.0),
        min(middle + reach, 1.0),
        sign_flip_test(gaps),
        len(gaps),
        sum(gap > 0 for gap in gaps),
        sum(gap < 0 for gap in gaps),
    )


def wilson(share: float, size: float) -> tuple[float, float]:
    weight = Z**2 / size
    middle = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return (middle - reach if share > 0 else 0.0), (middle + reach if share < 1 else 1.0)


def sign_flip_test(gaps: Collection[float]) -> float:
    """The exact two-sided p of so large a sum, were each gap as likely to have the other sign."""
    steps = [step for gap in gaps if (step := round(gap * PARTS))]
    unit = math.gcd(*steps) or 1
    ahead, behind = (sum(max(sign * step, 0) for step in steps) // unit for sign in (1, -1))
    # The chance of each total for the side that is behind, up to the one that it has.
    chances = np.zeros(min(ahead, behind) + 1)
    chances[0] = 1
    for step in steps:
        size = abs(step) // unit
        chances[size:] += chances[:-size]
        chances /= 2
    return min(2 * float(chances.sum()), 1.0)


@cache
def student(freedom: int) -> float:
    """The t that holds `CONFIDENCE` between its two signs."""
    # With t = √freedom · tan(angle), the density is a power of the angle's cosine.
    angles = np.linspace(0, min(math.pi / 2, 12 / math.sqrt(freedom)), 20_001)
    density = np.cos(angles) ** (freedom - 1)
    area = np.append(0, np.cumsum(density[1:] + density[:-1]))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * area[-1], area, angles))


def _effective_size(means: Sequence[float], sizes: Sequence[float]) -> float:
    """How many independent episodes would be as precise (Korn and Graubard).

    It lies between the number of tasks and what independent samples of them would give.
    """
    tasks, share = len(means), fmean(means)
    if tasks == 1 or share in (0, 1):
        return tasks
    most = tasks**2 / sum(1 / size for size in sizes)
    spread = variance(means) / tasks
    size = min(share * (1 - share) / spread, most) if spread else most
    return max(size * (Z / student(tasks - 1)) ** 2, tasks)
