"""Gaps in small floors and walls, and the openings that are none."""

import pytest
from frames import (
    T,
    adding,
    at,
    blamed,
    box,
    floor,
    frame,
    parts,
    roof,
    stick,
    without,
)
from housewright.validation.frame.rules import judge


@pytest.mark.parametrize(("spacing", "passes"), [(0.66, True), (0.67, False)])
def test_joists_may_be_660_mm_apart(spacing, passes):
    assert judge(floor(3, spacing=spacing)).tests["gap_detection"] == passes


def test_the_line_of_a_flush_beam_is_no_gap():
    sills = [box(f"Sill_{x}", (x, x + 0.14), (0, 4), (0, 0.2)) for x in (0, 5.86)]
    sills += [box(f"Sill_End{y}", (0.14, 5.86), (y, y + 0.14), (0, 0.2)) for y in (0, 3.86)]
    rims = [box(f"Rim_{y}", (0, 6), (y, y + T), (0.2, 0.435)) for y in (0, 4 - T)]
    beam = box("CenterBeam", at(3, 0.14), (T, 4 - T), (0.2, 0.435))
    joists = [
        box(f"Joist_{x[0]}_{n}", x, at(n * 0.4), (0.2, 0.435))
        for x in ((0, 2.93), (3.07, 6))
        for n in range(1, 10)
    ]
    assert judge(
        frame(*sills, *rims, beam, *joists, *parts(roof([(0, 0), (3, 2), (6, 0)], 11)))
    ).tests["gap_detection"]


def opened(*bays, header=2.4, tails=False):
    """Ten joists over 3.6 m. Each bay lacks the two after its first, and has a header."""
    house = floor(3.6, count=10)
    for first in bays:
        y = (first * 0.4064 + T / 2, (first + 3) * 0.4064 - T / 2)
        house = without(house, f"Joist_({first + 1}|{first + 2})")
        house = adding(house, box(f"Header_{first}", (header, header + T), y, (0.2, 0.435)))
        for n in (first + 1, first + 2) * tails:
            tail = box(f"Joist_Tail_{n}", (header + T, 3.74), at(n * 0.4064), (0.2, 0.435))
            house = adding(house, tail)
    return house


@pytest.mark.parametrize(
    ("bays", "how", "passes"),
    [
        ([3], {"tails": True}, True),
        ([3], {"header": 3.2}, True),
        ([3], {}, False),
        ([0, 3, 6], {}, False),
        ([0, 3, 6], {"header": 3.2}, False),
        ([0, 3, 6], {"tails": True}, False),
    ],
)
def test_an_opening_has_tails_behind_its_header_and_is_not_the_whole_floor(bays, how, passes):
    assert judge(opened(*bays, **how)).tests["gap_detection"] is passes


@pytest.mark.parametrize(("header", "passes"), [(3.65, True), (3.9, False)])
def test_a_stairwell_that_fills_a_span_has_its_header_over_the_support(header, passes):
    house = opened(3, header=header)
    longer = [box(f"Joist_{n}", (-0.14, 4.2), at(n * 0.4064), (0.2, 0.435)) for n in (3, 6)]
    house = adding(without(house, "Joist_[36]"), *longer)
    assert judge(house).tests["gap_detection"] is passes


def test_a_floor_between_two_rims_is_not_itself_an_opening():
    """Seen from a rim, a joist under a rafter is like a header across the whole floor."""
    ys, up = (-T / 2, 9 * 0.4064 + T / 2), (0.2, 0.435)
    rims = [box(f"Rim_{x}", (x, x + T), ys, up) for x in (-0.14 - T, 3.74)]
    sills = [box(f"Sill_End_{y}", (-0.2, 3.8), at(y, 0.14), (0, 0.2)) for y in ys]
    rafter = stick("Rafter", (0, 8 * 0.4064, 0.52), (2, 8 * 0.4064, 2.5))
    house = adding(opened(1, tails=True), *rims, *sills, rafter)
    assert judge(house).tests["gap_detection"]


@pytest.mark.parametrize(
    ("closer", "header", "passes"),
    [
        ("Rim_Well", "Header", True),
        ("Joist_Well", "Header", True),
        ("Rim_Well", "CenterBeam", True),
        ("Joist_Well", "CenterBeam", False),
    ],
)
def test_a_member_that_closes_a_stairwell_may_face_its_header(closer, header, passes):
    ys, up = (0.4064 + T / 2, 8 * 0.4064 - T / 2), (0.2, 0.435)
    tails = [box(f"Joist_Tail_{n}", (-0.14, 2.6), at(n * 0.4064), up) for n in range(2, 8)]
    plies = [box(f"{header}_{n}", (2.6 + n * T, 2.6 + (n + 1) * T), ys, up) for n in range(3)]
    well = [box(closer, (3.6, 3.6 + T), ys, up), box("Rim", (3.74 - T, 3.74), ys, up)]
    house = adding(without(floor(3.6, count=10), "Joist_[2-7]"), *tails, *plies, *well)
    assert judge(house).tests["gap_detection"] is passes


@pytest.mark.parametrize(("on_posts", "gap"), [("Ridge", False), ("TopPlate", True)])
def test_a_runner_under_a_ridges_posts_is_no_wall(on_posts, gap):
    xs, ys = at(1.5, 0.14), (0, 2.4)
    runner = box("Plate", xs, ys, (0.435, 0.435 + T))
    posts = [box(f"Post_{y}", xs, at(y, 0.14), (0.435 + T, 2.5)) for y in (0.07, 2.33)]
    top = box(on_posts, xs, ys, (2.5, 2.5 + (T if gap else 0.286)))
    assert ("Plate" in blamed(adding(floor(3), runner, *posts, top), "gap_detection")) is gap


@pytest.mark.parametrize(("foot", "gap"), [(0, False), (1.5, True)])
def test_a_post_that_runs_through_a_sole_plate_counts_as_a_stud(foot, gap):
    plate = box("SolePlate", (0, 1.2), at(0, 0.14), (0.4, 0.438))
    studs = [box(f"Stud_{x}", at(x), at(0, 0.14), (0.438, 2.8)) for x in (T / 2, 1.2 - T / 2)]
    post = box("Post", at(0.6, 0.14), at(0, 0.14), (foot, 2.8))
    pier = box("Post_Pier", at(0.6, 0.1), at(0, 0.1), (0, 0.44))
    assert bool(blamed(frame(plate, *studs, post, pier), "gap_detection")) is gap


def test_cross_bridging_is_no_joist_whatever_its_name():
    cross = stick("Joist_Cross", (1.5, T / 2, 0.23), (1.5, 0.4064 - T / 2, 0.405), depth=T)
    assert not blamed(adding(floor(3), cross), "gap_detection")
