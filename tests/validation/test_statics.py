"""Loads, design values and joints, each against a hand calculation."""

import numpy as np
import pytest
from cheats import TASK
from frames import T, adding, at, box, floor, frame, moved, renamed, without
from housewright.base.errors import HarnessError
from housewright.validation.frame.judging import judge
from housewright.validation.frame.solver import equilibrium, solution
from housewright.validation.frame.strict import DREAMHOUSE
from labelled import labelled

PSF, PSI, SPACING = 0.04788, 6.8948, 0.4064  # kPa, kPa, m
FLOOR = 50 * PSF


def member(house, name, **options):
    return judge(house, **options).loads.members[name]


def test_a_joist_takes_its_strip_of_floor_and_sags_as_a_beam():
    joist = member(floor(3.7), "Joist_3")
    line, inertia = FLOOR * SPACING, T * 0.235**3 / 12
    assert joist.load == pytest.approx(line * 3.98, rel=0.005)
    allowed = 900 * PSI * 1.1 * 1.15 * T * 0.235**2 / 6
    assert (joist.utilisation, joist.governs) == (
        pytest.approx(line * 3.72**2 / 8 / allowed, rel=0.01),
        "bending",
    )
    sag = 5 * line * 3.72**4 / 384 / (1.6e6 * PSI * inertia)
    assert joist.displacement == pytest.approx((0, 0, -sag), rel=0.03)


def test_the_ground_takes_the_floor_the_ceiling_the_roof_and_the_timber(house):
    gable = house("gable")
    bare = [not name.startswith(("Joist", "Rafter", "CeilingJoist")) for name in gable.names]
    timber = 8 * gable.boxes.half[bare].prod(axis=1).sum() * 4.905
    surfaces = (6.924 * 9.962 * 50 + 7 * 9.34 * 15 + 7.7 * 9.962 * 30) * PSF
    loads = judge(gable).loads
    assert loads.reactions == pytest.approx(surfaces + timber, rel=0.02)
    assert loads.reactions == pytest.approx(loads.applied, abs=0.002)


def test_a_load_that_the_ground_does_not_take_is_our_error(house, monkeypatch):
    monkeypatch.setattr(solution.Solution, "reactions", 1.0)
    with pytest.raises(HarnessError, match="the script is not at fault"):
        judge(house("gable"))


def test_a_solve_that_does_not_settle_is_never_a_pass(house, monkeypatch):
    monkeypatch.setattr(equilibrium, "MOST_STEPS", 1)
    assert "no state of rest" in judge(house("gable")).findings_of("load_path")[-1].message


def on_a_post(side, height):
    """A girder that carries two floors' ends, on walls and on one post at its middle."""
    z = height + 0.286
    joists = [
        box(f"Joist_{s}_{n}", sorted((0, s * 4)), at(n * 0.4), (z, z + 0.286))
        for s in (-1, 1)
        for n in range(-7, 8)
    ]
    walls = [box(f"Wall_{x}", at(x, 0.2), (-3, 3), (0, z)) for x in (-4, 4)]
    walls += [box(f"End_{y}", at(0, 0.3), at(y, 0.3), (0, height)) for y in (-2.9, 2.9)]
    girders = [box(f"Girder_{s}", at(0, 0.14), sorted((0, s * 2.9)), (height, z)) for s in (-1, 1)]
    return frame(*joists, *walls, *girders, box("Post", at(0, side), at(0, side), (0, height)))


@pytest.mark.parametrize(
    ("side", "crushing", "least_elasticity"), [(0.089, 1350 * 1.15, 580e3), (0.14, 700, 470e3)]
)
def test_a_post_buckles_by_the_nds_with_its_own_design_values(side, crushing, least_elasticity):
    post = member(on_a_post(side, 1.7), "Post")
    euler = 0.822 * least_elasticity / (1.7 / side) ** 2 / crushing
    stability = (1 + euler) / 1.6 - np.sqrt(((1 + euler) / 1.6) ** 2 - euler / 0.8)
    assert post.governs == "buckling"
    assert post.utilisation == pytest.approx(
        post.load / (crushing * PSI * stability * side**2), rel=0.01
    )


def test_a_timber_girder_has_its_own_bending_value():
    verdict = judge(on_a_post(0.14, 1.7))
    span, line = 2.9 - 0.06 - 0.14, FLOOR * (4 - 0.03) + 0.14 * 0.286 * 4.905
    allowed = 875 * PSI * 0.14 * 0.286**2 / 6
    assert verdict.loads.members["Girder_1"].utilisation == pytest.approx(
        line * span**2 / 8 / allowed, rel=0.04
    )


def test_timber_is_brittle_over_a_middle_support():
    """With a hinge there, two spans would carry 46% more."""

    def two_spans(span):
        return adding(floor(2 * span, 0.14), box("Sill_2", at(span, 0.02), (-T, 2.5), (0, 0.2)))

    most = (8 * 900 * PSI * 1.3 * 1.15 * T * 0.14**2 / 6 / (FLOOR * SPACING)) ** 0.5
    assert judge(two_spans(most)).tests["span_limits"]
    assert not judge(two_spans(1.06 * most)).tests["span_limits"]


