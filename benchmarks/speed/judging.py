"""The rules' speed and growth, an edit in the sidebar, and awkward geometry."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from itertools import groupby
from pathlib import Path

from forgetting import forget
from housewright.taskpack.frame.starter import HOUSES, Starter, starter_frame
from housewright.validation.frame.judging import judge
from housewright.validation.frame.rule_sets import rule_set
from rows import Row, duration, within

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BLENDER = os.environ.get("BLENDER_PATH")
RULES = {"dreamhouse": 0.05, "strict": 0.15, "paper": None}  # s for 1,000 members
GROWTH, GIGABYTE, EDIT, AWKWARD = 1.5, 1e9, 0.1, 5.0  # times; bytes; s; s


def printed(*command, **environment):
    """The lines of JSON that a command prints."""
    done = subprocess.run(
        list(map(str, command)), env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-2000:]}")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def rules(scratch):
    """The starter houses of 900 to 1,100 members take turns, each as if it were the first."""
    frames = {task: frame for task in HOUSES if 900 <= len(frame := starter_frame(task)) <= 1100}
    for name, most in RULES.items():
        chosen, seconds = rule_set(name), []
        for task in [*frames] * 5:
            forget()
            constraints, start = Starter().task(task).constraints, time.process_time()
            judge(frames[task], chosen, task, constraints)
            seconds.append((time.process_time() - start) * 1000 / len(frames[task]))
        measure, median = f"`{name}` rules on 1,000 members", statistics.median(seconds)
        yield within(measure, median, most) if most else Row(measure, duration(median))


def scaling(scratch):
    for name in RULES:
        (town,) = printed(sys.executable, HERE / "towns.py", name)
        slower, larger = (large / small for small, large in (town["seconds"], town["bytes"]))
        yield Row(
            f"`{name}`, per member, from 1,000 to 100,000",
            f"time {slower:.2f}×, memory {larger:.2f}×; {town['peak'] / 1e6:.0f} MB",
            f"{GROWTH}×; 1 GB",
            max(slower, larger) <= GROWTH and town["peak"] < GIGABYTE,
        )


def edit(scratch):
    private = {"BLENDER_USER_RESOURCES": str(scratch / "profile"), "HOUSEWRIGHT_HOME": str(scratch)}
    measure = "An edit to fresh results, 1,000 members"
    (wheel,) = printed(sys.executable, HERE / "editing.py", **private)
    yield within(f"{measure}, no window", wheel["judged"], EDIT)
    if not (BLENDER and shutil.which("xvfb-run")):
        yield Row(f"{measure}, in the window", "needs `BLENDER_PATH` and Xvfb")
        return
    build = ROOT / "tools" / "build_extension.py"
    printed(sys.executable, build, "--platform=linux-x64", "--output-dir", scratch)
    install = "--command", "extension", "install-file", "-r", "user_default", "-e"
    printed(BLENDER, *install, next(scratch.glob("*.zip")), **private)
    small = "--window-geometry", 0, 0, 800, 600
    (window,) = printed("xvfb-run", "-a", BLENDER, *small, "-P", HERE / "editing.py", **private)
    yield within(f"{measure}, in the window", window["looking"], EDIT)
    yield within("… with the redraw before it, on no GPU", window["judged"], EDIT)


def awkward(scratch):
    """The slowest of the three rule sets, each with a likeness; and five pictures."""
    script = ROOT / "tests" / "support" / "awkward.py"
    outcomes = printed(sys.executable, script, OPENBLAS_NUM_THREADS="1")  # each reserves memory
    for frame, its in groupby(outcomes, lambda outcome: outcome["frame"]):
        *judged, pictures = its
        slowest = max(outcome["seconds"] for outcome in judged)
        said = {"refused" if "Refused" in each["said"] else "judged" for each in judged}
        yield Row(
            frame,
            f"{' or '.join(sorted(said))} in {duration(slowest)}, "
            f"drawn in {duration(pictures['seconds'])}",
            f"{AWKWARD:.0f} s; 2 GB",
            max(slowest, pictures["seconds"]) <= AWKWARD,
        )


GROUPS = {"rules": rules, "scaling": scaling, "edit": edit, "awkward": awkward}
