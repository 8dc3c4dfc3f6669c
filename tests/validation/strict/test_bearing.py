"""Slabs, narrow seats and slender uprights."""

from itertools import product

import numpy as np
import pytest
from cheats import BASE, ROOF, TASK, WALLS
from frames import T, adding, at, box, floor, frame, jittered, moved, stick, without
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT

PSF, PSI = 47.88, 6894.8


@pytest.mark.parametrize("apron", [0, 3])
def test_a_slab_under_the_joists_is_no_storey(house, apron):
    slab = box("Foundation", (-apron, 7 + apron), (-apron, 10 + apron), (0, 0.635))
    verdict = judge(adding(without(house("gable"), BASE), slab), STRICT, constraints=TASK)
    assert verdict.findings == []


def test_a_slab_with_no_joists_on_it_is_the_floor(house):
    walls = without(house("gable"), BASE + "|Joist.*|Rim.*")
    slab = box("Foundation", (0, 7), (0, 10), (0, 0.819))
    tests = judge(adding(walls, slab), STRICT, constraints=TASK).tests
    assert (tests["enclosure"], tests["matches_task"]) == (True, True)


@pytest.mark.parametrize(("seat", "holds"), [(0.002, False), (0.013, False), (0.017, True)])
def test_a_joist_needs_15_mm_of_its_sill(seat, holds):
    joists = moved(floor(3.0), "Sill_0", (seat - 0.14, 0, 0))
    assert judge(joists, STRICT).tests["cantilever"] is holds
    assert judge(joists).tests["cantilever"]


def deck(height, *under):
    """Half of a 4 × 2.476 m deck stands on `under`, at x = -0.07."""
    wall = box("Foundation", (3.72, 3.86), (-T, 2.5), (0, height))
    return adding(moved(floor(3.72), ".*", (0, 0, height)), wall, *under)


def stacked(shared):
    ys, off = (0.032, 2.4064), 0.14 - shared
    upper = [box(f"Post_{n}", (-0.14, 0), at(y, 0.14), (0.5, 1)) for n, y in enumerate(ys)]
    lower = [
        box(f"Post_Low_{n}", (-0.14 - off, -off), at(y + off, 0.14), (0, 0.5))
        for n, y in enumerate(ys)
    ]
    return judge(deck(1, *upper, *lower), STRICT)


def test_a_post_crushes_on_the_area_that_it_shares():
    post = stacked(0.02).loads.members["Post_0"]
    assert post.governs == "crushing"
    assert post.utilisation == pytest.approx(post.load * 1000 / (1350 * PSI * 0.02**2), rel=0.01)
    assert post.utilisation > 1


def test_the_finding_says_that_a_post_stands_on_an_edge():
    found = stacked(0.005).findings_of("cantilever")[0]
    assert "only on the edge of Post_Low" in found.message
    assert "15 mm" in found.fix


def slender(house):
    return [each for each in judge(house, STRICT).findings if each.unit == "L/d"]


@pytest.mark.parametrize(
    ("depth", "height", "passes"), [(0.089, 4.4, True), (0.089, 4.5, False), (0.14, 6.8, True)]
)
def test_a_bearing_stud_is_at_most_50_times_its_depth(depth, height, passes):
    studs = (box(f"Stud_{n}", at(-0.07, depth), at(n * 0.4064), (0, height)) for n in range(7))
    assert (not slender(deck(height, *studs))) is passes


def test_a_pole_that_carries_nothing_may_be_slender():
    assert not slender(frame(box("Post", at(0, 0.089), at(0, 0.089), (0, 6))))


@pytest.mark.parametrize("seed", range(3))
def test_rounding_does_not_thread_a_joist_on_the_sill_under_it(seed):
    joists = jittered(moved(floor(3.0), "Sill_0", (0.002 - 0.14, 0, 0)), 1e-6, seed)
    assert len(judge(joists, STRICT).findings_of("cantilever")[0].members) == 7