def test_a_deck_that_stands_fully_loaded_tips_when_only_its_overhang_is():
    """Moments about the beam: 50 × 2² < 50 × 2.1², but 50 × 2² > 10 × 2.1² and the nails."""
    joists = [box(f"Joist_{n}", (0, 4.2), at(n * 0.6), (0.5, 0.786)) for n in range(5)]
    sills = [box(f"Sill_{x}", at(x, 0.14), (-T, 2.5), (0, 0.5)) for x in (0.07, 2.2)]
    assert judge(frame(*joists, *sills)).findings_of("load_path")
    nearer = moved(frame(*joists, *sills), "Sill_2.2", (0.9, 0, 0))
    assert not judge(nearer).findings_of("load_path")


def test_a_gambrel_with_no_knee_braces_sways_when_one_slope_is_loaded(house):
    verdict = judge(without(house("barn"), "Knee_Brace.*"))
    assert {name[:6] for name in verdict.findings_of("dual_end_connection")[0].members} == {
        "Rafter"
    }


@pytest.mark.parametrize(("seat", "holds"), [(0.002, False), (0.013, False), (0.017, True)])
def test_a_joist_needs_15_mm_of_its_sill(seat, holds):
    assert judge(moved(floor(3.0), "Sill_0", (seat - 0.14, 0, 0))).tests["load_path"] is holds


@pytest.mark.parametrize(("seat", "holds"), [(0.018, False), (0.03, True)])
def test_a_girder_crushes_where_it_has_too_little_of_its_post(seat, holds):
    """Its 13.6 kN need 23 × 140 mm at 625 psi."""
    post = box("Post", at(0, 0.14), (-seat, seat), (0, 0.2))
    verdict = judge(adding(without(on_a_post(0.14, 0.2), "Post"), post))
    assert verdict.tests["point_load"] is holds
    assert holds or "crush Post" in verdict.findings_of("point_load")[0].message


def deck_on_studs(depth, height):
    studs = (box(f"Stud_{n}", at(-0.07, depth), at(n * SPACING), (0, height)) for n in range(7))
    wall = box("Foundation", (2, 2.14), (-T, 2.5), (0, height))
    return adding(moved(floor(2), ".*", (0, 0, height)), wall, *studs)


@pytest.mark.parametrize(
    ("depth", "height", "passes"), [(0.089, 4.4, True), (0.089, 4.5, False), (0.14, 6.8, True)]
)
def test_a_bearing_stud_is_at_most_50_times_its_depth(depth, height, passes):
    assert judge(deck_on_studs(depth, height)).tests["capacity"] is passes


def test_a_partition_under_trusses_does_not_overload_the_floor():
    """The trusses span by themselves, so the wall need carry nothing."""
    house = labelled("a.howe")
    tops = {
        name: centre[2] + reach[2]
        for name, centre, reach in zip(
            house.names, house.boxes.centres, house.boxes.reach, strict=True
        )
    }
    bottom = min(
        c[2] - r[2]
        for n, c, r in zip(house.names, house.boxes.centres, house.boxes.reach, strict=True)
        if "BottomChord" in n
    )
    deck, x = tops["Joist_05"], house.boxes.centres[:, 0].mean()
    across, xs = (
        at(house.boxes.centres[house.names.index("Truss07_WebVertical_01"), 1], 0.089),
        np.arange(x - 2.4, x + 2.41, 0.4),
    )
    plates = [
        box(f"Plate_{z}", (x - 2.42, x + 2.42), across, (z, z + T)) for z in (deck, bottom - T)
    ]
    walled = adding(
        house,
        *plates,
        *(box(f"Part_{n}", at(u), across, (deck + T, bottom - T)) for n, u in enumerate(xs)),
    )
    verdict = judge(walled)
    assert verdict.findings == []
    assert verdict.loads.members[f"Plate_{bottom - T}"].load > 1  # it does touch them


def test_only_a_name_a_wall_or_the_task_makes_an_attic_a_floor(house):
    attic = renamed(house("aframe"), "Loft", "Upper")
    light = member(attic, "UpperJoist_15").load
    assert member(house("aframe"), "LoftJoist_15").load == pytest.approx(light * 50 / 15, rel=0.03)
    assert member(attic, "UpperJoist_15", constraints={"stories": 2}).load == pytest.approx(
        light * 50 / 15, rel=0.03
    )


def test_dreamhouses_ten_tests_answer_for_thrust_and_for_beams(house):
    untied = judge(without(house("gable"), "CeilingJoist.*"), DREAMHOUSE, constraints=TASK)
    assert (len(untied.tests), untied.failed_tests) == (10, ["dual_end_connection"])
    assert judge(labelled("starter-ranch-3.advice-followed"), DREAMHOUSE).failed_tests == [
        "point_load"
    ]
