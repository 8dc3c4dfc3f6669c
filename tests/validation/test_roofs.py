"""What holds a rafter, on small roofs."""

import math

import numpy as np
import pytest
from frames import T, adding, at, blamed, box, changed, frame, renamed, roof, stick, without
from housewright.validation.frame.rules import judge

ALONG = (-T / 2, 2.4 + T / 2)
GABLE = [(0, 0.05), (5, 2.55), (10, 0.05)]


def ends_held(house):
    return judge(house).tests["dual_end_connection"]


def test_a_rafters_span_is_measured_in_plan():
    (finding,) = judge(roof(GABLE, depth=0.089)).findings_of("span_limits")
    assert finding.measured == pytest.approx(5 - 0.07, abs=0.08)
    assert len(finding.members) == 14


@pytest.mark.parametrize(
    ("profile", "holds"),
    [
        (GABLE, True),
        ([(0, 0.02), (1, 2), (3, 3), (5, 2), (6, 0.02)], True),  # a gambrel
        ([(0, 0.05), (3, -1.4), (6, 0.05)], False),  # upside down
        ([(0, 0.05), (3, 0.2), (6, 0.05)], False),  # a splice in mid-air
    ],
    ids=["gable", "gambrel", "upside down", "splice"],
)
def test_rafters_prop_each_other_only_as_an_arch(profile, holds):
    assert ends_held(roof(profile)) == holds


def test_a_ridge_with_rafters_on_one_side_only_holds_nothing():
    gable = adding(roof(GABLE), box("Ridge", at(5), ALONG, (4.4, 4.7)))
    assert ends_held(gable)
    assert blamed(without(gable, "Rafter_1.*"), "dual_end_connection") == {
        f"Rafter_0_{n}" for n in range(7)
    }


def purlins(lift, posts):
    """At mid-slope of 38 × 89 rafters, whose centre line is at z = 3.3 there."""
    members = [box(f"Purlin_{x}", at(x, 0.089), ALONG, at(3.3 + lift, 0.089)) for x in (2.5, 7.5)]
    if posts:
        members += [
            box(f"Post_{x}_{y}", at(x, 0.089), at(y, 0.089), (0, 3.26 + lift))
            for x in (2.5, 7.5)
            for y in (0.1, 2.3)
        ]
    return adding(roof(GABLE, depth=0.089), *members)


@pytest.mark.parametrize(
    ("lift", "posts", "carries"),
    [
        (-0.1, True, True),
        (0, True, True),
        (-0.1, False, False),
        (0, False, False),
        (0.11, False, False),
        (0.11, True, False),
    ],
    ids=[
        "under",
        "through",
        "slung under",
        "threaded on nothing",
        "lying on top",
        "on top, on posts",
    ],
)
def test_a_purlin_halves_the_span_only_if_it_is_under_the_rafters_and_carried(lift, posts, carries):
    assert judge(purlins(lift, posts)).tests["span_limits"] == carries


@pytest.mark.parametrize(("eave", "passes"), [(1.1, True), (1.5, False)])
def test_an_eave_may_reach_out_1200_mm(eave, passes):
    rafters = [
        stick(f"Rafter_{s}", (s * (2 + eave), 0, 2.1 - eave / 2), (0, 0, 3.1)) for s in (-1, 1)
    ]
    walls = [box(f"Foundation_{s}", at(s * 2, 0.1), (-1, 1), (0, 2)) for s in (-1, 1)]
    assert ends_held(frame(*rafters, *walls)) == passes


def test_a_strut_on_a_tie_that_hangs_from_the_rafters_does_not_carry_them():
    # Each tie is bolted to its rafters at z = 2.8, and the struts stand on it.
    ties = [box(f"LoftJoist_{n}", (1.45, 8.55), at(n * 0.4), (2.7, 2.9)) for n in range(7)]
    struts = [
        box(f"Stud_{x}_{n}", at(x), at(n * 0.4), (2.9, 3.5)) for x in (3, 7) for n in range(7)
    ]
    finding = judge(adding(roof(GABLE, depth=0.089), *ties, *struts)).findings_of("span_limits")[-1]
    assert finding.members[0].startswith("Rafter")
    assert finding.measured > 4.8


def test_coverage_is_the_share_of_the_footprint_within_350_mm_of_a_rafter():
    joists = [box(f"Joist_{n}", (0.2, 9.8), at(n * 0.4), (0.1, 0.3)) for n in range(21)]
    (finding,) = judge(adding(roof(GABLE), *joists)).findings_of("roof_coverage")
    assert finding.measured == pytest.approx((2.4 + T + 0.35) / (8 + T), abs=0.002)


