"""Loads and utilisations against calculations by hand. Design values are the NDS's, in psi."""

import math
from dataclasses import replace

import numpy as np
import pytest
from frames import T, adding, at, box, floor, frame, moved, parts
from housewright.validation.frame import lumber
from housewright.validation.frame.analysis.structure import Structure
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT
from housewright.validation.frame.strict.loads.sizing import Mode
from housewright.validation.frame.strict.study import study_of

PSF, PSI = 47.88, 6894.8
WEIGHTLESS = replace(STRICT.limits, density=0)


def ratios(house, name, limits=WEIGHTLESS):
    study = study_of(Structure(house, limits), limits)
    return study.sizing.ratios[study.members.names.index(name)]


def loads(house, **limits):
    return STRICT.loads(Structure(house, WEIGHTLESS), replace(WEIGHTLESS, **limits))


# Floor, ceiling and roof in m², from each script's dimensions. A square end adds no roof.
@pytest.mark.parametrize(
    ("name", "floors", "ceiling", "roof", "tolerance"),
    [
        ("gable", 7 * 10, 7 * (22 * 0.406 + T), 7.7 * 10, 0.01),
        ("hip", 14 * 8, 14 * 8, 14.6 * 8.6, 0.02),
        ("colonial", 2 * 12 * 9 - 1.2 * 2.9, 11.2 * 9, 12.6 * 9.7, 0.02),
        ("courtyard", 12.6**2 - 5.4**2, 4 * 4.2 * 3.54, 13.4**2 - 4.6**2, 0.03),
    ],
)
def test_the_ground_takes_area_times_load(house, name, floors, ceiling, roof, tolerance):
    expected = (50 * floors + 15 * ceiling + 30 * roof) * PSF / 1000
    assert loads(house(name)).reactions == pytest.approx(expected, rel=tolerance)


def test_other_timber_adds_its_own_weight(house):
    volume = sum(
        8 * half.prod()
        for name, _, _, half in parts(house("gable"))
        if not any(word in name for word in ("Joist", "Rim", "Rafter"))
    )
    heavier = loads(house("gable"), density=500).reactions - loads(house("gable")).reactions
    assert heavier == pytest.approx(volume * 500 * 9.81 / 1000, rel=1e-3)


def test_snow_and_species_are_settings(house):
    gable, usual = house("gable"), loads(house("gable"))
    snowy = loads(gable, roof=lumber.Loading(70, 10, 180, 1.15))
    assert snowy.reactions - usual.reactions == pytest.approx(50 * PSF * 77 / 1000, rel=0.01)
    before, after = (each.members["Rafter_E_10"].utilisation for each in (usual, snowy))
    assert after / before == pytest.approx(80 / 30 * 1.25 / 1.15, rel=0.01)
    spruce = loads(gable, species=lumber.SPRUCE_PINE_FIR).members["Rafter_E_10"].utilisation
    assert spruce / before == pytest.approx(900 / 875, rel=0.01)


def test_a_joist_in_bending_shear_and_deflection():
    span, depth, w = 4.0, 0.235, PSF * 0.4064
    found = ratios(floor(span), "Joist_3")
    assert found[Mode.BENDING] == pytest.approx(
        50 * w * span**2 / 8 / (900 * 1.1 * 1.15 * PSI * T * depth**2 / 6), rel=0.01
    )
    assert found[Mode.SHEAR] == pytest.approx(
        1.5 * 50 * w * span / 2 / (T * depth * 180 * PSI), rel=0.01
    )
    sag = 5 * 40 * w * span**4 / (384 * 1.6e6 * PSI * T * depth**3 / 12)
    assert found[Mode.DEFLECTION] == pytest.approx(sag / (span / 360), rel=0.01)


@pytest.mark.parametrize(("inches", "passes"), [(186, True), (189, False)])
def test_capacity_ends_at_the_irc_tables_span(inches, passes):
    """Table R502.3.1(2) gives a 2x10 at 16 in a span of 15 ft 7 in."""
    assert judge(floor(inches * 0.0254, width=0.0381), STRICT).tests["capacity"] is passes


def table(*under, height=2.4):
    """A 4 × 2.476 m deck at this height. Its sill at x = 0 stands on `under`."""
    deck = moved(floor(3.72), ".*", (0, 0, height))
    return adding(deck, box("Foundation", (3.72, 3.86), (-T, 2.5), (0, height)), *under)


