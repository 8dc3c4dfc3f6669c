"""What confining a script adds to an attempt."""

import statistics
import time

from housewright.sandbox.sandbox import Sandbox
from housewright.sandbox.worker import ONE_SILL
from old_kernel import without_landlock
from rows import Row, duration

TURNS, MOST = 100, 0.010  # s


def confinement(scratch):
    with Sandbox(None) as confined, Sandbox(None, None, without_landlock(scratch)) as free:
        times = {confined: [], free: []}
        for sandbox in [confined, free] * TURNS:
            start = time.perf_counter()
            build = sandbox.build(ONE_SILL)
            times[sandbox].append(time.perf_counter() - start)
            assert build.frame and bool(build.unconfined) == (sandbox is free)
    ours, without = map(statistics.median, times.values())
    against = f"unconfined {duration(without)}: {(ours - without) * 1000:+.1f} ms"
    yield Row(
        "Building one sill, confined", duration(ours), "+10 ms", ours - without <= MOST, against
    )


GROUPS = {"confinement": confinement}
