"""How often the default rules are right: `python benchmarks/verdicts.py [SEED]`.

It judges the labelled frames, and then the starter houses with one fault planted in each, which
Apply Fix then tries to mend.
"""

import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import compress, product
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))

import numpy as np
from frames import changed, moved, shortened, without
from housewright.taskpack.frame.generated import HOUSES, starter_frame
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.judging import judge
from labelled import LABELS, labelled
from scipy.spatial import cKDTree

HOUSES_A_FAULT, MOST_CLICKS = 12, 5


def thinned(house, pattern, depth):
    """To this depth, with the top where it was."""

    def thin(centre, axes, half):
        deep = np.argsort(half)[1]
        up = axes[deep] * np.sign(axes[deep, 2])
        return (
            centre + up * (half[deep] - depth / 2),
            axes,
            np.where(half == half[deep], depth / 2, half),
        )

    return changed(house, pattern, thin)


def busiest(house, kind):
    """The member of a kind that carries most, of those with no other so near as to stand in."""
    loads, centres = judge(house).loads.members, house.boxes.centres
    alone = cKDTree(centres).query(centres, 2)[0][:, 1] > 0.3
    of_the_kind = (name for name in compress(house.names, alone) if re.fullmatch(kind, name))
    return max(of_the_kind, key=lambda name: loads[name].load)


# Each takes a house, and gives the pattern of the members at fault and the house with the fault.
FAULTS = {
    "a floor joist missing": lambda h: (j := busiest(h, "FloorJoist.*"), without(h, j)),
    "a floor joist cut short": lambda h: (
        j := busiest(h, "FloorJoist.*"),
        shortened(h, j, 0.4, (1, 1, 0)),
    ),
    "a rafter missing": lambda h: (r := busiest(h, "Rafter.*"), without(h, r)),
    "a stud cut short": lambda h: (s := busiest(h, "Stud.*"), shortened(h, s, 0.3)),
    "rafters of 38 × 64": lambda h: ("Rafter.*", thinned(h, "Rafter.*", 0.064)),
    "no posts under the floor": lambda h: ("Sill.*", without(h, "Post.*")),
    "the roof lifted by 0.3 m": lambda h: (
        roof := ".*(Rafter|Ridge|Collar|Hip|Purlin).*",
        moved(h, roof, (0, 0, 0.3)),
    ),
}


def labelled_frame(name):
    verdict, label = judge(labelled(name)), LABELS[name]
    blamed = (member for each in verdict.findings for member in each.members)
    named = label["sound"] or any(member.startswith(tuple(label["culprits"])) for member in blamed)
    return verdict.all_passed == label["sound"], named


def planted(case):
    """Whether the fault is caught, and whether a member at it or within 0.7 m of it is named."""
    fault, task = case
    house = starter_frame(task)
    pattern, broken = FAULTS[fault](house)
    culprits = house.boxes[np.array([bool(re.fullmatch(pattern, name)) for name in house.names])]
    verdict = judge(broken)
    blamed = {member for each in verdict.findings for member in each.members}
    centres = house.boxes.centres[np.isin(house.names, [*blamed])]
    near = any(culprits.distance(np.tile(each, (len(culprits), 1))).min() < 0.7 for each in centres)
    return not verdict.all_passed, near


def mended(case):
    """Whether fixes alone bring it to a pass, within a few clicks."""
    fault, task = case
    frame, judging = FAULTS[fault](starter_frame(task))[1], Judge()
    for _ in range(MOST_CLICKS):
        if (verdict := judging.verdict(frame, None)).all_passed:
            return True
        cures = (judging.cure(frame, None, None, verdict, found) for found in verdict.findings[:4])
        if not (repair := next(filter(None, cures), None)):
            return False
        frame = repair.applied(frame)
    return judging.verdict(frame, None).all_passed


if __name__ == "__main__":
    random = Random(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    with ProcessPoolExecutor() as pool:
        tally = Counter()
        for name, (right, named) in zip(LABELS, pool.map(labelled_frame, LABELS), strict=True):
            label = LABELS[name]
            tally[label["sound"], "all"] += 1
            tally[label["sound"], "right"] += right
            if not (right and named):
                print(f"{name}: {'no culprit named' if right else 'against its label'}")
        for sound, kind in ((True, "sound frames pass"), (False, "unsound frames fail")):
            print(f"{tally[sound, 'right']} of {tally[sound, 'all']} {kind}")
        for fault in FAULTS:
            cases = list(product([fault], random.sample(sorted(HOUSES), HOUSES_A_FAULT)))
            caught, named = np.array(list(pool.map(planted, cases))).T
            missed = [task for (_, task), each in zip(cases, caught, strict=True) if not each]
            print(f"{fault}: {caught.sum()} of {len(cases)} caught, {named.sum()} named", *missed)
            cases = list(compress(cases, caught))
            left = [
                task
                for (_, task), each in zip(cases, pool.map(mended, cases), strict=True)
                if not each
            ]
            print(f"    {len(cases) - len(left)} of {len(cases)} mended", *left)