@pytest.mark.parametrize("pitch", [25, 45, 55, 70])
def test_a_square_ended_rafter_stands_on_its_heel(pitch):
    angle = math.radians(pitch)
    for gap in (-0.06, -0.03, 0, 0.03):
        foot = gap + 0.092 * math.cos(angle)  # puts the lowest corner at this gap
        rafters = roof([(0, foot), (2, foot + 2 * math.tan(angle)), (4, foot)])
        assert ends_held(rafters), gap


def test_a_purlin_on_one_post_carries_only_the_rafters_near_it():
    named = blamed(without(purlins(-0.1, posts=True), r"Post_.*_2\.3"), "span_limits")
    assert named == {f"Rafter_{side}_{n}" for side in (0, 1) for n in (4, 5, 6)}


@pytest.mark.parametrize(("depth", "passes"), [(0.13, True), (0.11, False)])
def test_a_purlin_is_sized_for_the_roof_on_it(depth, passes):
    def planed(centre, axes, half):
        return centre - (0, 0, (depth - 0.089) / 2), axes, np.array([0.019, half[1], depth / 2])

    # 20 psf on half of each rafter's 5 m, over the 2.11 m between the posts.
    load, span = 20 * 47.88 * 2.47, 2.2 - 0.089
    sag = 5 * load * span**4 / (384 * 1.6e6 * 6894.757 * T * depth**3 / 12)
    assert (sag <= 1.08 * span / 180) == passes
    found = judge(changed(purlins(-0.1, posts=True), "Purlin.*", planed)).findings_of("deflection")
    assert [f.measured for f in found] == pytest.approx([] if passes else [sag * 1000], rel=0.05)


def test_a_slender_purlin_that_the_rafters_do_not_need_is_no_fault():
    def with_purlin(depth):
        house = roof(GABLE, count=15, depth=depth)
        z = 3.3 - depth / 2 / math.cos(math.atan(0.5)) - 0.05
        posts = [box(f"Post_{y}", at(2.5, 0.089), at(y, 0.089), (0, z - 0.04)) for y in (0, 5.6)]
        return adding(house, box("Purlin", at(2.5), (0, 5.6), at(z, 0.08)), *posts)

    assert blamed(with_purlin(0.184), "deflection") == set()
    assert "Purlin" in blamed(with_purlin(0.089), "deflection")


@pytest.mark.parametrize("name", ["Ridge", "Header", "Porch_Beam"])
@pytest.mark.parametrize(("depth", "passes"), [(0.286, True), (0.089, False)])
def test_a_single_slope_needs_a_stiff_beam_at_its_top(name, depth, passes):
    slope = without(roof([(0, 0.05), (3, 1.05)], count=13), "Foundation_1")
    beam = box(name, at(2.9, 0.089), (-0.1, 4.9), (2.9 - depth, 2.9))
    posts = [box(f"Post_{y}", at(2.9, 0.089), at(y, 0.089), (0, 2.9 - depth)) for y in (0, 4.8)]
    house = adding(slope, beam, *posts)
    assert ends_held(house)
    assert blamed(house, "deflection") == (set() if passes else {name})


def trusses(webs):
    """38 × 89 chords over 8 m at 610 mm, where such a ceiling joist may span 3.09 m."""
    ties = [box(f"Joist_Ceiling_{n}", (-0.07, 8.07), at(n * 0.61), (2, 2.089)) for n in range(5)]
    webs = [
        stick(f"Web_{k}_{n}", (x, n * 0.61, z), (x2, n * 0.61, z2), depth=0.089)
        for k, ((x, z), (x2, z2)) in enumerate(webs)
        for n in range(5)
    ]
    return adding(roof([(0, 0.05), (4, 2.05), (8, 0.05)], 5, 0.61, depth=0.089), *ties, *webs)


LONG_WEBS = [((2.67, 2.05), (4, 4.0)), ((5.33, 2.05), (4, 4.0))]
SHORT_WEBS = [((2.67, 2.05), (2, 3.03)), ((5.33, 2.05), (6, 3.03))]


@pytest.mark.parametrize("tie", ["Joist_Ceiling", "Rafter_Tie", "BottomChord"])
def test_a_fink_truss_of_light_chords_passes(tie):
    verdict = judge(renamed(trusses(LONG_WEBS + SHORT_WEBS), "Joist_Ceiling", tie))
    assert verdict.tests["span_limits"] and verdict.tests["deflection"]


