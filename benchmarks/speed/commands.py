"""Whole commands, each from a new process: the smoke test, the help, the add-on and a batch."""

import os
import py_compile
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

import peer
from rows import faster, within

COMMAND = Path(sys.executable).with_name("housewright")
RUNS = 5
BATCH_TASKS = 65
ENABLING = """\
import time, bpy
started = time.perf_counter()
import housewright
housewright.register()
print(time.perf_counter() - started)
housewright.unregister()
"""


def smoke_test(scratch):
    """Each with its own defaults: DreamHouse makes one attempt, and we three and a report."""
    pack = peer.write_tasks(scratch)
    installed = peer.PACKAGES / "server" / "_private" / "validation.pyc"  # where its setup puts one
    installed.parent.mkdir(exist_ok=True)
    py_compile.compile(peer.IDLE_VALIDATOR, installed, doraise=True)
    options = ["smoke-test", "--task", peer.TASK, "--output-dir=run"]
    theirs, ours = [], []
    for _ in range(RUNS):
        own = ["--artifacts-dir", scratch, f"--port={peer.free_port()}"]
        theirs.append(judged([peer.COMMAND, *options, *own], scratch, peer.environment(scratch)))
        ours.append(judged([COMMAND, *options, "--pack", pack], scratch))
    yield faster("`smoke-test`, from cold", median(ours), min(theirs), "DreamHouse", 3)


def starting(scratch):
    helping = [seconds([COMMAND, "--help"], scratch) for _ in range(RUNS)]
    yield within("`--help`", median(helping), 0.15)
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(scratch)}
    command = [sys.executable, "-P", "-c", ENABLING]
    said = [subprocess.check_output(command, env=environment) for _ in range(RUNS)]
    yield within("Enabling the add-on", median(float(each.split()[0]) for each in said), 0.1)


def batch(scratch):
    """The whole command is held to the cores, since one worker would use a second one too."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        return
    options = ["--agent=baseline", f"--limit={BATCH_TASKS}", "--max-retries=1", "--output-dir=run"]
    taken = {1: [], 2: []}
    try:
        for count in (1, 2) * 3:  # in turns, since a shared machine's speed drifts
            os.sched_setaffinity(0, cores[:count])
            taken[count].append(seconds([COMMAND, "batch", *options], mkdtemp(dir=scratch)))
    finally:
        os.sched_setaffinity(0, cores)
    one, two = map(median, taken.values())
    yield faster(f"A batch of {BATCH_TASKS} on two cores", two, one, "one core", 1.7)


def judged(command, scratch, environment=None):
    folder = Path(mkdtemp(dir=scratch))
    taken = seconds(command, folder, environment)
    assert (folder / "run" / "results.json").exists(), f"{command[0]} gave no verdict"
    return taken


def seconds(command, folder, environment=None):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start
