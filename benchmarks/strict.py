"""Runs `strict` on the builder's houses: `python benchmarks/strict.py [COUNT]`."""

import sys
from random import Random

from housewright.builder.framing import frame_house
from housewright.builder.styles import STYLES
from housewright.builder.timbers import as_frame
from housewright.builder.variation import random_house
from housewright.taskpack.frame.designed import task_for
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT

if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 260
    passed, lost = 0, 0.0
    for seed in range(count):
        style, complexity = STYLES[seed % len(STYLES)], seed // len(STYLES) % 5 + 1
        house = random_house(style, complexity, Random(seed))
        frame, task = as_frame(frame_house(house)), task_for("random", style, house, complexity)
        verdict = judge(frame, STRICT, task.id, task.constraints)
        passed += verdict.all_passed
        lost = max(lost, abs(verdict.loads.reactions / verdict.loads.applied - 1))
        for finding in verdict.findings:
            print(f"Seed {seed}, {style.name}, {finding.test}: {finding.message}")
    print(f"{passed} of {count} pass. Reactions differ from the load by at most {lost:.4%}.")
