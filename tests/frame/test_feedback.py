"""What a model reads about a broken house."""

import re

import pytest
from frames import adding, at, box, frame, jittered, moved, renamed, without
from housewright.taskpack.frame.generated import starter_frame
from housewright.tracks.frame.feedback import on_verdict
from housewright.validation.frame.judging import judge
from housewright.validation.frame.rule_sets import RULE_SETS
from housewright.validation.frame.verdict import Finding

OURS = {name: rules for name, rules in RULE_SETS.items() if name != "official"}


@pytest.fixture(scope="module")
def townhouse():
    return starter_frame("starter-townhouse-3")


def above_the_floor(house):
    """A pattern for the members that rise above the lowest joists."""
    tops = dict(zip(house.names, (house.boxes.centres + house.boxes.reach)[:, 2], strict=True))
    floor = min(top for name, top in tops.items() if "Joist" in name)
    return "|".join(name for name, top in tops.items() if top > floor + 0.01)


def causes(text):
    return [line for line in text.splitlines() if line.startswith("- ")]


def test_a_floating_house_is_one_cause(townhouse):
    verdict = judge(moved(townhouse, above_the_floor(townhouse), (0, 0, 0.2)))
    assert len({name for f in verdict.findings for name in f.consequences}) > 900
    assert {re.sub(r"_\d+", "", name) for f in verdict.findings for name in f.members} <= {
        "SolePlate",
        "Post",
    }
    (cause,) = causes(on_verdict(verdict, False))
    assert re.search(r"rest on nothing: \w+ .*is 200 mm above (FloorJoist|Rim|CenterBeam)", cause)
    assert all(f"{test} failed" in cause for test in verdict.failed_tests)
    assert verdict.failed_tests == ["load_path", "stability_score"]


def test_a_fault_of_its_own_is_not_hidden_behind_a_larger_one(townhouse):
    stray = box("Stud_Stray", at(30), at(30), (1, 3))
    text = on_verdict(judge(adding(moved(townhouse, "Post.*", (0, 0, 0.2)), stray)), False)
    assert "Post_01" in causes(text)[0] and "Stud_Stray" in text


def test_a_missing_beam_is_placed_by_the_ends_that_it_carried(house):
    first = causes(on_verdict(judge(without(house("gable"), "CenterBeam|BeamPost.*")), False))[0]
    assert re.search(r"joists .* from \(3\.5\d, [\d., ]+\) to \(3\.5\d, .*Carry th", first)


def test_span_and_sag_of_the_same_joists_are_told_once(house):
    (cause,) = causes(on_verdict(judge(without(house("aframe"), "CenterBeam|Post_C.*")), False))
    assert (
        "joists (Joist_" in cause and "span_limits failed" in cause and "deflection failed" in cause
    )


@pytest.mark.parametrize("rules", OURS.values(), ids=OURS)
def test_a_wreck_with_long_names_and_warnings_stays_short(rules):
    wreck = renamed(jittered(starter_frame("starter-shed-4"), 0.15, 0), "$", "_" + "x" * 400)
    verdict = judge(renamed(wreck, "Cripple", "Thing"), rules)
    verdict.warnings += ["w" * 5000] * 30
    text = on_verdict(verdict, False)
    assert len(text) <= 2000 and "Warning" in text and "more warnings" in text
    assert len(verdict.failed_tests) > 3
    assert all(f"{test} failed" in text for test in verdict.failed_tests)


def test_findings_that_name_no_member_are_all_told():
    verdict = judge(frame(box("Sill", (0, 4), at(0), (0, 0.1))))
    blank = {"members": [], "measured": 0, "limit": 0, "unit": "", "fix": ""}
    verdict.findings = [Finding(test=t, message=f"No {t}.", **blank) for t in verdict.failed_tests]
    text = on_verdict(verdict, False, closing="Start again.")
    assert all(f"No {test}." in text for test in verdict.failed_tests)
    assert text.endswith("\n\nStart again.")
