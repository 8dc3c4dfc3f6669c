"""What holds for every house, under every rule set that needs no Blender."""

from functools import cache
from random import Random

import numpy as np
import pytest
from frames import adding, at, box, floor, frame, nameless, shuffled, turned
from housewright.base.errors import FrameError
from housewright.taskpack.frame.generated import HOUSES, starter_frame
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.judging import judge
from housewright.validation.frame.roles import KEYWORDS
from housewright.validation.frame.rule_sets import RULE_SETS
from hypothesis import given, settings
from hypothesis import strategies as st

OURS = {name: rules for name, rules in RULE_SETS.items() if name != "official"}
WORDS = [*KEYWORDS.values(), "Joist", "Joist", "Rafter", "Rafter", "Plate", "Beam", "Ledger", "Web"]
SMALLEST = [task for task in HOUSES if task.endswith("-1")]
pytestmark = pytest.mark.parametrize("rules", OURS.values(), ids=OURS)


@cache
def damaged(seed):
    """A small starter house with some members gone, shifted, thinned or cut short."""
    house, random = starter_frame(Random(seed).choice(SMALLEST)), np.random.default_rng(seed)
    fate = random.integers(0, 60, (len(house), 1))
    centres = house.boxes.centres + (fate == 1) * random.normal(0, 0.15, (len(house), 3))
    half = house.boxes.half * np.where(fate == 2, random.uniform(0.4, 1, (len(house), 3)), 1)
    kept = np.flatnonzero(fate != 0)
    return Frame(tuple(house.names[i] for i in kept), Boxes(centres, house.boxes.axes, half)[kept])


def outcome(house, rules):
    """The tests that fail, and the members that are named. In a collapse, which of two is the
    cause and which follows can turn on rounding."""
    findings = judge(house, rules).findings
    return {each for f in findings for each in (f.test, *f.members, *f.consequences)}


@pytest.mark.parametrize("seed", range(4))
def test_order_place_turn_and_mirror_change_no_verdict(rules, seed):
    house, random = damaged(seed), Random(seed)
    # The paper's boxes lie along the world's axes.
    degrees = 0 if rules.name == "paper" else random.uniform(0, 360)
    offset = random.uniform(-900, 900), random.uniform(-900, 900), 0
    elsewhere = shuffled(turned(house, degrees, offset, mirror=seed % 2), seed)
    assert outcome(elsewhere, rules) == outcome(house, rules) != set()


@pytest.mark.parametrize("seed", range(4))
def test_names_change_no_verdict_but_the_papers(rules, seed):
    house = damaged(seed)
    renamed = dict(zip(nameless(house).names, house.names, strict=True))
    found = {renamed.get(each, each) for each in outcome(nameless(house), rules)}
    assert (found == outcome(house, rules)) is not rules.reads_names


def heap(seed, count, square, scale, flat=False):
    random = np.random.default_rng(seed)
    axes = (
        np.tile(np.eye(3), (count, 1, 1))
        if square
        else np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    )
    centres = random.uniform(-1, 1, (count, 3)).round(1) + (0, 0, 1)
    half = random.choice([0.05, 0.05, 0.1, 0.5, 1], (count, 3)) * scale
    half[:, 0] = 2.6e-4 if flat else half[:, 0]
    names = tuple(f"{random.choice(WORDS)}_{i}" for i in range(count))
    return Frame(names, Boxes(centres * scale, axes, half))


def assert_judged(house, rules):
    verdict = judge(house, rules)
    assert np.isfinite([(f.measured, f.limit) for f in verdict.findings]).all()
    assert type(verdict).model_validate_json(verdict.model_dump_json()) == verdict
    if verdict.loads:
        assert np.isfinite([each.utilisation for each in verdict.loads.members.values()]).all()
    assert not verdict.all_passed or rules.name == "paper"
    assert {finding.test for finding in verdict.findings} == set(verdict.failed_tests)


@settings(max_examples=15)
@given(
    st.integers(0, 10**6),
    st.integers(1, 60),
    st.booleans(),
    st.sampled_from([0.01, 1, 1, 1000, 2e5]),
    st.booleans(),
)
def test_no_heap_of_boxes_crashes_a_check(rules, seed, count, square, scale, flat):
    try:
        assert_judged(heap(seed, count, square, scale, flat), rules)
    except FrameError as error:
        assert "in metres" in str(error) and scale != 1


def tower(count):
    return frame(
        *(
            box(f"{WORDS[n % 24]}_{n}", (0, 1), (0, 0.1), (n / 10, n / 10 + 0.1))
            for n in range(count)
        )
    )


EXTREMES = {
    "nothing": lambda: Frame((), Boxes.upright(np.empty((0, 3)), (1, 1, 1))),
    "a cube for each role": lambda: frame(*(box(f"{w}_{n}", *[(0, 1)] * 3) for n, w in enumerate(WORDS))),
    "far away": lambda: turned(damaged(0), 0, (9e5, -9e5, 0)),
    "far apart": lambda: adding(floor(4), box("Joist_X", (9e5, 9e5 + 3), (9e5, 9e5 + 0.04), (0, 0.2))),
    "underground": lambda: turned(damaged(0), 0, (0, 0, -9e5)),
    "copies": lambda: frame(*(box(f"Joist_{n}", (0, 4), at(0), (0, 0.2)) for n in range(3000))),
    "a tower": lambda: tower(600),
    "a pile": lambda: heap(0, 150, True, 0.1),
    "a larger pile": lambda: heap(0, 1300, True, 0.1),
    "thousands in one spot": lambda: Frame(
        tuple(f"Stud_{n}" for n in range(3000)),
        Boxes.upright(np.random.default_rng(0).uniform(0, 0.01, (3000, 3)), (0.1, 0.1, 1)),
    ),
}  # fmt: skip


@pytest.mark.parametrize("make", EXTREMES.values(), ids=EXTREMES)
def test_an_extreme_frame_is_judged_or_refused_as_a_pile(rules, make):
    house = make()
    try:
        assert_judged(house, rules)
    except FrameError as error:
        assert "piled in one place" in str(error) and len(house) > 100
