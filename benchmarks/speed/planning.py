"""The time to frame a plan and judge the frame: the 20 references, and ProcTHOR's if at hand."""

import time
from pathlib import Path
from statistics import median

from housewright import api
from rows import Row, duration

HOUSES = Path(__file__).parents[3] / "shared" / "plans"
MOST = 2.0  # s


def framing_plans(scratch):
    plans = [*(case.reference for case in api.get_test_cases()), *sorted(HOUSES.glob("*.json"))]
    seconds = []
    for plan in plans:
        start = time.perf_counter()
        api.layout_frame(plan)
        seconds.append(time.perf_counter() - start)
    ours = f"{duration(median(seconds))}, at most {duration(max(seconds))}"
    yield Row(
        f"Framing and judging each of {len(plans)} plans",
        ours,
        duration(MOST),
        max(seconds) <= MOST,
    )
