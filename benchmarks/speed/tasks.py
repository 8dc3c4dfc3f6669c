"""The time to make a task with its views, and to give a solved frame its likeness."""

import time
from statistics import median

from housewright.builder.framing import frame_house
from housewright.builder.timbers import as_frame
from housewright.taskpack.frame.generated import generate_task, reference_for
from housewright.validation.frame.judging import analyse, judge_structure
from housewright.validation.frame.likeness.comparison import target_for
from housewright.validation.frame.likeness.exterior import measured
from housewright.validation.frame.likeness.hints import likeness
from housewright.validation.frame.strict import STRICT
from rows import Row, duration

COUNT = 65  # each style at each difficulty


def making_and_comparing(scratch):
    making, comparing = [], []
    for number in range(1, COUNT + 1):
        start = time.perf_counter()
        task = generate_task(number, seed=1, split="test")
        envelope = reference_for(task.house).envelope
        making.append(time.perf_counter() - start)
        structure = analyse(as_frame(frame_house(task.house)), STRICT, task.constraints)
        judge_structure(structure, STRICT, task.id)
        start = time.perf_counter()
        likeness(target_for(envelope), measured(structure))
        comparing.append(time.perf_counter() - start)
    for measure, seconds, most in (
        ("Making a task with its views", making, 0.3),
        ("A solved frame's likeness", comparing, 0.03),
    ):
        ours = f"{duration(median(seconds))}, at most {duration(max(seconds))}"
        yield Row(measure, ours, duration(most), median(seconds) <= most)
