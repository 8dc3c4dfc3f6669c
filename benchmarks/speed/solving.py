"""The solve, against release 0.1.0's `strict` and against other solvers.

As a script it prints the seconds that whichever Housewright it imports takes on 1,000 members.
"""

import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import numpy as np
from forgetting import forget
from housewright import api
from housewright.taskpack.frame.generated import HOUSES, STARTER, starter_frame
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.frame import Frame
from rows import Row, duration

RELEASE, TURNS = "6703013", 3
SOUND, FAILING = 2.5, 6  # times what that release takes on a sound house
PEERS_HOUSE = "starter-colonial-2"


def with_one_fault(house):
    """Its middle floor joist is half as deep."""
    joists = [i for i, name in enumerate(house.names) if name.startswith("FloorJoist")]
    boxes, joist = house.boxes[np.arange(len(house))], joists[len(joists) // 2]
    boxes.half[joist, np.abs(boxes.axes[joist, :, 2]).argmax()] /= 2
    boxes.centres[joist, 2] += boxes.half[joist] @ np.abs(boxes.axes[joist, :, 2])
    return Frame(house.names, boxes)


def with_many_faults(house):
    """Without every second post, and a third of its ceiling joists."""
    gone = [
        n
        for i, n in enumerate(house.names)
        if (i % 2 and n[:4] == "Post") or (i % 3 == 0 and n[:7] == "Ceiling")
    ]
    kept = np.flatnonzero(~np.isin(house.names, gone))
    return Frame(tuple(house.names[i] for i in kept), house.boxes[kept])


def seconds(change=None):
    """The median over the starter houses of 900 to 1,100 members, scaled to 1,000."""
    judge, found = Judge(api.rule_set("strict")), []
    for task in (task for task in HOUSES if 900 <= len(starter_frame(task)) <= 1100):
        house, times = change(starter_frame(task)) if change else starter_frame(task), []
        for _ in range(2):
            forget()
            start = time.process_time()
            verdict = judge.verdict(house, STARTER.task(task))
            times.append((time.process_time() - start) * 1000 / len(house))
        if verdict.all_passed != bool(change):
            found.append(min(times))
    return statistics.median(found)


def against_the_release(scratch):
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[2])
    with tarfile.open(fileobj=io.BytesIO(archive)) as release:
        release.extractall(scratch / "housewright", filter="data")
    environment, turns = os.environ | {"PYTHONPATH": str(scratch)}, []
    for _ in range(TURNS):
        then = json.loads(subprocess.check_output([sys.executable, __file__], env=environment))
        turns.append((then, seconds(), seconds(with_one_fault), seconds(with_many_faults)))
    then, *ours = np.median(turns, axis=0)
    kinds = {"sound": SOUND, "with one fault": FAILING, "with faults throughout": FAILING}
    for (kind, most), now in zip(kinds.items(), ours, strict=True):
        against = f"0.1.0's {duration(then)}: {now / then:.1f}× as long"
        measure = f"`strict` on 1,000 members, {kind}"
        yield Row(measure, duration(now), f"at most {most}× as long", now <= most * then, against)


def against_other_solvers(scratch):
    from housewright.validation.frame.judging import analyse, judge
    from peers import in_opensees, in_pynite

    def timed(work, *given):
        start = time.process_time()
        return work(*given), time.process_time() - start

    house = starter_frame(PEERS_HOUSE)
    solution, ours = analyse(house, api.rule_set(), None).solution, timed(judge, house)[1]
    (movements, converged), opensees = timed(in_opensees, solution)
    model = solution.model
    own = solution.response.state.movement[: movements.size].reshape(-1, 3)
    drops = np.einsum("nk,nk->n", own, model.members.boxes.axes[model.beams.member, :, 2])
    assert converged and np.abs(drops - movements[:, 2]).max() < 0.05 * np.abs(drops).max()
    for name, theirs in (("OpenSeesPy", opensees), ("PyNiteFEA", timed(in_pynite, solution)[1])):
        against = f"{name} {duration(theirs)}: {theirs / ours:.0f}×"
        yield Row(f"The verdict on {PEERS_HOUSE}", duration(ours), "ahead", ours < theirs, against)


GROUPS = {"solve": against_the_release, "solvers": against_other_solvers}

if __name__ == "__main__":
    print(seconds())
