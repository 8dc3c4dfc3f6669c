"""Measures the default rules on broken and sound houses: `python -m benchmarks.proof`.

Run it from the repository's root. It takes a few minutes on one core. Each way of breaking a house
is tried on the first `--houses` that suit it, in a seeded order. Every miss is printed. The exit
status is 1 if a sound house fails, or under 99% of the other cases are judged rightly.
"""

import argparse
import re
import statistics
import sys
import time
from pathlib import Path

from housewright.harness.blender.workshop import Workshop
from housewright.taskpack.frame.starter import HOUSES, starter_frame

from .cases import GRADES, GROSS, INSIDE, PAST, WAYS
from .timbers import House
from .trials import broken, sound
from .variations import VARIATIONS

SCRIPTS = Path(__file__).resolve().parents[2] / "tests" / "houses"


def sound_houses():
    """The houses written as scripts, and the starter houses."""
    with Workshop(None) as workshop:
        paths = sorted(SCRIPTS.glob("*.py"))
        written = {path.stem: workshop.build(path.read_text("utf-8")).frame for path in paths}
    starters = {name: starter_frame(name) for name in HOUSES}
    return [{name: House.of_frame(f) for name, f in each.items()} for each in (written, starters)]


def share(outcomes):
    outcomes = list(outcomes)
    return f"{sum(outcomes)}/{len(outcomes)}" if outcomes else "-"


def by_grade(trials, *grades):
    return [trial for trial in trials if trial.grade in grades]


def summarise(trials):
    for grade, name in enumerate(GRADES):
        print(f"{name}, judged rightly: {share(t.right for t in by_grade(trials, grade))}")
    print(f"just inside, all ten tests pass: {share(t.passed for t in by_grade(trials, INSIDE))}")
    print(f"sound houses that pass: {share(t.right for t in by_grade(trials, None))}")
    if innocent := sorted(t.innocent for t in by_grade(trials, GROSS, PAST)):
        print(
            f"broken houses with no innocent member blamed: {share(not n for n in innocent)}; "
            f"mean {statistics.mean(innocent):.1f}, 95th percentile "
            f"{innocent[int(0.95 * len(innocent))]}, most {innocent[-1]}"
        )
    seconds, members = sum(t.seconds for t in trials), sum(t.members for t in trials)
    print(f"judging: {1e6 * seconds / max(members, 1):.0f} ms of CPU per 1,000 members")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--houses", type=int, default=6, help="of the written and of the starters")
    parser.add_argument("--only", default="", help="a pattern for the names of ways")
    options = parser.parse_args()
    pools, trials = sound_houses(), []
    print(f"{'':42}", *(f"{name:>11}" for name in GRADES), "   innocent")
    for name in filter(re.compile(options.only).search, [*WAYS, *VARIATIONS]):
        run, count = broken if name in WAYS else sound, options.houses
        count = sys.maxsize if name == "as built" else count
        new = [trial for pool in pools for trial in run(pool, name, options.seed, count)]
        grades = (GROSS, PAST, INSIDE) if name in WAYS else (None,)
        columns = [share(t.right for t in by_grade(new, grade)) for grade in grades]
        if name in WAYS:
            columns.append(sum(t.innocent for t in by_grade(new, GROSS, PAST)))
        print(f"{name:42}", *(f"{column:>11}" for column in columns), flush=True)
        trials += new
    misses = [trial for trial in trials if not trial.right]
    for miss in misses:
        grade = "sound" if miss.grade is None else GRADES[miss.grade]
        print(f"MISS {miss.way}, {grade}, {miss.house}: {miss.said[:400]}")
    summarise(trials)
    print(f"in all: {time.process_time():.0f} s of CPU")
    return any(miss.grade is None for miss in misses) or len(misses) > 0.01 * len(
        by_grade(trials, GROSS, PAST, INSIDE)
    )


sys.exit(main())
