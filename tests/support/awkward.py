"""Frames that no house resembles. As a script, it judges them under a cap on memory:

`python awkward.py` prints a line of JSON for each frame and each thing done with it.
"""

import json
import time
from functools import partial

import numpy as np
from housewright.base.errors import FrameError
from housewright.drawing.views import draw_views
from housewright.taskpack.frame.catalog import task_and_reference
from housewright.taskpack.frame.generated import starter_frame
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.roles import KEYWORDS
from housewright.validation.frame.rule_sets import RULE_SETS

CAP = 2 * 2**30  # bytes of address space
TASK = "starter-ranch-1"
COUNT = 10_000
WORDS = (*KEYWORDS.values(), "Thing")


def _house_parts(count):
    """Members of a real house, over and over: their names, and their boxes."""
    house = starter_frame(TASK)
    rows = np.resize(np.random.default_rng(0).permutation(len(house)), count)
    return tuple(f"{house.names[row]}.{n}" for n, row in enumerate(rows)), house.boxes[rows]


def identical(count):
    boxes = Boxes.upright(np.tile((0, 0, 1.2), (count, 1)), (0.019, 0.045, 1.2))
    return Frame(tuple(f"Stud_{n}" for n in range(count)), boxes)


def different(count):
    random = np.random.default_rng(0)
    axes = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    half = random.uniform((0.5, 0.019, 0.04), (2, 0.07, 0.14), (count, 3))
    names = tuple(f"{WORDS[n % len(WORDS)]}_{n}" for n in range(count))
    return Frame(names, Boxes(random.uniform(0, 0.05, (count, 3)), axes, half))


def kilometre(word="Joist"):
    house = starter_frame(TASK)
    ahead, aside = np.array([0.8, 0.6, 0]), np.array([-0.6, 0.8, 0])
    long = Boxes(
        np.array([[0, 0, 0.6]]),
        np.array([[ahead, aside, (0, 0, 1)]]),
        np.array([[500, 0.019, 0.12]]),
    )
    return Frame((*house.names, f"{word}_Long"), Boxes.joined([house.boxes, long]))


def scattered(count):
    names, boxes = _house_parts(count)
    shifts = np.random.default_rng(0).uniform(0, 1e5, (count, 3)) * (1, 1, 0)
    return Frame(names, Boxes(boxes.centres + shifts, boxes.axes, boxes.half))


FRAMES = {
    "10,000 identical members in one spot": partial(identical, COUNT),
    "10,000 different members in one spot": partial(different, COUNT),
    "500 different members in one spot": partial(different, 500),  # few enough to look into
    "A house with a member 1 km long": kilometre,
    "10,000 members scattered over 100 km": partial(scattered, COUNT),
}


def outcomes(frame):
    """By each rule set with a likeness, and the pictures: what came of it, in how much CPU time."""
    task, reference = task_and_reference(TASK, None)

    def judged(rules):
        verdict = Judge(rules).verdict(frame, task, reference=reference)
        return f"{verdict.headline}. {verdict.likeness.headline}"

    jobs = {name: partial(judged, rules) for name, rules in RULE_SETS.items() if not rules.external}
    jobs["pictures"] = lambda: f"Drew {len(draw_views(frame, frame.names[::2]))}"
    for job, do in jobs.items():
        start = time.process_time()
        try:
            said = do()
        except FrameError as error:
            said = f"Refused: {error}"
        yield {"job": job, "said": said, "seconds": time.process_time() - start}


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    for name, make in FRAMES.items():
        for outcome in outcomes(make()):
            print(json.dumps({"frame": name, **outcome}), flush=True)
