"""Draws cases from a seed, judges them, and scores the verdicts. No case is dropped once drawn."""

import time
from dataclasses import dataclass
from random import Random

from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.judging import judge

from . import bearers, loose, missing, reaching, weak  # noqa: F401 (they register the ways)
from .cases import INSIDE, WAYS
from .timbers import CONTACT
from .variations import VARIATIONS


@dataclass(frozen=True)
class Trial:
    way: str
    grade: int | None  # None for a sound variation
    house: str
    right: bool
    passed: bool  # every test
    innocent: int  # members that any finding blames, and that are no culprit or neighbour
    said: str
    members: int
    seconds: float  # of CPU, to judge it


def as_frame(house):
    return Frame(tuple(t.name for t in house), Boxes(*house.arrays))


def draw(houses, way, grade, seed, count):
    """(name, case) for the first `count` houses, in a seeded order, that suit this way."""
    names = Random(f"{seed} {way}").sample(sorted(houses), len(houses))
    for name in names:
        cases = WAYS[way][0](houses[name], Random(f"{seed} {way} {name}"), grade)
        if case := next(cases, None):
            yield name, case
            if not (count := count - 1):
                return


def broken(houses, way, seed, count):
    for grade in WAYS[way][1]:
        for name, case in draw(houses, way, grade, seed, count):
            verdict, *cost = _timed(case.house)
            suspects = _suspects(houses[name], case)
            named = {m for finding in verdict.findings_of(case.test) for m in finding.members}
            # What is absent has no name, so that test names no member.
            pointed = bool(named & suspects) or case.test == "completeness"
            caught = not verdict.tests[case.test] and pointed
            right = verdict.tests[case.test] if grade == INSIDE else caught
            innocent = {m for finding in verdict.findings for m in finding.members} - suspects
            said = f"[{', '.join(t.name for t in case.culprits[:3])}] {_said(verdict)}"
            yield Trial(way, grade, name, right, verdict.all_passed, len(innocent), said, *cost)


def sound(houses, variation, seed, count):
    for name in Random(f"{seed} {variation}").sample(sorted(houses), len(houses)):
        if house := VARIATIONS[variation](houses[name], Random(f"{seed} {variation} {name}")):
            verdict, *cost = _timed(house)
            passed = verdict.all_passed
            yield Trial(variation, None, name, passed, passed, 0, _said(verdict), *cost)
            if not (count := count - 1):
                return


def _timed(house):
    frame, start = as_frame(house), time.process_time()
    return judge(frame), len(frame), time.process_time() - start


def _suspects(before, case):
    """The culprits and their neighbours, by name."""
    touching = (t for culprit in case.culprits for t in before.near(culprit, CONTACT + 0.01))
    return {t.name for t in (*case.culprits, *case.neighbours, *touching)}


def _said(verdict):
    return (
        " ".join(f"{finding.test}: {finding.message}" for finding in verdict.findings) or "passed"
    )
