"""Steps of `frame_environment`: how many a CPU-second, on one core and two, and their memory."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
from housewright import api
from rows import Row

TASK, STEPS, LONG = "starter-ranch-2", 40, int(os.environ.get("STEPS", 5000))


def family():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def cpu_seconds():
    return sum(sum(each.cpu_times()[:4]) for each in family())


def play(task, count, workers):
    def steps(share):
        with api.frame_environment(workers=workers) as environment:
            for _ in range(share):
                environment.reset(task)
                assert environment.step(script).reward == 1

    script, start, used = task.script, time.perf_counter(), cpu_seconds()
    with ThreadPoolExecutor(2 * workers) as threads:
        list(threads.map(steps, [count // (2 * workers)] * 2 * workers))
    return count / (time.perf_counter() - start), count / (cpu_seconds() - used)


def speed(scratch):
    task, cores, rates = api.get_task(TASK), sorted(os.sched_getaffinity(0)), {}
    try:
        for count in (1, 2):
            os.sched_setaffinity(0, cores[:count])
            with api.frame_environment(workers=count) as warm:
                warm.reset(task)
                members = warm.step(task.script).verdict.stability_details.total_members
                play(task, 8, count)
                rates[count] = play(task, STEPS * count, count)
    finally:
        os.sched_setaffinity(0, cores)
    each, gain = rates[1][1], rates[2][0] / rates[1][0]
    yield Row(f"Steps a CPU-second, {members} members", f"{each:.1f}", "3", each >= 3)
    yield Row("Steps on two cores, over one", f"{gain:.2f}×", "1.8×", gain >= 1.8)


def memory(scratch):
    task, held = api.get_task("starter-shed-1"), []
    with api.frame_environment(workers=2):
        for count in (LONG // 10, LONG - LONG // 10):
            play(task, count, 2)
            held.append(sum(each.memory_info().rss for each in family()) / 2**20)
    ours = f"{held[0]:.0f} MB, then {held[1]:.0f} MB"
    yield Row(
        f"Memory after {LONG // 10:,} and {LONG:,} steps", ours, "flat", held[1] < 1.05 * held[0]
    )


GROUPS = {"steps": speed, "steps-memory": memory}
