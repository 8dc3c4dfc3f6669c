"""The figures in docs/layout.md: the baseline's scores, and how many plans can be framed."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean

from housewright import api
from housewright.tracks.layout.agents import packed, rooms_wanted_in

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from odd_plans import odd_plan

COUNT, FIRST_SEED = 200, 2000


def baseline_score(case):
    plan = packed(rooms_wanted_in(case.prompt))
    return api.layout_score(plan, truth=case.ground_truth).score


def refusal(plan):
    try:
        api.layout_frame(plan)
    except api.HousewrightError as error:
        return str(error)
    return None


if __name__ == "__main__":
    sets = {"cases": api.get_test_cases(), "briefs": api.get_test_cases(split="test", count=COUNT)}
    plans = {name: [case.reference for case in cases] for name, cases in sets.items()}
    plans["odd plans"] = [odd_plan(FIRST_SEED + n) for n in range(COUNT)]
    with ProcessPoolExecutor() as pool:
        for name, cases in sets.items():
            scores = list(pool.map(baseline_score, cases))
            passes = f"{scores.count(100)} of {len(cases)} {name}"
            print(f"The baseline passes {passes}, and scores {fmean(scores):.2f}")
        for name, own in plans.items():
            refusals = list(filter(None, pool.map(refusal, own)))
            print(f"Framed: {len(own) - len(refusals)} of {len(own)} {name}", *refusals, sep="\n  ")