@pytest.mark.parametrize(("sunk", "fails"), [(0, False), (0.03, True)])
def test_steps_stand_on_stringers_that_are_cut_level_at_the_ground(house, sunk, fails):
    # At 3 in 4, the upper corner of a 2x12's square end lies 0.143 × 0.8 m above its centre line.
    foot = -0.143 * 0.8 - sunk
    stringers = [
        stick(f"Stringer_{x}", (x, -1.05, foot), (x, -0.05, foot + 0.75), depth=0.286)
        for x in (3, 4)
    ]
    treads = [
        box(f"Tread_{n}", (3.019, 3.981), at(y, 0.235), at(foot + 0.75 * (y + 1.05)))
        for n, y in enumerate((-0.65, -0.4, -0.15))
    ]
    verdict = judge(adding(house("gable"), *stringers, *treads), STRICT, constraints=TASK)
    assert verdict.failed_tests == ["roles"] * fails


def test_walls_may_stand_on_floorboards_across_the_joists(house):
    raised = moved(house("gable"), f"{WALLS}|{ROOF}", (0, 0, 0.019))
    boards = [
        box(f"Board_{n}", at(0.07 + 0.14 * n, 0.14), (0, 10), (0.819, 0.838)) for n in range(50)
    ]
    assert judge(adding(raised, *boards), STRICT, constraints=TASK).findings == []


@pytest.mark.parametrize("size", [(7, 10), (1, 2.5)])
def test_a_subfloor_passes_the_walls_load_straight_down(house, size):
    sheets = [
        box(f"Subfloor_{x}_{y}", (x, x + size[0]), (y, y + size[1]), (0.819, 0.837))
        for x, y in product(np.arange(0, 7, size[0]), np.arange(0, 10, size[1]))
    ]
    raised = moved(house("gable"), f"{WALLS}|{ROOF}", (0, 0, 0.018))
    bare, decked = (judge(each, STRICT) for each in (house("gable"), adding(raised, *sheets)))
    assert decked.findings == []
    for name, member in bare.loads.members.items():
        assert decked.loads.members[name].load == pytest.approx(member.load, rel=0.02, abs=0.01)
    assert not judge(raised, STRICT).all_passed


def test_sheathing_on_a_wall_is_to_be_deleted(house):
    sheet = box("Sheathing", (0, 1.22), (-0.012, 0), (0.8, 3.2))
    (found,) = judge(adding(house("gable"), sheet), STRICT).findings
    assert (found.test, list(found.members)) == ("roles", ["Sheathing"])
    assert "Delete" in found.fix


@pytest.mark.parametrize(("name", "passes"), [("Tread", True), ("Plank", False)])
def test_treads_are_sawn_to_fit_and_lie_in_the_cuts_of_their_stringer(name, passes):
    stringer = stick("Stringer", (0.5, 0, 0), (0.5, 1, 0.75), depth=0.273)
    tread = box(name, (0, 1), (0.36, 0.64), (0.36, 0.398))
    tests = judge(frame(stringer, tread), STRICT).tests
    assert (tests["clashes"], tests["lumber_dimensions"]) == (passes, passes)


@pytest.mark.parametrize(("name", "passes"), [("Stringer", True), ("Brace", False)])
def test_a_stringer_is_sawn_to_fit_before_it_has_treads(name, passes):
    stringer = stick(name, (0.5, 0, 0), (0.5, 1, 0.75), depth=0.273)
    assert judge(frame(stringer), STRICT).tests["lumber_dimensions"] is passes


@pytest.mark.parametrize(("top", "passes"), [(0.435, True), (0.6, False)])
def test_a_squash_block_within_a_floor_does_not_buckle_with_its_post(top, passes):
    """As thin as the block, the post's 2.6 m would be L/d = 68."""
    y = 3 * 0.4064
    blocks = [box(f"Block_{n}", (-0.14, 0), at(y + n * T), (0.2, top)) for n in (-1, 1)]
    post = box("Post", (-0.14, 0), at(y, 0.14), (top, 2.9))
    beam = box("CenterBeam", (-0.14, 0), (y - 0.6, y + 0.6), (2.9, 3.1))
    joist = box("FloorJoist_Up", (-0.14, 3.4), at(y), (3.1, 3.335))
    wall = box("Foundation", (3.2, 3.4), at(y, 0.3), (0, 3.1))
    house = adding(floor(3), *blocks, post, beam, joist, wall)
    slender = [each for each in judge(house, STRICT).findings if each.unit == "L/d"]
    assert (not slender) is passes
