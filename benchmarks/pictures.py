"""Times the five views of a frame, PNG encoding included: `python benchmarks/pictures.py`."""

import time
import tracemalloc
from pathlib import Path

import numpy as np
from housewright.drawing.views import draw_views
from housewright.sandbox.sandbox import Sandbox
from housewright.taskpack.frame.generated import HOUSES, starter_frame
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes

COLONIAL = Path(__file__).parents[1] / "tests/houses/colonial_ops_scale.py"


def report(label, frame, failing=(), repeats=7):
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        pngs = draw_views(frame, failing)
        seconds.append(time.process_time() - start)
    tracemalloc.start()
    draw_views(frame, failing)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{label}, {len(frame):,} members: {np.median(seconds):.2f} s of CPU, "
        f"{peak / 1e6:.0f} MB at most, {sum(map(len, pngs.values())) / 1e3:.0f} kB of PNG"
    )


def heap(count, half):
    centres = np.random.default_rng(0).uniform(0, 10, (count, 3))
    return Frame(tuple(map(str, range(count))), Boxes.upright(centres, half))


if __name__ == "__main__":
    with Sandbox("T_1") as sandbox:
        house = sandbox.build(COLONIAL.read_text("utf-8")).frame
    report("A house", house)
    report("A house with every tenth member failing", house, house.names[::10])
    starters = [starter_frame(name) for name in HOUSES]
    start = time.process_time()
    for starter in starters:
        draw_views(starter)
    print(
        f"The mean starter house, {np.mean([len(each) for each in starters]):,.0f} members: "
        f"{(time.process_time() - start) / len(starters):.2f} s of CPU"
    )
    report("A heap of studs", heap(100_000, (0.02, 0.045, 1.2)), repeats=1)
    report("A heap of blocks that each fill the picture", heap(100_000, (50, 50, 50)), repeats=1)
