"""Thrust, ties and ridge beams, on a bare 6 m roof whose centre lines start on its walls."""

import numpy as np
import pytest
from frames import T, adding, at, box, frame, roof, stick, without
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT

W = 30 * 47.88 * 0.4 / 1000  # kN for each metre of a rafter in plan
YS = np.arange(7) * 0.4
SEAT = 0.06  # from the wall's top up to the rafter's centre line


def gable(rise=2.0, ridge=3.0):
    return roof([(0, SEAT), (ridge, SEAT + rise), (6, SEAT)])


def ties(height=0.0, ys=YS, rise=2.0):
    inset = max(height - SEAT, 0) / rise * 3 - 0.07
    return [
        box(f"Collar_{n}", (inset, 6 - inset), at(y + T), (2 + height, 2.089 + height))
        for n, y in enumerate(ys)
    ]


def on_ridge(width, depth, rise=2.0):
    top = 2 + SEAT + rise - 0.06
    posts = (box(f"Post_{y}", at(3, 0.14), at(y, 0.14), (0, top - depth)) for y in (-0.5, 2.9))
    return adding(
        gable(rise), box("Ridge", at(3, width), (-0.57, 2.97), (top - depth, top)), *posts
    )


def thrust(house):
    return judge(house, STRICT).findings_of("roof_thrust")


def load(house, name):
    return judge(house, STRICT).loads.members[name]


def test_untied_rafters_push_with_the_force_of_a_three_hinged_arch():
    (found,) = thrust(gable())
    assert found.measured == pytest.approx(W * 6**2 / (8 * 2.0), rel=0.05)
    assert len(found.members) == 14


@pytest.mark.parametrize(
    ("height", "holds"), [(0, True), (0.65, True), (0.85, False), (1.5, False)]
)
def test_a_tie_holds_in_the_lowest_third(height, holds):
    assert (not thrust(adding(gable(), *ties(height)))) is holds


@pytest.mark.parametrize(("every", "loose"), [(3, 0), (4, 4)])
def test_a_tie_serves_the_rafters_within_660_mm(every, loose):
    found = thrust(adding(gable(), *ties(ys=YS[::every])))
    assert sum(len(each.members) for each in found) == loose


def test_a_raised_tie_bends_the_rafters_more():
    """At a = 0.3 of the run it adds P = (wL/2) / 0.7; the moment at the tie is then 2.04 wL²/8."""
    low, high = (
        load(adding(gable(), *ties(height)), "Rafter_0_3").utilisation for height in (0, SEAT + 0.6)
    )
    assert high / low == pytest.approx(2.04, rel=0.08)


def test_ties_do_not_hold_a_pitch_under_3_in_12():
    assert not thrust(adding(gable(0.8), *ties()))
    assert "3:12" in thrust(adding(gable(0.6), *ties()))[0].fix
    assert not thrust(on_ridge(0.14, 0.286, rise=0.6))


def test_an_uneven_pair_loads_its_walls_as_a_simple_span_does():
    """With the feet level, the thrust has no lever, so each wall takes half."""
    tied = adding(gable(ridge=1.8), *ties())
    assert [load(tied, f"Rafter_{side}_3").load for side in (0, 1)] == pytest.approx(
        [3 * W] * 2, rel=0.05
    )


def test_a_ridge_beam_takes_half_the_roof_and_needs_no_ties():
    house = on_ridge(0.14, 0.286)
    own_weight = 0.14 * 0.286 * 3.54 * 4.905
    assert not thrust(house)
    assert load(house, "Ridge").load == pytest.approx(
        3 * W / 0.4 * (2.4 + T) + own_weight, rel=0.05
    )
    assert thrust(without(house, "Post.*"))


@pytest.mark.parametrize("width", [T, 0.089])
def test_a_ridge_too_weak_to_be_a_beam_needs_ties(width):
    weak = on_ridge(width, 0.14)
    assert thrust(weak)
    tied = judge(adding(weak, *ties()), STRICT)
    assert (tied.tests["roof_thrust"], tied.tests["capacity"]) == (True, True)


