"""Judges the 65 starter houses and fresh ones: `python benchmarks/builder.py [COUNT] [RULES]`.

With `--pack`, it times a pack of 1,200 tasks instead.
"""

import argparse
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from housewright.builder.framing import frame_house
from housewright.builder.timbers import as_frame
from housewright.taskpack.frame.generated import HOUSES, Starter, build_pack, fresh_task
from housewright.validation.frame.judging import judge
from housewright.validation.frame.rule_sets import rule_set

SEED = 2026


def fault(rules, case):
    task, house = case
    verdict = judge(as_frame(frame_house(house)), rule_set(rules), task.id, task.constraints)
    said = [*(found.message for found in verdict.findings), *verdict.warnings]
    return f"{task.id}: {said[0]}" if said else None


def judge_all(count, rules):
    starter = [(Starter().task(task_id), house) for task_id, house in HOUSES.items()]
    fresh = [fresh_task(SEED, number + 1) for number in range(count)]
    with ProcessPoolExecutor() as pool:
        for label, cases in (("starter", starter), ("fresh", fresh)):
            faults = list(filter(None, pool.map(partial(fault, rules), cases, chunksize=5)))
            print(*faults, f"{len(cases) - len(faults)} of {len(cases)} {label} pass", sep="\n")


def time_a_pack():
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        build_pack(pack := Path(folder) / "a.dhpack", 1200, SEED, lambda: None)
        print(
            f"1,200 tasks: {time.perf_counter() - start:.0f} s, {pack.stat().st_size / 1e6:.0f} MB"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=1000)
    parser.add_argument("rules", nargs="?", default="strict")
    parser.add_argument("--pack", action="store_true")
    options = parser.parse_args()
    time_a_pack() if options.pack else judge_all(options.count, options.rules)
