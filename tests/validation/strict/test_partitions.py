"""A wall under joists carries them only if the floor beneath it can."""

import pytest
from frames import T, adding, at, box, floor
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT

SPAN, SPACING, PSF = 3.7, 0.4064, 47.88
STOREY = 2.8
ALONG, ACROSS = ((0, SPAN), at(3 * SPACING, 0.089)), (at(SPAN / 2, 0.089), (-T / 2, 2.46))


def partition(storey, x, y):
    low, high = 0.435 + storey * STOREY, 0.2 + (storey + 1) * STOREY
    places = [(at(n * 0.6 + 0.05), y) for n in range(7)]
    if (x, y) == ACROSS:
        places = [(x, at(n * SPACING)) for n in range(7)]
    return [
        *(box(f"Plate_{z}", x, y, (z, z + T)) for z in (low, high - T)),
        *(box(f"Stud_{storey}_{n}", *each, (low + T, high - T)) for n, each in enumerate(places)),
    ]


def stacked(plan, upper_depth=0.235, storeys=2):
    """Floors of 38 × 235 between two solid walls, with partitions one above another."""
    members = []
    for storey in range(storeys):
        z = 0.2 + (storey + 1) * STOREY
        members += partition(storey, *plan)
        members += [
            box(
                f"FloorJoist_{storey}_{n}",
                (-0.3, SPAN + 0.3),
                at(n * SPACING),
                (z, z + upper_depth),
            )
            for n in range(7)
        ]
        members += [
            box(
                f"Foundation_{storey}_{x}",
                (x, x + 0.14),
                (-T, 2.5),
                (z - STOREY + 0.235 if storey else 0, z),
            )
            for x in (-0.3, SPAN + 0.16)
        ]
    return judge(adding(floor(SPAN), *members), STRICT)


@pytest.mark.parametrize("plan", [ALONG, ACROSS], ids=["along", "across"])
def test_joists_that_span_over_a_partition_keep_their_load(plan):
    verdict = stacked(plan)
    assert verdict.tests["capacity"]
    own = 50 * PSF * SPACING * (SPAN + 0.6) / 1000
    assert verdict.loads.members["FloorJoist_1_3"].load == pytest.approx(own, rel=0.01)
    studs = [each.load for name, each in verdict.loads.members.items() if "Stud_0" in name]
    assert sum(studs) < 0.5  # kN: the wall's own timber


def test_joists_that_need_a_partition_overload_the_floor_under_it():
    """38 × 140 spans half of 4 m, but not all; then 38 × 235 takes two floors."""
    verdict = stacked(ACROSS, upper_depth=0.14, storeys=1)
    assert verdict.tests["span_limits"]
    (finding,) = verdict.findings_of("capacity")
    assert "Joist_3" in finding.members