def test_a_gambrels_knees_need_their_collars(house):
    (found,) = thrust(without(house("barn"), r"Collar(\.\d+)?"))
    assert all(name.startswith("Rafter_Upper") for name in found.members)


@pytest.mark.parametrize(("eave", "passes"), [(0.6, True), (0.63, False)])
def test_an_eave_may_reach_610_mm(eave, passes):
    walls = (box(f"Foundation_{x}", (x, x + 0.14), (0, 1), (0, 2)) for x in (0, 3))
    house = frame(*walls, stick("Rafter", (-eave, 0.5, 2.092), (3.3, 0.5, 2.092)))
    assert judge(house, STRICT).tests["cantilever"] is passes


@pytest.mark.parametrize(("rake", "passes"), [(0.55, True), (0.7, False)])
def test_a_rake_may_reach_610_mm(rake, passes):
    walls = (box(f"Foundation_{x}", (x, x + 0.14), (0, 1), (0, 2)) for x in (0, 3))
    rafters = (
        box(name, (0, 3.14), y, (2, 2.184))
        for name, y in (("Rafter", (0, T)), ("Fly_Rafter", (-rake - T, -rake)))
    )
    lookouts = (
        box(f"Lookout_{n}", at(0.1 + 0.58 * n), (-rake, 0), (2.095, 2.184)) for n in range(6)
    )
    assert judge(frame(*walls, *rafters, *lookouts), STRICT).tests["cantilever"] is passes


def test_a_lean_to_hangs_half_its_load_on_the_wall_behind():
    studs = (box(f"Stud_{n}", (3 + T, 3.178), at(y), (0, 4)) for n, y in enumerate(YS))
    board = box("Ridge", (3, 3 + T), (-T, 2.44), (2.9, 3.135))
    house = adding(roof([(0, SEAT), (3, 1.03), (6, SEAT)]), *studs, board)
    house = without(house, "Rafter_1.*|Foundation_1")
    assert not thrust(house)
    assert load(house, "Stud_3").load == pytest.approx(1.5 * W + T * 0.14 * 4 * 4.905, rel=0.08)


def fink(webs):
    """38 × 89 chords over 6 m, where such a tie could not span alone."""
    chords = (box(f"Ceiling_Joist_{n}", (-0.07, 6.07), at(y), (2, 2.089)) for n, y in enumerate(YS))
    webs = (
        stick(f"Piece_{k}_{n}", (x, y, z), (x2, y, z2), depth=0.089)
        for k, (x, z, x2, z2) in enumerate(webs)
        for n, y in enumerate(YS)
    )
    return adding(roof([(0, 0.05), (3, 1.55), (6, 0.05)], depth=0.089), *chords, *webs)


def test_a_truss_carries_its_panel_points_to_its_heels():
    webs = [(2, 2.05, 3, 3.5), (4, 2.05, 3, 3.5), (2, 2.05, 1.5, 2.78), (4, 2.05, 4.5, 2.78)]
    verdict = judge(fink(webs), STRICT)
    assert [
        finding.message
        for finding in verdict.findings
        if finding.test in ("capacity", "roof_thrust", "clashes")
    ] == []
    assert verdict.loads.reactions == pytest.approx(verdict.loads.applied, rel=1e-4)
    assert verdict.loads.members["Foundation_0"].load == pytest.approx(
        verdict.loads.applied / 2, rel=1e-3
    )
    assert not judge(fink(webs[2:]), STRICT).tests["capacity"]


@pytest.mark.parametrize(
    ("lap", "propped", "holds"),
    [(0, False, False), (0.05, False, False), (0.08, False, True), (0, True, True)],
)
def test_a_splice_in_a_tie_is_lapped_or_lies_on_a_support(lap, propped, holds):
    pieces = [
        box(f"Collar_{n}_{x[0]}", x, at(y + T + aside), (2, 2.089))
        for n, y in enumerate(YS)
        for x, aside in (((-0.07, 3 + lap), 0), ((3, 6.07), T if lap else 0))
    ]
    wall = [box("Foundation_Mid", at(3, 0.14), (-T, 2.6), (0, 2))] * propped
    assert (not thrust(adding(gable(), *pieces, *wall))) is holds


