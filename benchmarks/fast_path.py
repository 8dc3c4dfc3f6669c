"""Runs random scripts with the fast operators and with Blender's own, and lists any that differ.

python benchmarks/fast_path.py [SCRIPTS [FIRST_SEED]]     BLENDER_PATH chooses another Blender
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from housewright.sandbox.sandbox import Sandbox
from random_scripts import random_script, stock_sandbox, updates_saved


def main(count=500, first=0):
    differing, faster = 0, 0
    with Sandbox("T_1") as fast, stock_sandbox("T_1") as stock:
        for seed in range(first, first + count):
            script = random_script(seed)
            try:
                faster += updates_saved(fast.build(script), stock.build(script)) > 0
            except (AssertionError, IndexError, ValueError) as difference:
                differing += 1
                print(f"Seed {seed}: {' '.join(repr(difference).split())[:300]}")
    print(f"{differing} of {count} scripts differ; {faster} ended on the fast path.")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
