"""A verdict as one number to optimise. docs/training.md has the formula and its reasons."""

import math
from collections import defaultdict

import numpy as np

from .frame import Frame
from .verdict import CAPACITY, Finding, Likeness, Verdict

NEAR_MISS = 0.9  # the most for a house that fails, and the least for one that passes
# By likeness, under the threshold. One missing window already takes that to 0.5.
UNLIKE = {0.0: 0.0, 0.5: 0.45, 0.75: 0.5}
STEEPNESS = 4  # a quarter of the timber at fault halves the reward
LEAST_FAULT = 0.25  # so that curing a member always counts for more than nearly curing it
WORST = 0.5  # of the reward, that the worst overload or any collapse takes by itself
COLLAPSES = ("load_path", "point_load", "dual_end_connection", "roof_thrust", "phase_check")
FREE_TIMBER = 2.0  # times the reference's volume


def reward(verdict: Verdict, frame: Frame, own_length: float | None = None) -> float:
    """`own_length` is that of all the timber in the task's own frame, if it is known."""
    likeness = verdict.likeness
    thrift = min(FREE_TIMBER / likeness.timber, 1) if likeness and likeness.timber else 1
    if verdict.all_passed and verdict.joint_pass is not False:
        return _rounded_down(NEAR_MISS + (1 - NEAR_MISS) * thrift)
    return _rounded_down(_resemblance(likeness) * _soundness(verdict, frame, own_length) * thrift)


def _resemblance(likeness: Likeness | None) -> float:
    if likeness is None or likeness.alike:
        return NEAR_MISS
    return float(np.interp(likeness.score, list(UNLIKE), list(UNLIKE.values())))


def _soundness(verdict: Verdict, frame: Frame, own_length: float | None) -> float:
    """By length and not by volume, or thinner members would be less at fault."""
    lengths = dict(zip(frame.names, (2 * frame.boxes.half.max(axis=1)).tolist(), strict=True))
    faults: defaultdict[str, float] = defaultdict(float)
    for found in verdict.findings:
        for name in (*found.members, *found.consequences):
            faults[name] = max(faults[name], _fault(found))
    at_fault = sum(fault * lengths.get(name, 0) for name, fault in faults.items())
    # Timber beyond the reference's must not make the faulty share look small.
    shares = [at_fault / max(min(sum(lengths.values()), own_length or math.inf), 1e-9)]
    # What blames no member is a fault of the whole house, as is a failure with no finding.
    shares += [_fault(found) for found in verdict.findings if not found.members]
    shares += [1 for test in verdict.failed_tests if not verdict.findings_of(test)]
    worst = (_shortfall(f) for f in verdict.findings if f.unit == CAPACITY or f.test in COLLAPSES)
    strength = 1 - WORST * max(worst, default=0)
    return strength / math.prod(1 + STEEPNESS * share for share in shares)


def _fault(found: Finding) -> float:
    return LEAST_FAULT + (1 - LEAST_FAULT) * _shortfall(found)


def _shortfall(found: Finding) -> float:
    """From 0 at the limit, be that a most or a least, to 1 far beyond it."""
    if found.test in COLLAPSES and found.unit != CAPACITY:  # however narrow the gap, it falls
        return 1
    low, high = sorted((abs(found.measured), abs(found.limit)))
    return 1 - low / high if 0 < high < math.inf else 1


def _rounded_down(value: float) -> float:
    return math.floor(value * 1e6 + 1e-6) / 1e6
