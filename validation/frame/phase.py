"""The check on an unfinished house: whatever stands so far must stand on the ground."""

from .checks.connection import floating, stability_score
from .frame import Frame
from .structure import Structure
from .thresholds import Limits
from .verdict import Finding, Verdict

TEST = "phase_check"


def phase_check(frame: Frame, limits: Limits) -> dict[str, list[Finding]]:
    """The findings of each of its two tests."""
    structure = Structure(frame, limits)
    # A finding with no members says that a part of the house is missing, as it still may be.
    return {
        test: [found for found in check(structure, limits) if found.members]
        for test, check in (("load_path", floating), ("stability_score", stability_score))
    }


def with_failed_phase(verdict: Verdict, found: dict[str, list[Finding]]) -> Verdict:
    """A house that failed a phase check fails, whatever its rule set makes of it."""
    tests = verdict.tests | {TEST: False}
    findings = [each.model_copy(update={"test": TEST}) for its in found.values() for each in its]
    return verdict.model_copy(
        update={
            "all_passed": False,
            "pass_rate": sum(tests.values()) / len(tests),
            "joint_pass": None if verdict.likeness is None else False,
            "tests": tests,
            "findings": [*findings, *verdict.findings],
        }
    )


def phase_only(verdict: Verdict, found: dict[str, list[Finding]]) -> Verdict:
    """What to tell of it: the other tests would only list what is yet to be built."""
    tests = {test: not findings for test, findings in found.items()}
    findings = [each.model_copy(update={"test": test}) for test in found for each in found[test]]
    return verdict.model_copy(update={"tests": tests, "findings": findings, "likeness": None})
