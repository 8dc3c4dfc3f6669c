"""One house, then a town of a hundred: `python towns.py RULES` prints a line of JSON."""

import json
import resource
import statistics
import sys
import time
import tracemalloc

import numpy as np
import psutil
from forgetting import forget
from housewright.taskpack.frame.starter import Starter, starter_frame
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


def seconds_a_member(frame, rules):
    forget()
    start = time.process_time()
    judge(frame, rules, TASK, Starter().task(TASK).constraints)
    return (time.process_time() - start) / len(frame)


if __name__ == "__main__":
    rules = rule_set(sys.argv[1])
    small = statistics.median(seconds_a_member(town(1, seed), rules) for seed in range(15))
    # A house is too small to show in the process's size, so its allocations are traced.
    house = town(1, 0)
    tracemalloc.start()
    seconds_a_member(house, rules)
    traced = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    frame = town(100, 0)
    before = psutil.Process().memory_info().rss
    large = seconds_a_member(frame, rules)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    memory = traced / len(house), (peak - before) / len(frame)
    print(json.dumps({"seconds": (small, large), "bytes": memory, "peak": peak}))
