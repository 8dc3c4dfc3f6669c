"""One house, ten, and a town of a hundred: `python towns.py RULES` prints a line of JSON."""

import json
import resource
import statistics
import sys
import time

import numpy as np
from forgetting import forget
from housewright.taskpack.frame.generated import STARTER, starter_frame
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.judging import judge
from housewright.validation.frame.rule_sets import rule_set

TASK, PLOT = "starter-ranch-4", 40  # 995 members; m


def town(houses, seed):
    """Each house lies somewhere on its plot, so that none lines up with another."""
    house, plots = starter_frame(TASK), np.arange(houses)
    places = np.c_[plots % 10, plots // 10] + np.random.default_rng(seed).random((houses, 2)) / 4
    shifts = np.c_[places * PLOT, np.zeros(houses)].repeat(len(house), axis=0)
    boxes = house.boxes[np.tile(np.arange(len(house)), houses)]
    names = tuple(f"{name}.{seed}.{plot}" for plot in plots for name in house.names)
    return Frame(names, Boxes(boxes.centres + shifts, boxes.axes, boxes.half))


def seconds(frame, rules):
    forget()
    start = time.process_time()
    judge(frame, rules, TASK, STARTER.task(TASK).constraints)
    return time.process_time() - start


if __name__ == "__main__":
    rules = rule_set(sys.argv[1])
    times = [
        statistics.median(seconds(town(houses, seed), rules) for seed in range(turns))
        for houses, turns in ((1, 9), (10, 3), (100, 1))
    ]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(json.dumps({"seconds": times, "peak": peak}))
