"""No sound house fails, nor any sound variation of one."""

from itertools import product

import numpy as np
import pytest
from cheats import BASE, FLOOR, ROOF, TASK, WALLS, resized
from frames import (
    T,
    adding,
    at,
    box,
    changed,
    jittered,
    moved,
    nameless,
    shuffled,
    stick,
    turned,
    without,
)
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House
from housewright.builder.timbers import as_frame
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import DREAMHOUSE
from places import HOUSE_NAMES


def as_dreamhouse_exports_it(house):
    """With all transforms applied, each member becomes its world-aligned bounds."""
    return Frame(house.names, Boxes.upright(house.boxes.centres, house.boxes.reach), oriented=False)


@pytest.mark.parametrize("name", HOUSE_NAMES)
class TestEveryHouse:
    def test_passes(self, house, name):
        verdict = judge(house(name))
        assert (verdict.findings, verdict.all_passed, verdict.pass_rate) == ([], True, 1)
        assert judge(house(name), DREAMHOUSE).findings == []

    def test_passes_turned_mirrored_moved_reordered_and_nameless(self, house, name):
        for seed, degrees in enumerate((17, 90)):
            variant = shuffled(turned(house(name), degrees, (-800, 35, 0), mirror=seed % 2), seed)
            assert judge(nameless(variant)).findings == []

    def test_passes_with_gaps_and_overlaps_of_5_mm(self, house, name):
        assert judge(jittered(house(name), 0.0025, 0)).findings == []


def _deck(house):
    """The floor runs on 1.2 m past the east wall, with a rim across its tip."""
    longer = changed(
        house, "Joist_E.*", lambda c, axes, half: (c + (0.6, 0, 0), axes, half + 0.6 * (half > 1))
    )
    return moved(longer, "Rim_East", (1.2, 0, 0))


def _on_boards(house):
    raised = moved(house, f"{WALLS}|{ROOF}", (0, 0, 0.019))
    boards = (
        box(f"Board_{n}", at(0.07 + 0.14 * n, 0.14), (0, 10), (FLOOR, 0.838)) for n in range(50)
    )
    return adding(raised, *boards)


def _on_a_subfloor(house):
    sheets = (
        box(f"Sheet_{x}_{y}", (x, x + 1), (y, y + 2.5), (FLOOR, FLOOR + 0.03))
        for x, y in product(range(7), (0, 2.5, 5, 7.5))
    )
    return adding(moved(house, f"{WALLS}|{ROOF}", (0, 0, 0.03)), *sheets)


def _steps(house):
    stringers = (
        stick(f"Stringer_{x}", (x, -1.05, 0), (x, -0.05, 0.7), depth=0.286) for x in (3, 3.5, 4)
    )
    treads = (
        box(f"Tread_{y}", (3, 4), at(y, 0.235), at(0.87 + 0.7 * y)) for y in (-0.8, -0.55, -0.3)
    )
    return adding(house, *stringers, *treads)


def _partition(house):
    """Between two joists, and so on the subfloor alone."""
    y, xs = at(4.28, 0.089), np.linspace(0.6, 2.6, 6)
    plates = (box(f"Plate_{z}", (0.58, 2.62), y, (z, z + T)) for z in (FLOOR, 3.2))
    return adding(house, *plates, *(box(f"Part_{x}", at(x), y, (FLOOR + T, 3.2)) for x in xs))


def _plates_crossing(house):
    return changed(
        house, ".*Plate_(South|North).*", lambda c, axes, half: (c, axes, half + 0.089 * (half > 3))
    )


VARIATIONS = {
    "open gables": lambda house: without(house, "GableStud.*"),
    "no collars": lambda house: without(house, "Collar.*"),
    "a tie at every second rafter": lambda house: without(house, r"CeilingJoist_.[02468]"),
    "plates that cross at the corners": _plates_crossing,
    "rafters sunk in the plates and the ridge": lambda house: moved(
        house, "Rafter.*", (0, 0, -0.06)
    ),
    "ripped boards": lambda house: resized(house, "Rafter.*", 0.184, 0.17),
    "a deck of 1.2 m": _deck,
    "floorboards": _on_boards,
    "a thick subfloor": _on_a_subfloor,
    "steps": _steps,
    "a partition along the joists": _partition,
    "a slab under the joists": lambda house: adding(
        without(house, BASE), box("Slab", (-3, 10), (-3, 13), (0, 0.635))
    ),
    "a slab for a floor": lambda house: adding(
        without(house, f"{BASE}|Joist.*|Rim.*"), box("Slab", (0, 7), (0, 10), (0, FLOOR))
    ),
}


@pytest.mark.parametrize("vary", VARIATIONS.values(), ids=VARIATIONS)
def test_a_harmless_change_passes(house, vary):
    assert judge(vary(house("gable")), constraints=TASK).findings == []


@pytest.mark.parametrize("name", sorted(set(HOUSE_NAMES) - {"barn"}))  # the barn stands askew
def test_fat_boxes_from_dreamhouses_exporter_are_recovered(house, name):
    verdict = judge(as_dreamhouse_exports_it(house(name)), DREAMHOUSE)
    assert verdict.findings == []
    assert any("is assumed" in warning for warning in verdict.warnings)


def test_recovery_does_not_mend_a_missing_rafter(house):
    verdict = judge(as_dreamhouse_exports_it(without(house("gable"), "Rafter_E_10")))
    assert verdict.failed_tests == ["gap_detection"]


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
