"""What confining a script adds to an attempt."""

import statistics
import time

from housewright.harness.blender.one_sill import ONE_SILL
from housewright.harness.blender.workshop import Workshop
from old_kernel import without_landlock
from rows import Row, duration

TURNS, MOST = 100, 0.010  # s


def confinement(scratch):
    with Workshop(None) as confined, Workshop(None, None, without_landlock(scratch)) as free:
        times = {confined: [], free: []}
        for workshop in [confined, free] * TURNS:
            start = time.perf_counter()
            build = workshop.build(ONE_SILL)
            times[workshop].append(time.perf_counter() - start)
            assert build.frame and bool(build.unconfined) == (workshop is free)
    ours, without = map(statistics.median, times.values())
    against = f"unconfined {duration(without)}: {(ours - without) * 1000:+.1f} ms"
    yield Row(
        "Building one sill, confined", duration(ours), "+10 ms", ours - without <= MOST, against
    )


GROUPS = {"confinement": confinement}