def test_webs_that_make_no_triangle_from_the_apex_do_not_hold_the_tie():
    assert "Joist_Ceiling_2" in blamed(trusses(SHORT_WEBS), "span_limits")
    assert "Rafter_0_2" in blamed(trusses(LONG_WEBS), "span_limits")


@pytest.mark.parametrize(("spacing", "passes"), [(0.61, True), (0.76, False)])
def test_a_wide_hip_is_measured_to_its_near_face(spacing, passes):
    # Seen from the jack's middle, the hip's centre line is 60 mm farther than the next jack would be.
    half = (spacing + 0.06) * 2
    jack = stick("Jack_Rafter", (0, half, 2.05), (half, half, 2.05 + half / 2))
    hip = stick("Hip", (0, 0, 2.05), (3, 3, 3.55), width=0.14)
    wall = box("Foundation", at(0, 0.14), (0, half + 0.1), (0, 2))
    assert (not blamed(frame(jack, hip, wall), "gap_detection") & {"Jack_Rafter"}) == passes


@pytest.mark.parametrize(("aside", "held"), [(T, True), (T + 0.06, False)])
def test_an_a_frames_rafter_is_bolted_to_the_face_of_its_joist(aside, held):
    # The joist ends 0.2 m past its sill, and the rafter runs on 0.25 m below the joist's middle.
    sills = [box(f"Sill_{x}", at(x, 0.14), (-1, 1), (0, 0.5)) for x in (-2.53, 2.53)]
    joist = box("Joist", (-2.8, 2.8), at(aside), (0.5, 0.684))
    pair = [stick(f"Rafter_{s}", (s * 2.925, 0, 0.342), (0, 0, 6.192)) for s in (-1, 1)]
    assert ends_held(frame(*sills, joist, *pair)) is held


@pytest.mark.parametrize(("height", "held"), [(2.038, True), (2.6, False)])
def test_gable_studs_stand_on_a_tie_that_lies_on_the_walls_but_not_on_a_collar(height, held):
    plates = [box(f"Plate_{x}", at(x, 0.14), ALONG, (2, 2.038)) for x in (0, 6)]
    tie = box("Rafter_Tie", (-0.07, 6.07), at(T), (height, height + 0.14))
    stud = box("Stud", at(2), (-0.03, 0.059), (height + 0.14, 3.35))
    house = adding(roof([(0, 0.1), (3, 2.1), (6, 0.1)]), *plates, tie, stud)
    assert ("Stud" not in blamed(house, "dual_end_connection")) is held


@pytest.mark.parametrize(("off", "sags"), [(0, False), (0.06, True)])
@pytest.mark.parametrize("name", ["Header", "Plate", "Purlin"])
def test_a_board_across_the_face_of_studs_is_a_ledger_by_any_name(name, off, sags):
    # Free of the studs it hangs between two posts, and 1.4 kN/m over 5.8 m sags it 220 mm, not 35.
    ys = np.arange(15) * 0.4
    studs = [box(f"Stud_{n}", (3 + off, 3.089 + off), at(y), (0, 4)) for n, y in enumerate(ys)]
    posts = [box(f"Post_{y}", (2.9, 3), at(y, 0.1), (0, 4)) for y in (-0.15, 5.75)]
    board = box(name, (3 - T, 3), (-0.1, 5.7), (2.93, 3.07))
    wall = box("Foundation", at(0, 0.14), (-0.1, 5.7), (0, 2))
    rafters = [stick(f"Rafter_{n}", (0, y, 2.07), (3 - T, y, 3)) for n, y in enumerate(ys)]
    assert (name in blamed(frame(*studs, *posts, board, wall, *rafters), "deflection")) is sags


def test_a_roof_that_floats_over_its_plates_does_not_hang_on_the_corners_of_the_joists():
    # Over the wall's outer face the rafter's underside is 70 mm up, and its centre line 170 mm.
    joists = [box(f"Joist_{n}", (-0.07, 6.07), at(n * 0.4 + T), (2, 2.14)) for n in range(7)]
    walls = [box(f"Foundation_{x}", at(x, 0.14), (-0.1, 2.5), (0, 2)) for x in (0, 6)]
    rafters = without(roof([(-0.47, -0.03), (3, 1.705), (6.47, -0.03)]), "Foundation.*")
    assert not ends_held(adding(rafters, *walls, *joists))


