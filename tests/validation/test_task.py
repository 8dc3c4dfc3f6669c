"""`matches_task`, and the starter houses against their own tasks."""

from functools import cache

import pytest
from frames import renamed, turned
from housewright.taskpack.frame.generated import HOUSES, STARTER, starter_frame
from housewright.validation.frame.checks.task import matches_task
from housewright.validation.frame.constraints import FORMS, number
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT
from housewright.validation.frame.structure import Structure


@pytest.fixture(scope="module")
def matches(house):
    @cache
    def structure(name, stories):
        return Structure(house(name), STRICT.limits, {"stories": stories})

    def ask(name, **constraints):
        known = structure(name, number(constraints.get("stories")))
        known.constraints = constraints
        return not list(matches_task(known, STRICT.limits))

    return ask


@pytest.mark.parametrize("task_id", HOUSES)
def test_a_starter_house_passes(task_id):
    constraints = STARTER.task(task_id).constraints
    verdict = judge(starter_frame(task_id), STRICT, task_id, constraints)
    assert (verdict.findings, verdict.tests["matches_task"]) == ([], True)
    assert verdict.loads.reactions == pytest.approx(verdict.loads.applied, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "x", "y", "stories", "roofs"),
    [
        ("aframe", 6, 9, {1, 2}, {"a-frame", "gable"}),
        ("barn", 7.32, 10.97, {1, 2}, {"gambrel"}),
        ("colonial", 12, 9, {2, 3}, {"gable"}),
        ("courtyard", 12.6, 12.6, {1}, {"hip", "gable"}),  # a ring of ridges has no ends to tell by
        ("farmhouse", 11, 10.8, {1, 2}, {"gable"}),
        ("gable", 7, 10, {1}, {"gable"}),
        ("hip", 14, 8, {1, 2}, {"hip"}),
        ("saltbox", 10, 8, {2}, {"saltbox", "gable"}),
        ("shed", 7.2, 5.6, {1}, {"shed"}),
        ("split", 10.4, 7.2, {1}, {"gable"}),  # its cellar has no floor and is 1.4 m high
    ],
)
def test_a_house_matches_its_own_description_and_no_other(matches, name, x, y, stories, roofs):
    assert {n for n in (1, 2, 3) if matches(name, stories=n)} == stories
    assert {form for form in FORMS if matches(name, roof_type=form)} == roofs
    for scale, fits in ((0.94, False), (0.96, True), (1.045, True), (1.065, False)):
        assert (
            matches(name, footprint_x=x * scale, footprint_y=y * scale, wings_included=True) is fits
        )
        assert (
            matches(name, footprint_x=y * scale, footprint_y=x * scale, wings_included=True) is fits
        )


def test_an_attic_that_is_counted_as_a_storey_must_carry_a_floor(house):
    verdict = judge(house("colonial"), constraints={"stories": 3})
    assert verdict.tests["matches_task"]
    assert verdict.findings_of("deflection")[0].members[0].startswith("CeilingJoist")


def test_the_main_body_will_do_unless_the_task_includes_the_wings(matches):
    assert matches("farmhouse", footprint_x=11, footprint_y=6)
    assert not matches("farmhouse", footprint_x=11, footprint_y=6, wings_included=True)
    assert not matches("farmhouse", footprint_x=11, footprint_y=4.8)
    assert not matches("gable", footprint_x=7, footprint_y=6)


@pytest.mark.parametrize(
    "value",
    [None, True, [], {"a": 1}, "", "mansard", -3, 0, float("nan"), float("inf"), 10**400],
    ids=lambda value: repr(value)[:9],
)
def test_a_value_that_says_nothing_is_not_judged(matches, value):
    assert matches("gable", footprint_x=value, footprint_y=value, stories=value, roof_type=value)


def test_values_are_read_as_people_write_them(matches):
    assert matches("aframe", footprint_x=" 6.0", stories="1.5", roof_type=" A_Frame ")
    assert not matches("gable", stories=1.5)
    assert not matches("gable", footprint_y="12")
    assert not matches("gable", roof_type="Hipped roof")
    assert not matches("gable", footprint_x=1e-320, stories=1e300)


def test_a_turned_house_matches(house):
    task = {"footprint_x": 14, "footprint_y": 8, "stories": 1, "roof_type": "hip"}
    assert judge(turned(house("hip"), 37), STRICT, constraints=task).tests["matches_task"]


def test_a_storey_counts_though_its_joists_are_named_for_the_ceiling_below(house):
    named = renamed(house("saltbox"), "FloorJoists_Upper", "CeilingJoists_Front")
    assert judge(named, STRICT, constraints={"stories": 2}).tests["matches_task"]


def test_without_a_task_the_test_is_left_out(house):
    assert "matches_task" not in judge(house("gable"), STRICT).tests


@pytest.mark.parametrize(
    ("key", "value", "warned"),
    [
        ("roof_type", "cross_gable", True),
        ("roof_type", "flat", True),
        ("stories", "two", True),
        ("footprint_x", -7, True),
        ("wings_included", "yes", True),
        ("roof_type", "Gabled", False),
        ("stories", None, False),
        ("lot_width", 20, False),
    ],
)
def test_a_constraint_that_is_not_judged_is_named_in_a_warning(house, key, value, warned):
    verdict = judge(house("hut"), STRICT, constraints={key: value})
    assert verdict.tests["matches_task"]
    assert [f"{key} = {value!r}" in each for each in verdict.warnings] == [True] * warned
