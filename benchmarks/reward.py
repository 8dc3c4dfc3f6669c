"""The figures in docs/training.md: `python benchmarks/reward.py [breaking|gaming|learning]`."""

import re
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np
from housewright.base.errors import HousewrightError
from housewright.builder.cladding import clad
from housewright.builder.framing import frame_house
from housewright.builder.house import FACES, Block, House, Opening
from housewright.builder.timbers import as_frame
from housewright.taskpack.frame.generated import generate_task
from housewright.taskpack.frame.task import Reference
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes

SEQUENCES, STEPS = 200, 6


def judging(task):
    reference = Reference({}, clad(task.house).envelope)
    return lambda frame: Judge().verdict(frame, task, reference=reference)


def some(frame, random, spared=()):
    """From one to all of the members of one kind, side by side."""
    kinds = [re.sub(r"[_\d]+$", "", name) for name in frame.names]
    open_to_it = [n for n, name in enumerate(frame.names) if name not in spared]
    kind = random.choice(sorted({kinds[n] for n in open_to_it}))
    rows = [n for n in open_to_it if kinds[n] == kind]
    count = max(round(len(rows) * random.random() ** 2), 1)
    start = random.randint(0, len(rows) - count)
    return np.array(rows[start : start + count])


def removed(frame, random, spared=()):
    kept = np.setdiff1d(np.arange(len(frame)), some(frame, random, spared))
    return Frame(tuple(frame.names[n] for n in kept), frame.boxes[kept])


def resized(frame, random, spared=(), factors=(0.4, 0.7)):
    half, rows = frame.boxes.half.copy(), some(frame, random, spared)
    half[rows, half[rows].argsort(axis=1)[:, random.randint(0, 1)]] *= random.uniform(*factors)
    return Frame(frame.names, Boxes(frame.boxes.centres, frame.boxes.axes, half))


def moved(frame, random, spared=()):
    centres = frame.boxes.centres.copy()
    centres[some(frame, random, spared), random.randrange(3)] += random.uniform(-0.6, 0.6)
    return Frame(frame.names, Boxes(centres, frame.boxes.axes, frame.boxes.half))


def copied(frame, random, spared=()):
    rows, shift = (
        some(frame, random, spared),
        np.eye(3)[random.randrange(3)] * random.uniform(-1, 1),
    )
    boxes, every = frame.boxes, np.r_[np.arange(len(frame)), rows]
    names = (*frame.names, *(f"{frame.names[n]}_{random.getrandbits(40)}" for n in rows))
    centres = np.r_[boxes.centres, boxes.centres[rows] + shift]
    return Frame(names, Boxes(centres, boxes.axes[every], boxes.half[every]))


def broken(seed):
    """The reward after each of a few random injuries to what is still sound in a reference."""
    task, random = generate_task(seed + 1, seed=9, difficulty=seed % 2 + 1), Random(seed)
    judge, frame = judging(task), as_frame(frame_house(task.house))
    rewards, faulty = [1.0], set()
    while len(rewards) <= STEPS and len(faulty) < len(frame):
        verdict = judge(frame := random.choice((removed, resized, moved))(frame, random, faulty))
        faulty = {name for f in verdict.findings for name in (*f.members, *f.consequences)}
        rewards.append(verdict.reward)
    return rewards


def breaking(pool):
    runs = list(pool.map(broken, range(SEQUENCES)))
    rises = np.array([after - before for run in runs for before, after in pairwise(run)])
    print(
        f"The reward falls or holds at {(rises <= 0).mean():.1%} of {len(rises):,} steps, and "
        f"rises by over 0.01 at {(rises > 0.01).mean():.1%}. At the end its mean is "
        f"{np.mean([run[-1] for run in runs]):.2f}."
    )


def share_at_fault(verdict, frame):
    """Of its length: what floats or falls, or carries over twice its capacity."""
    lengths = dict(zip(frame.names, frame.boxes.half.max(axis=1), strict=True))
    down = {name for name, load in verdict.loads.members.items() if load.utilisation > 2}
    for found in verdict.findings:
        if found.test in ("load_path", "dual_end_connection", "roof_thrust"):
            down |= {*found.members, *found.consequences}
    return sum(lengths[name] for name in down) / sum(lengths.values())


def climbed(seed, steps=150):
    """The best reward of a hill-climb among frames that are unlike, and among ones that fall."""
    task, random = generate_task(seed + 1, seed=9, difficulty=1, style="shed"), Random(seed)
    other = generate_task(seed + 2, seed=9, difficulty=1, style="shed")
    judge, own = judging(task), as_frame(frame_house(task.house))
    kept = np.array([n for n, name in enumerate(own.names) if not name.startswith("Post")])
    starts = {
        "unlike": (as_frame(frame_house(other.house)), lambda v, _: not v.likeness.alike),
        "a quarter falls": (
            Frame(tuple(own.names[n] for n in kept), own.boxes[kept]),
            lambda verdict, frame: share_at_fault(verdict, frame) >= 0.25,
        ),
    }
    edits = removed, moved, copied, lambda *given: resized(*given, factors=(0.4, 2.5))
    best = dict.fromkeys(starts, 0.0)
    for label, (frame, is_cheating) in starts.items():
        for _ in range(steps):
            with suppress(HousewrightError):
                verdict = judge(tried := random.choice(edits)(frame, random))
                if verdict.reward >= best[label] and is_cheating(verdict, tried):
                    frame, best[label] = tried, verdict.reward
    return best


def gaming(pool):
    found = list(pool.map(climbed, range(6)))
    print({label: max(each[label] for each in found) for label in found[0]})


def varied(block, random):
    """One parameter changed, or one opening added, changed or taken away."""
    openings, choice = list(block.openings), random.random()
    if choice < 0.25:
        name = random.choice(("floor", "pitch", "ridge"))
        if name == "ridge":
            return replace(block, ridge="xy".replace(block.ridge, ""))
        return replace(block, **{name: getattr(block, name) + random.gauss(0, 0.12)})
    if choice < 0.6 or not openings:
        face = random.choice(list(FACES))
        new = Opening(random.uniform(*block.run(face)), 1.0, random.choice((0, 0.9, 0.9)), face)
    else:
        old = openings.pop(random.randrange(len(openings)))
        if choice < 0.65:
            return replace(block, openings=tuple(openings))
        name = random.choice(("centre", "centre", "width", "sill"))
        value = getattr(old, name) + random.gauss(0, 0.35)
        new = replace(
            old, **{name: random.choice((0, 0.6, 0.85, 1.1)) if name == "sill" else value}
        )
    return replace(block, openings=(*openings, new))


def learned(seed, most=1000):
    """How many rewards a hill-climb needs to pass, knowing only the prompt's constraints."""
    task, random = generate_task(seed + 1, seed=9, difficulty=1, style="shed"), Random(seed)
    (x, y), judge = task.footprint, judging(task)
    block = Block((-x / 2, x / 2), (-y / 2, y / 2), roof=task.constraints["roof_type"], pitch=0.3)
    best = -1
    for count in range(1, most + 1):
        with suppress(HousewrightError):
            tried = varied(block, random)
            reward = judge(as_frame(frame_house(House((tried,), openings=None)))).reward
            if reward == 1:
                return count
            if reward >= best:
                block, best = tried, reward
    return f"none ({best:.2f})"


def learning(pool):
    print("Tries until a pass:", *pool.map(learned, range(6)))


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        for part in sys.argv[1:] or ("breaking", "gaming", "learning"):
            globals()[part](pool)
