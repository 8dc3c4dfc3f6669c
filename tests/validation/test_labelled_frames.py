"""Each labelled frame gets its label's verdict, and the cures in its findings work."""

import pytest
from curing import with_the_posts, with_the_section
from housewright.validation.frame.judging import judge
from labelled import SURE, labelled


@pytest.mark.parametrize("name", SURE)
def test_the_verdict_is_the_labels_and_names_a_culprit(name):
    label, verdict = SURE[name], judge(labelled(name))
    assert verdict.all_passed == label["sound"], (label["why"], verdict.findings[:2])
    assert verdict.loads.reactions == pytest.approx(verdict.loads.applied, rel=1e-3) or any(
        "no path" in each.message or "on nothing" in each.message for each in verdict.findings
    )
    blamed = {member for finding in verdict.findings for member in finding.members}
    assert label["sound"] or any(each.startswith(tuple(label["culprits"])) for each in blamed)


@pytest.mark.parametrize(
    "name",
    [
        "starter-colonial-2.bad-no-ties",
        "a.porch_ties",
        "b.raisedtie_no_ties",
        "h03_postbeam.bad-notie",
    ],
)
def test_an_untied_roof_is_the_rafters_fault_and_not_the_studs(name):
    (finding,) = judge(labelled(name)).findings
    assert finding.test == "roof_thrust"
    assert all("Rafter" in member for member in finding.members)
    assert any("Plate" in member for member in finding.consequences)


def test_a_weak_girder_is_blamed_for_the_joists_and_plates_that_follow_it():
    findings = judge(labelled("starter-ranch-3.bad-girder-piers-sparse")).findings
    assert {name[:14] for each in findings for name in each.members} == {"CenterBeam_Mid"}
    assert any(name.startswith("Joist") for name in findings[0].consequences)


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("starter-ranch-3.advice-followed", with_the_section),
        ("starter-ranch-3.advice-followed", with_the_posts),
        ("starter-ranch-3.bad-girder-piers-sparse", with_the_posts),
        ("h10_octagon.bad-noposts", with_the_posts),
        ("h04_ridgebeam.bad-ridgeboard", with_the_section),
        ("h06_balloon.bad-singletrimmers", with_the_section),
        ("h07_shed.bad-longcantilever", with_the_section),
        ("h07_shed.bad-nobeam", with_the_section),
        ("h07_shed.bad-nobeam", with_the_posts),
        ("h01_fink.bad-nowebs", with_the_section),
        ("a.saltbox_raft", with_the_section),
        ("b.piers_thin_posts", with_the_section),
        ("b.garage_small_header", with_the_section),
        ("b.monitor_missing_pier", with_the_posts),
    ],
)
def test_a_house_stands_once_its_findings_are_followed(name, cure):
    house = labelled(name)
    for finding in {tuple(each.members): each for each in judge(house).findings}.values():
        house = cure(house, finding)
    assert judge(house).findings == []