def scissors(chord, crotch=2.85):
    """38 × 89 over 6 m: a half may span 3.09 m as a ceiling joist, and 2.56 m as a rafter."""
    pieces = [(chord, 0, 2.05, 3, crotch), (chord, 6, 2.05, 3, crotch)]
    pieces += [("Web", 3, crotch, x, 2.9) for x in (1.5, 4.5)]  # all but level
    members = [
        stick(f"{name}_{k}_{n}", (x, n * 0.61, z), (x2, n * 0.61, z2), depth=0.089)
        for k, (name, x, z, x2, z2) in enumerate(pieces)
        for n in range(5)
    ]
    members += [box(f"KingPost_{n}", at(3, 0.089), at(n * 0.61), (crotch, 3.75)) for n in range(5)]
    return adding(roof([(0, 0.05), (3, 1.75), (6, 0.05)], 5, 0.61, depth=0.089), *members)


@pytest.mark.parametrize("chord", ["CeilingJoist", "BottomChord"])
def test_a_scissor_truss_holds_by_its_king_post(chord):
    tests = judge(scissors(chord)).tests
    assert all(tests[test] for test in ("span_limits", "deflection", "cantilever", "point_load"))
    assert "Rafter_0_2" in blamed(without(scissors(chord), "KingPost.*"), "span_limits")


def test_chords_nearly_as_steep_as_their_rafters_make_no_truss():
    assert blamed(scissors("CeilingJoist", crotch=3.5), "cantilever")


def test_struts_may_start_part_way_up_a_king_post():
    posts = [box(f"KingPost_{n}", at(4, 0.089), at(n * 0.61), (2.089, 4)) for n in range(5)]
    struts = trusses([((4, 2.5), (2.4, 3.25)), ((4, 2.5), (5.6, 3.25))])
    assert "Rafter_0_2" in blamed(struts, "span_limits")  # 4 m, where 2.56 m is allowed
    assert "Rafter_0_2" not in blamed(adding(struts, *posts), "span_limits")


@pytest.mark.parametrize(
    ("start", "end", "held"),
    [
        ((-0.5, 2.05), (0.3, 2.55), True),
        ((-0.9, 1.8), (-0.1, 2.05), False),  # its end only meets the rafter's
        ((-1.2, 1.6), (0.3, 2.55), False),  # 1.5 m in plan
    ],
)
def test_a_short_sprocket_is_nailed_along_its_rafter(start, end, held):
    sprocket = stick("Rafter_Flare", (start[0], T, start[1]), (end[0], T, end[1]), depth=0.089)
    assert ends_held(adding(roof([(0, 0.02), (2, 3.5), (4, 0.02)]), sprocket)) is held


def with_fly_rafters(y):
    pair = [stick(f"Rafter_End_{x}", (x, y, 2.05), (5, y, 4.55)) for x in (0, 10)]
    return adding(roof(GABLE), *pair)


@pytest.mark.parametrize(("rake", "held"), [(0.59, True), (0.63, False)])
@pytest.mark.parametrize("board", ["Fascia", "Purlin"])
def test_a_fly_rafter_hangs_610_mm_out_on_a_board_along_the_rafters(board, rake, held):
    boards = [box(f"{board}_{x}", at(x), (-rake - T, 2.4), (2.01, 2.15)) for x in (-0.06, 10.06)]
    assert not ends_held(with_fly_rafters(-rake))
    assert ends_held(adding(with_fly_rafters(-rake), *boards)) is held


@pytest.mark.parametrize(("spacing", "wall", "gap"), [(0.6, 1, 0), (0.6, 0, 1), (2, 1, 1)])
def test_lookouts_across_a_gable_wall_stand_in_for_its_rafter(spacing, wall, gap):
    members = []
    for x in np.arange(0.5, 10, spacing):
        z = 4.55 - abs(x - 5) / 2
        members.append(box(f"Lookout_{x}", at(x), (-1.1 + T / 2, -T / 2), at(z, 0.089)))
        members += [box(f"Stud_{x}", at(x), at(-0.55, 0.089), (0, z - 0.0445))] * wall
    assert bool(blamed(adding(with_fly_rafters(-1.1), *members), "gap_detection")) == gap


@pytest.mark.parametrize(("lift", "held"), [(0, True), (0.13, False)])
def test_a_valley_board_that_lies_on_a_rafter_does_not_hold_it(lift, held):
    rafter = without(roof([(0, 0.05), (4, 2.05)], count=1), "Foundation_1")
    ends = (3.3, -0.5, 3.7 + lift), (4.3, 0.5, 4.2 + lift)
    assert ends_held(adding(rafter, stick("Valley", *ends, width=0.089, depth=T))) is held
