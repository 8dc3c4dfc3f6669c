"""Sections, overlaps and names, each just inside and just past its limit; and any input at all."""

import numpy as np
import pytest
from frames import T, at, box, frame, renamed, stick
from housewright.base.errors import FrameError
from housewright.validation.frame.analysis.structure import Structure
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.roles import KEYWORDS
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT
from hypothesis import given, settings
from hypothesis import strategies as st

TASK = {"footprint_x": 7, "footprint_y": 10, "stories": 1, "roof_type": "hip"}


def passes(test, *members):
    return judge(frame(*members), STRICT).tests[test]


@pytest.mark.parametrize(
    ("width", "depth", "real"),
    [
        (38, 235, True),
        (40, 90, True),
        (140, 38, True),
        (114, 286, True),
        (140, 184, True),
        (50, 235, False),
        (38, 210, False),
        (38, 400, False),
        (10, 89, False),
        (200, 200, False),
    ],
)
def test_sections(width, depth, real):
    assert (
        passes("lumber_dimensions", box("Joist", (0, 3), (0, width / 1000), (1, 1 + depth / 1000)))
        is real
    )


@pytest.mark.parametrize(
    ("other", "allowed"),
    [
        (box("Plate", at(1, 0.089), (-1, 1), (0.95, 1.06)), True),  # a notch of under a third
        (box("Plate", at(1, 0.089), (-1, 1), (0.95, 1.07)), False),
        (box("Rim", at(0.02), (-1, 1), (1, 1.184)), True),  # the joist's end is let in
        (box("Rim", at(0.2), (-1, 1), (1, 1.184)), False),
        (box("Joist_2", (2.75, 6), at(0), (1, 1.184)), True),  # a splice
        (box("Joist_2", (2.6, 6), at(0), (1, 1.184)), False),
        (box("Joist_2", (0, 3), at(T - 0.005), (1, 1.184)), True),  # a ply
        (box("Joist_2", (0, 3), at(T - 0.015), (1, 1.184)), False),
        (box("Joist_2", (1, 1.2), at(0), (1, 1.184)), False),
        (stick("Rafter", (-0.3, 0, 0.95), (2, 0, 2)), True),  # a half lap at the heel
    ],
)
def test_overlaps(other, allowed):
    assert passes("clashes", box("Joist", (0, 3), at(0), (1, 1.184)), other) is allowed


def test_a_member_buried_in_another_clashes():
    assert not passes(
        "clashes",
        box("Foundation", (0, 3), (0, 3), (0, 1)),
        stick("Rafter", (0.2, 1, 0.2), (2, 2, 0.8)),
    )


@pytest.mark.parametrize(
    "member",
    [
        box("Stud", (0, 2.4), at(0), (1, 1.089)),
        box("Joist", at(0), at(0, 0.184), (1, 3)),
        box("Rafter", at(0), at(0, 0.184), (1, 3)),
        box("Hip", (0, 3), at(0), (1, 1.184)),
        box("Foundation", (0, 3), at(0, 0.2), (1, 2)),
        stick("Post", (0, 0, 0), (1, 0, 2), 0.14, 0.14),
    ],
    ids=lambda member: member[0],
)
def test_a_pose_that_belies_the_name_fails(member):
    assert not passes("roles", member)


@pytest.mark.parametrize("keyword", ["^Joist", "^Stud", "TopPlate", "^Rafter_E", "BeamPost"])
def test_nameless_members_carry_what_they_look_like(house, keyword):
    named, nameless = (
        judge(house("gable"), STRICT),
        judge(renamed(house("gable"), keyword, "Piece"), STRICT),
    )
    assert nameless.findings == []
    assert nameless.loads.reactions == pytest.approx(named.loads.reactions)


def test_an_empty_frame_fails():
    verdict = judge(Frame((), Boxes.upright(np.empty((0, 3)), (1, 1, 1))), STRICT, constraints=TASK)
    assert not any(verdict.tests[test] for test in ("capacity", "enclosure", "matches_task"))


def test_the_prompt_can_say_what_each_test_asks():
    assert all(STRICT.asked(test) for test in STRICT.tests(TASK))


def scrambled(house, seed):
    """Some members renamed, and some moved, turned or resized, by a little or absurdly."""
    random, count = np.random.default_rng(seed), len(house)
    words, scale = [*KEYWORDS.values(), "Piece"], 10 ** random.uniform(-2, 4.5)
    hit = random.random((4, count)) < random.choice([0, 0.02, 0.2, 1], (4, 1))
    names = tuple(
        f"{random.choice(words)}_{i}" if hit[0, i] else name + "x"
        for i, name in enumerate(house.names)
    )
    centres = house.boxes.centres + hit[1, :, None] * random.normal(0, scale, (count, 3))
    axes = np.where(
        hit[2, :, None, None], np.linalg.qr(random.normal(size=(count, 3, 3)))[0], house.boxes.axes
    )
    half = np.where(
        hit[3, :, None], 10 ** random.uniform(-3.5, np.log10(scale), (count, 3)), house.boxes.half
    )
    return Frame(names, Boxes(centres, axes, half))


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_no_finite_frame_crashes(house, seed):
    try:
        verdict = judge(scrambled(house("aframe"), seed), STRICT, constraints=TASK)
    except FrameError as error:
        assert "Too many members" in str(error)
    else:
        assert np.isfinite([load.utilisation for load in verdict.loads.members.values()]).all()
        assert np.isfinite([finding.measured for finding in verdict.findings]).all()


def test_a_pile_is_refused_before_it_fills_the_memory():
    joists = (box(f"Joist_{n}", (0, 3), at(n * 0.002, 0.001), (0.2, 0.4)) for n in range(900))
    sills = (box(f"Sill_{x}", at(x, 0.14), (0, 2), (0, 0.2)) for x in (0.07, 2.93))
    structure = Structure(frame(*joists, *sills), STRICT.limits)
    with pytest.raises(FrameError, match="Too many members"):
        STRICT.loads(structure, STRICT.limits)