HALF_DECK = 50 * PSF * 2 * (6 * 0.4064 + T)  # N


def test_a_post_buckles_by_the_nds_formula():
    posts = (
        box(f"Post_{n}", at(-0.07, 0.089), at(y, 0.089), (0, 2.4))
        for n, y in enumerate((0.01, 2.4284))
    )
    squash, euler = 1350 * 1.15, 0.822 * 580_000 / (2.4 / 0.089) ** 2
    half = (1 + euler / squash) / 1.6
    allowed = squash * (half - math.sqrt(half**2 - euler / squash / 0.8)) * PSI * 0.089**2
    found = ratios(table(*posts), "Post_0")
    assert found[Mode.BUCKLING] == pytest.approx(HALF_DECK / 2 / allowed, rel=0.01)
    assert found[Mode.CRUSHING] == pytest.approx(HALF_DECK / 2 / (625 * PSI * 0.089**2), rel=0.01)


def on_a_beam(y, *beams):
    """Half the deck on one post at `y` on the beams, which span 2 m between piers at ±1.07."""
    piers = (
        box(f"Post_Pier_{y}", at(-0.07, 0.2), at(1.2192 + y, 0.14), (0, 0.3)) for y in (-1.07, 1.07)
    )
    lower = moved(frame(*piers, *beams), ".*", (0, -y, 0))
    return table(box("Post_Load", at(-0.07, 0.14), at(1.2192, 0.14), (0.535, 2.4)), *parts(lower))


def beam(name, x):
    return box(name, x, at(1.2192, 2.28), (0.3, 0.535))


def test_a_load_over_a_support_bends_and_shears_nothing():
    solid = beam("CenterBeam", at(-0.07, 0.089))
    assert ratios(on_a_beam(1.07, solid), "CenterBeam")[:3] == pytest.approx(0)
    moment = HALF_DECK * 2 / 4
    assert ratios(on_a_beam(0, solid), "CenterBeam")[Mode.BENDING] == pytest.approx(
        moment / (900 * 1.1 * PSI * 0.089 * 0.235**2 / 6), rel=0.01
    )


def test_plies_share_a_load_as_one_box_of_their_width_would():
    plies = on_a_beam(0, *(beam(f"CenterBeam_{n}", at(-0.07 + (n - 0.5) * T)) for n in range(2)))
    solid = on_a_beam(0, beam("CenterBeam", at(-0.07, 2 * T)))
    assert ratios(plies, "CenterBeam_0") == pytest.approx(ratios(solid, "CenterBeam"), rel=0.01)


def test_a_header_carries_the_roof_over_its_window(house):
    """3.85 m of roof and 1.8 m of ceiling bear on each metre of the wall."""
    carried = loads(house("gable")).members["Header_East_0"].load
    assert carried == pytest.approx(1.276 * (3.85 * 30 + 1.8 * 15) * PSF / 1000, rel=0.15)


def test_load_that_has_no_way_down_is_reported(house):
    verdict = judge(moved(house("gable"), "(?!.*Post).*", (0, 0, 0.05)), STRICT)
    lost = verdict.findings_of("capacity")[0]
    assert verdict.loads.reactions < verdict.loads.applied / 100
    assert (lost.unit, "CenterBeam" in lost.members, np.size(lost.members) < 10) == (
        "kN",
        True,
        True,
    )


def test_a_stud_away_from_a_plates_end_presses_on_more_wood():
    """The bearing area factor of a 1.5 in bearing is 1.25."""
    sill = box("Sill_Low", at(-0.07, 0.089), (-1, 4), (0, T))
    studs = (
        box(f"Stud_{n}", at(-0.07, 0.089), at(y), (T, 2.4)) for n, y in enumerate((0.3, 2.1384))
    )
    expected = HALF_DECK / 2 / (625 * 1.25 * PSI * T * 0.089)
    assert ratios(table(sill, *studs), "Stud_0")[Mode.CRUSHING] == pytest.approx(expected, rel=0.01)


def test_a_joist_beside_a_wall_lends_the_wall_none_of_its_sag():
    joists = floor(4.0)
    posts = (box(f"Post_{n}", at(0.1 + 0.38 * n), (-0.108, -T / 2), (0, 0.397)) for n in range(11))
    walled = adding(joists, box("Plate", (0, 4), (-0.108, -T / 2), (0.397, 0.435)), *posts)
    assert ratios(walled, "Plate").max() <= ratios(joists, "Joist_0").max()