def test_a_header_between_tied_rafters_takes_the_thrust_of_its_cripple():
    def above(x):
        return 2 + SEAT + x * 2 / 3

    header = box("Header", at(1.5, 0.076), (0.819, 1.581), at(above(1.5), 0.235))
    cripple = stick("Rafter_Cripple", (1.538, 1.2, above(1.538)), (3, 1.2, above(3)))
    assert not thrust(adding(without(gable(), "Rafter_0_3"), header, cripple, *ties()))


def test_a_header_ties_no_rafter_that_has_a_seat_of_its_own():
    headers = (
        box(f"Header_{x}", at(x), (0.019, 2.381), at(2 + SEAT + 2 / 3, 0.14)) for x in (1, 5)
    )
    (found,) = thrust(adding(gable(), *headers, *ties(ys=(-2 * T, 2.4))))
    assert {name[-1] for name in found.members} == set("234")  # over 0.66 m from either tie


@pytest.mark.parametrize(
    ("chords", "webs"),
    [
        ([(-0.07, 2.0445, 6.07, 2.0445)], [(2, 2.05, 3, 3), (2, 2.05, 1.2, 2.44)]),
        ([(0, 2.05, 3, 2.45), (6, 2.05, 3, 2.45)], [(3.001, 2.45, 3, 3), (3, 2.45, 1.4, 2.5)]),
    ],
    ids=["fink", "scissor"],
)
def test_a_low_truss_is_tied_and_brings_all_its_load_to_its_heels(chords, webs):
    # At 4:12 a panel point lies as near the tie as a rafter's seat may.
    webs = webs + [(6 - x, z, 6 - x2, z2) for x, z, x2, z2 in webs if abs(x - x2) > 0.01]
    pieces = (
        stick(f"{name}_{k}_{n}", (x, y, z), (x2, y, z2), depth=0.089)
        for name, lines in (("Ceiling_Joist", chords), ("Web", webs))
        for k, (x, z, x2, z2) in enumerate(lines)
        for n, y in enumerate(YS)
    )
    verdict = judge(adding(roof([(0, 0.04), (3, 1.04), (6, 0.04)], depth=0.089), *pieces), STRICT)
    assert all(verdict.tests[test] for test in ("capacity", "roof_thrust", "roles"))
    assert verdict.loads.members["Foundation_0"].load == pytest.approx(
        verdict.loads.applied / 2, rel=0.01
    )


@pytest.mark.parametrize(
    ("tied", "height", "holds"), [(YS, 0, True), (YS[1:], 0, False), (YS, 1, False)]
)
def test_a_barge_rafter_on_lookouts_shares_a_low_tie_within_660_mm(tied, height, holds):
    # The first tie is 0.44 m from the barge rafters, and the second 0.84 m.
    barges = (stick(f"Barge_Rafter_{x}", (x, -0.4, 2 + SEAT), (3, -0.4, 4 + SEAT)) for x in (0, 6))
    lookouts = (
        box(f"Lookout_{x}", at(x), (T / 2 - 0.4, -T / 2), at(4 + SEAT - abs(x - 3) / 1.5, 0.089))
        for x in (0.1, 1.4, 4.6, 5.9)
    )
    found = thrust(adding(gable(), *barges, *lookouts, *ties(height, tied)))
    assert ("Barge_Rafter_0" not in {name for each in found for name in each.members}) is holds


def test_a_valley_does_not_rest_on_the_stub_of_a_jack_that_rests_on_it():
    valley = stick("Valley", (0, 0, 2), (2, 2, 3.5), width=0.089)
    posts = [box(f"Post_{x}", at(x, 0.14), at(x, 0.14), (0, z)) for x, z in ((0, 1.95), (2, 3.4))]
    stub = box("Rafter_Jack", at(1.85), (1.87, 1.99), (3.35, 3.46))
    timber = 0.089 * 0.184 * np.hypot(2 * 2**0.5, 1.5) * 500 * 9.81 / 1000
    roofed = 30 * 47.88 * 0.61 * 0.12 / 1000  # a lone rafter has the widest spacing
    carried = load(frame(valley, *posts, stub), "Valley").load
    assert carried == pytest.approx(timber + roofed, abs=0.002)
