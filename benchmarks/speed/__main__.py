"""Prints the table of docs/performance.md. Run it on an idle machine, as `make bench`.

python benchmarks/speed [GROUP…]     only those groups of rows
"""

import compileall
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))

import attempts
import commands
import confining
import judging
import peer
import planning
import scripting
import solving
import tasks
import training
from rows import HEADING

ROOT = Path(__file__).parents[2]
GROUPS = {
    "attempts": attempts.attempts,
    **confining.GROUPS,
    "operators": scripting.operators,
    "smoke-test": commands.smoke_test,
    **solving.GROUPS,
    **judging.GROUPS,
    "tasks": tasks.making_and_comparing,
    "plans": planning.framing_plans,
    **training.GROUPS,
    "starting": commands.starting,
    "batch": commands.batch,
}
SETTINGS = ("DREAMHOUSE_", "HOUSEWRIGHT_", "BLENDER_")
NEED_PEER = {"attempts", "smoke-test"}


def main(names):
    if not set(names) <= GROUPS.keys():
        sys.exit(f"{__doc__}\nThe groups are: {', '.join(GROUPS)}.")
    if NEED_PEER & set(names) and not peer.INSTALLED:
        sys.exit("These rows need DreamHouse. Install it with `make peer`.")
    # As pip does when it installs a package, and has done for DreamHouse.
    for package in ROOT.glob("*/__init__.py"):
        compileall.compile_dir(package.parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        program = os.environ.get("BLENDER_PATH", "")
        for name in [name for name in os.environ if name.startswith(SETTINGS)]:
            del os.environ[name]
        for name in ("HOUSEWRIGHT_HOME", "DREAMHOUSE_HOME", "BLENDER_USER_RESOURCES"):
            os.environ[name] = str(Path(scratch, name.lower()))
        started, load = time.monotonic(), os.getloadavg()[0]
        print(HEADING)
        for name in names:
            # Only the window needs the program. All else is on the wheel, as DreamHouse is.
            os.environ["BLENDER_PATH"] = program if name == "edit" else ""
            for row in GROUPS[name](Path(tempfile.mkdtemp(dir=scratch))):
                print(row, flush=True)
    minutes = (time.monotonic() - started) / 60
    print(f"\nThis took {minutes:.0f} min, from a load average of {load:.1f}.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(GROUPS))
