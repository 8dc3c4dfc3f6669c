"""The rules' growth, an edit in the sidebar, and awkward geometry."""

import json
import os
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

from rows import Row, duration, within

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BLENDER = os.environ.get("BLENDER_PATH")
GROWTH, EDIT, AWKWARD = 15, 0.5, 5.0  # times; s; s


def printed(*command, **environment):
    """The lines of JSON that a command prints."""
    done = subprocess.run(
        list(map(str, command)), env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-2000:]}")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def scaling(scratch):
    for name in ("strict", "paper"):
        (town,) = printed(sys.executable, HERE / "towns.py", name)
        house, street, whole = town["seconds"]
        measure, ratio = f"`{name}` on 10,000 members", street / house
        against = f"1,000 members {duration(house)}: {ratio:.1f}× as long"
        yield Row(measure, duration(street), f"at most {GROWTH}×", ratio <= GROWTH, against)
        yield Row(f"`{name}` on 100,000 members", f"{duration(whole)}; {town['peak'] / 1e6:.0f} MB")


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
    yield Row("… of which the window waits", duration(window["stalled"]))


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


GROUPS = {"scaling": scaling, "edit": edit, "awkward": awkward}
