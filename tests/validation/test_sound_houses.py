"""No sound house fails, nor any sound variation of one."""

import numpy as np
import pytest
from frames import adding, jittered, parts, renamed, shuffled, turned, without
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House
from housewright.builder.timbers import as_frame
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.judging import judge
from places import HOUSE_NAMES


def as_dreamhouse_exports_it(house):
    """With all transforms applied, each member becomes its world-aligned bounds."""
    return Frame(house.names, Boxes.upright(house.boxes.centres, house.boxes.reach), oriented=False)


@pytest.mark.parametrize("name", HOUSE_NAMES)
class TestEveryHouse:
    def test_passes(self, house, name):
        verdict = judge(house(name))
        assert (verdict.findings, verdict.all_passed, verdict.pass_rate) == ([], True, 1)

    def test_passes_turned_mirrored_moved_and_reordered(self, house, name):
        for seed, degrees in enumerate((17, 45, 90, 231)):
            variant = shuffled(turned(house(name), degrees, (-800, 35, 0), mirror=seed % 2), seed)
            assert judge(variant).findings == []

    def test_passes_with_5_mm_of_jitter(self, house, name):
        for seed in range(3):
            assert judge(jittered(house(name), 0.005, seed)).findings == []

    def test_passes_when_built_twice_in_one_place(self, house, name):
        twice = adding(house(name), *parts(renamed(house(name), "$", ".900")))
        verdict = judge(twice)
        assert (verdict.findings, verdict.stability_details.total_members) == ([], len(twice))
        assert "Exact copies" in verdict.warnings[-1]
        assert judge(jittered(twice, 0.001, 0)).findings == []


@pytest.mark.parametrize(
    ("name", "optional"),
    [
        ("gable", "GableStud.*"),
        ("gable", "Ridge|GableStud.*"),
        ("gable", "CeilingJoist.*|Collar.*"),
        ("gable", r"CeilingJoist_(1[5-9]|2\d)"),  # a ceiling over half of the house
        ("aframe", ".*_(Front|Back).*"),
        ("aframe", "(?!Sole).*_(Front|Back).*"),
        ("hip", "CeilingJoist.*|StubJoist.*"),
    ],
)
def test_optional_members_may_be_left_out(house, name, optional):
    assert judge(without(house(name), optional)).findings == []


@pytest.mark.parametrize("name", sorted(set(HOUSE_NAMES) - {"barn"}))  # the barn stands askew
def test_fat_boxes_from_dreamhouses_exporter_are_recovered(house, name):
    verdict = judge(as_dreamhouse_exports_it(house(name)))
    assert verdict.findings == []
    assert any("is assumed" in warning for warning in verdict.warnings)


def test_recovery_does_not_mend_a_missing_rafter(house):
    verdict = judge(as_dreamhouse_exports_it(without(house("gable"), "Rafter_E_10")))
    assert verdict.failed_tests == ["gap_detection"]


def test_a_member_with_no_role_gets_a_warning_and_still_carries(house):
    verdict = judge(renamed(house("gable"), "CenterBeam", "Timber"))
    assert verdict.all_passed
    assert "Timber" in verdict.warnings[0]


def test_details_count_the_members(house):
    gable = house("gable")
    verdict = judge(gable)
    studs = sum(
        np.char.startswith(gable.names, word).sum()
        for word in ("Stud", "King", "Trimmer", "Cripple", "GableStud")
    )
    assert verdict.stability_details.model_dump() == {
        "score": 1,
        "total_members": 436,
        "grounded_members": 436,
    }
    assert verdict.dual_end_details.model_dump() == {
        "rafters_checked": 52,
        "rafters_failed": 0,
        "studs_checked": studs,
        "studs_failed": 0,
    }


def test_a_lower_ridge_may_end_against_a_higher_roof():
    pitch = 1.0922
    high = Block((0, 4.57), (0, 11.31), storeys=3, roof="saltbox", pitch=pitch)
    low = Block((-3.66, 0), (0, 7.19), storeys=3, roof="gable", pitch=pitch)
    assert judge(as_frame(frame_house(House((high, low), 0.406)))).findings == []
