"""Each model-written house passes, or a calculation by hand shows what is wrong with it."""

import re

import pytest
from frames import shuffled, turned
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT
from places import HOUSE_NAMES

PSF, PSI = 47.88, 6894.8
FAULTS = {
    "colonial": {"capacity": r"SolePlate_005"},
    "saltbox": {"capacity": r"SolePlate_Mid1"},
    "hip": {"capacity": r"Hip_\d|BottomPlate_5|TopPlate_(9|10)|Stud_\d+"},
    "farmhouse": {"capacity": r"Valleys#\d", "clashes": r"Valleys#2|South_Plates#3"},
    "courtyard": {"roof_thrust": r".*/commonrafter1[01]#\d"},
    "shed": {"cantilever": r"Rafter_\d+"},
    "cottage": {"clashes": r".*(Stud|Plate|Rafter|Collar).*"},
}


@pytest.mark.parametrize("name", HOUSE_NAMES)
def test_a_house_fails_only_for_its_known_faults(house, name):
    verdict, faults = judge(house(name), STRICT), FAULTS.get(name, {})
    assert set(verdict.failed_tests) == set(faults)
    for finding in verdict.findings:
        assert all(re.fullmatch(faults[finding.test], member) for member in finding.members)
    assert verdict.loads.reactions == pytest.approx(verdict.loads.applied, rel=1e-5)
    assert verdict.loads.members.keys() == set(house(name).names)


def bending(moment, width, depth, factors):
    return moment / (900 * PSI * factors * width * depth**2 / 6)


def utilisation(house, name):
    return judge(house, STRICT).loads.members[name].utilisation


def test_the_ranchs_hips_are_too_slender(house):
    """Half of each jack loads the hip: a triangle of load, over the 3.88 m run inside the walls."""
    run = 3.88
    by_hand = bending(0.128 * 30 * PSF * run**2 / 2 * run * 2**0.5, 0.038, 0.235, 1.1 * 1.25)
    assert by_hand > 2
    assert utilisation(house("hip"), "Hip_1") == pytest.approx(by_hand, rel=0.15)


def test_the_farmhouses_valleys_are_too_slender(house):
    """The ridges are boards, so the jacks put their whole triangles of roof on the valley."""
    run = 2.87
    by_hand = bending(0.128 * 30 * PSF * run**2 * run * 2**0.5, 0.089, 0.184, 1.2 * 1.25)
    assert by_hand > 1.2
    assert utilisation(house("farmhouse"), "Valleys#1") == pytest.approx(by_hand, rel=0.3)


@pytest.mark.parametrize(
    ("name", "plate", "width", "factors", "stud_load"),
    [
        # The trimmer and king of a door: 4.5 m of floor and of ceiling over 0.7 m of wall.
        ("colonial", "SolePlate_005", 0.14, 1.3 * 1.15, 4.5 * 0.7 * (50 + 15)),
        # The same, with 2.4 m of floor and 4 m of ceilings, and the dead load of 2.8 m of roof.
        ("saltbox", "SolePlate_Mid1", 0.089, 1.5 * 1.1, 0.7 * (2.4 * 50 + 4 * 15 + 2.8 * 10)),
    ],
)
def test_a_bearing_walls_studs_stand_between_unblocked_joists(
    house, name, plate, width, factors, stud_load
):
    assert bending(0.171 * stud_load * PSF * 0.36, width, 0.038, factors) > 1
    assert utilisation(house(name), plate) > 1


def test_the_sheds_eaves_are_950_mm(house):
    assert judge(house("shed"), STRICT).findings[0].measured == pytest.approx(0.95, abs=0.03)


def test_the_courtyards_ties_stop_short_of_the_corners(house):
    """Its last ceiling joist lies 2.06 m along each wing; common rafters go on to 3.3 and 3.9 m."""
    assert len(judge(house("courtyard"), STRICT).findings[0].members) == 2 * 2 * 4


def test_the_cottages_rafters_are_cut_two_thirds_through(house):
    """Their centre lines run through the middle of the plates' top, at a pitch of 8:12."""
    depths = [finding.measured for finding in judge(house("cottage"), STRICT).findings]
    assert pytest.approx(140 / 2 + 89 / 2 * 8 / 208**0.5, abs=1) in depths


@pytest.mark.parametrize("name", HOUSE_NAMES)
def test_order_place_turn_and_mirror_change_nothing(house, name):
    verdict = judge(house(name), STRICT)
    for seed, degrees in enumerate((17, 225)):
        other = judge(shuffled(turned(house(name), degrees, (-800, 35, 0), seed % 2), seed), STRICT)
        assert other.tests == verdict.tests
        for member, load in verdict.loads.members.items():
            assert other.loads.members[member].utilisation == pytest.approx(
                load.utilisation, abs=0.04
            ), member
