"""The figures in docs/tasks.md and docs/likeness.md: can a task be passed without looking?

python benchmarks/looking.py            the fixed test set, in about five minutes
python benchmarks/looking.py COUNT      only whether so many fresh references pass
"""

import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
from housewright.agents.agent import AgentError
from housewright.builder.cladding import clad
from housewright.builder.framing import frame_house
from housewright.builder.grammar import grow
from housewright.builder.house import SPACINGS, ImpossibleHouse
from housewright.builder.styles import style_in
from housewright.builder.timbers import as_frame
from housewright.taskpack.frame.generated import fixed_test_set, generate_task
from housewright.taskpack.frame.task import Reference
from housewright.tracks.frame.agents import simplest_house
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.judging import analyse
from housewright.validation.frame.likeness.comparison import Target
from housewright.validation.frame.likeness.exterior import as_drawn, measured
from housewright.validation.frame.likeness.hints import likeness
from housewright.validation.frame.strict import STRICT
from variants import stretched

SEED = 2026
DRAWS, KEPT = {1: 400, 2: 150}, 12  # houses that a guess is chosen from; 40 at other difficulties


def verdict(task, house):
    reference = Reference({}, clad(task.house).envelope)
    return Judge().verdict(as_frame(frame_house(house)), task, reference=reference)


def fault(number):
    found = verdict(task := generate_task(number, seed=SEED), task.house)
    said = [each.message for each in found.findings] + [found.likeness.hint]
    return f"{task.id}: {said[0]}" if said[0] else None, found.likeness.score


def likeliest(task):
    """Of the generator's houses of this style and difficulty that fit the prompt best, the one
    that is most like the others."""
    random, level = Random(task.id), task.constraints["difficulty"]
    drawn = [grow(style_in(task.style), level, random) for _ in range(DRAWS.get(level, 40))]

    def misfit(house):
        storeys = max(block.storeys for block in house.blocks) - task.constraints["stories"]
        return 10 * abs(storeys) + np.abs(np.subtract(house.footprint, task.footprint)).sum()

    least = min(map(misfit, drawn))
    near = [house for house in drawn if misfit(house) < least + 0.1][:KEPT]
    envelopes = [clad(house).envelope for house in near]
    targets = list(map(Target, envelopes))
    fits = [sum(t.differences(as_drawn(each)).score for t in targets) for each in envelopes]
    return near[int(np.argmax(fits))]


def changed(house, **changes):
    """In every block that can take them. None if no block changes."""
    result = house
    for n, block in enumerate(house.blocks):
        with suppress(ImpossibleHouse):
            new = replace(block, **{name: change(block) for name, change in changes.items()})
            blocks = (*result.blocks[:n], new, *result.blocks[n + 1 :])
            frame_house(tried := replace(result, blocks=blocks))
            result = tried
    return None if result == house else result


def without_one(house, part):
    host = next((block for block in house.blocks if getattr(block, part)), None)
    return changed(house, **{part: lambda block: getattr(block, part)[block is host :]})


def outcomes(task_id):
    task = fixed_test_set().task(task_id)
    house, target, found = task.house, Target(clad(task.house).envelope), {}

    def is_alike(frame):
        return likeness(target, measured(analyse(frame, STRICT, task.constraints))).alike

    found["reference passes"] = verdict(task, house).joint_pass
    found["baseline passes"] = False
    with suppress(AgentError):
        simplest = simplest_house(task.description, task.constraints)[1]
        found["baseline passes"] = verdict(task, simplest).joint_pass
    found["likeliest house is alike"] = is_alike(as_frame(frame_house(likeliest(task))))
    spacing = next(each for each in SPACINGS if each != house.spacing)
    for label, other in {
        "other spacing is alike": replace(house, spacing=spacing),
        "trusses and rafters swapped is alike": changed(house, trusses=lambda b: not b.trusses),
        "no openings is alike": changed(house, openings=lambda block: ()),
        "a dormer less is alike": without_one(house, "dormers"),
        "a porch or deck less is alike": without_one(house, "porches"),
    }.items():
        with suppress(ImpossibleHouse):
            if other:
                found[label] = is_alike(as_frame(frame_house(other)))
    factors = 1 + 0.03 * np.array(Random(task_id).choices((-1, 1), k=3))
    found["each side 3% off is alike"] = is_alike(stretched(as_frame(frame_house(house)), factors))
    return found


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        if sys.argv[1:]:
            numbers = range(1, int(sys.argv[1]) + 1)
            faults, scores = zip(*pool.map(fault, numbers, chunksize=5), strict=True)
            print(*filter(None, faults), f"{faults.count(None)} of {len(faults)} pass", sep="\n")
            print(f"{scores.count(1)} score 1.0, and the least is {min(scores)}")
            sys.exit()
        ids, results = list(fixed_test_set().styles()), defaultdict(dict)
        for task_id, found in zip(ids, pool.map(outcomes, ids), strict=True):
            for label, outcome in found.items():
                results[label][task_id] = outcome
    for label, own in results.items():
        rare = sum(own.values()) < len(own) / 2
        exceptions = [task for task, outcome in own.items() if outcome == rare]
        print(f"{label}: {sum(own.values())} of {len(own)}", *exceptions[:20])
