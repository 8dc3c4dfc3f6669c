import pytest
from frames import without
from housewright.taskpack.frame.generated import starter_frame
from housewright.tracks.frame.judge import Judge
from verdicts import FAULTS, mended


@pytest.mark.parametrize("fault", FAULTS)
def test_fixes_alone_mend_a_planted_fault(fault):
    assert mended((fault, "starter-split-level-1"))


def first_fix(frame, test):
    verdict = Judge().verdict(frame, None)
    return Judge().cure(frame, None, None, verdict, verdict.findings_of(test)[0])


def test_a_spreading_roof_gets_ties(house):
    frame = without(house("hut"), "CeilingJoist.*|Collar.*")
    repair = first_fix(frame, "roof_thrust")
    assert "ties" in repair.title
    assert Judge().verdict(repair.applied(frame), None).tests["roof_thrust"]


def test_no_fix_is_offered_that_does_not_cure():
    frame = without(starter_frame("starter-shed-1"), ".*Rafter.*|CeilingJoist.*")
    assert first_fix(frame, "roof_coverage") is None
