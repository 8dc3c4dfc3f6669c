"""Applies a rule set to a frame, or the phase check to an unfinished one."""

from collections.abc import Mapping
from typing import Any

from .checks.connection import floating, stability_score
from .frame import Frame
from .recovery import recover_slopes
from .rules import RuleSet
from .strict import STRICT
from .structure import Structure
from .thresholds import Limits
from .verdict import Finding, Verdict


def judge(
    frame: Frame,
    rules: RuleSet = STRICT,
    task_id: str | None = None,
    constraints: Mapping[str, Any] | None = None,
) -> Verdict:
    return judge_structure(analyse(frame, rules, constraints), rules, task_id)


def analyse(frame: Frame, rules: RuleSet, constraints: Mapping[str, Any] | None) -> Structure:
    if not frame.oriented and rules.recovers_slopes:
        frame = recover_slopes(frame, rules.limits)
    return Structure(frame, rules.limits, constraints)


def judge_structure(structure: Structure, rules: RuleSet, task_id: str | None) -> Verdict:
    assert not rules.external, "our checks must never answer in the validator's name"
    found = {
        test: list(check(structure, rules.limits))
        for test, check in rules.tests(structure.constraints).items()
    }
    tests = {test: not findings for test, findings in found.items()}
    findings = [each.model_copy(update={"test": test}) for test in found for each in found[test]]
    return Verdict(
        task_id=task_id,
        all_passed=all(tests.values()),
        pass_rate=sum(tests.values()) / len(tests),
        tests=tests,
        stability_details=rules.stability(structure, rules.limits),
        dual_end_details=rules.dual_ends(structure, findings),
        rules=rules.name,
        rules_version=rules.version,
        settings=rules.settings,
        findings=findings,
        warnings=[
            *structure.frame.warnings,
            *(warning for warn in rules.warnings for warning in warn(structure)),
        ],
        loads=rules.loads(structure, rules.limits) if rules.loads else None,
    )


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
            "reward": verdict.reward and verdict.reward / 2,
            "tests": tests,
            "findings": [*findings, *verdict.findings],
        }
    )


def phase_only(verdict: Verdict, found: dict[str, list[Finding]]) -> Verdict:
    """What to tell of it: the other tests would only list what is yet to be built."""
    tests = {test: not findings for test, findings in found.items()}
    findings = [each.model_copy(update={"test": test}) for test in found for each in found[test]]
    return verdict.model_copy(update={"tests": tests, "findings": findings, "likeness": None})
