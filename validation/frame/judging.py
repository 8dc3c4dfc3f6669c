"""Applies a rule set to a frame."""

from collections.abc import Mapping
from typing import Any

from .frame import Frame
from .recovery import recover_slopes
from .rules import RuleSet
from .strict import STRICT
from .structure import Structure
from .verdict import Verdict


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
