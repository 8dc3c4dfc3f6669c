"""Where two rule sets agree, test by test, over the attempts in a folder of runs."""

import logging
from pathlib import Path

from pydantic import BaseModel

from ...base.errors import HousewrightError
from ...base.wording import natural_order
from ...evaluation.search import find_runs
from ...validation.frame.verdict import Verdict
from .judge import Judge
from .sources import read_submission_file
from .stored import stored_task

FORMAT_VERSION = 1

log = logging.getLogger("housewright")


class Agreement(BaseModel):
    """Of the attempts that both sets judged by this test."""

    both_pass: int = 0
    both_fail: int = 0
    only_first_passes: list[str] = []
    only_second_passes: list[str] = []

    def add(self, attempt: str, first: bool, second: bool) -> None:
        self.both_pass += first and second
        self.both_fail += not (first or second)
        if first != second:
            (self.only_first_passes if first else self.only_second_passes).append(attempt)


class Counts(BaseModel):
    passed: int = 0
    failed: int = 0


class Comparison(BaseModel):
    format_version: int = FORMAT_VERSION
    rules: tuple[str, str]
    settings: list[dict[str, float | str]] = []
    compared: int = 0
    all_passed: Agreement = Agreement()
    tests: dict[str, Agreement] = {}
    only_in_first: dict[str, Counts] = {}
    only_in_second: dict[str, Counts] = {}
    without_members: list[str] = []
    errors: dict[str, str] = {}  # by attempt; these are in no count

    def add(self, attempt: str, first: Verdict, second: Verdict) -> None:
        self.compared, self.settings = self.compared + 1, [first.settings, second.settings]
        self.all_passed.add(attempt, first.all_passed, second.all_passed)
        for test in first.tests | second.tests:
            if test in first.tests and test in second.tests:
                agreement = self.tests.setdefault(test, Agreement())
                agreement.add(attempt, first.tests[test], second.tests[test])
            else:
                own = self.only_in_first if test in first.tests else self.only_in_second
                tally, passed = own.setdefault(test, Counts()), (first.tests | second.tests)[test]
                tally.passed, tally.failed = tally.passed + passed, tally.failed + (not passed)


def compare_runs(folder: Path, first: Judge, second: Judge) -> Comparison:
    """Judges each stored submission afresh by both, and writes nothing."""
    if not (attempts := _attempts(folder)):
        raise HousewrightError(
            f"There are no attempts under {folder}. Give a run folder, or a folder that holds some."
        )
    first.check()
    second.check()
    comparison = Comparison(rules=(first.rules.name, second.rules.name))
    for n, attempt in enumerate(attempts, 1):
        name = attempt.relative_to(folder).as_posix()
        if not (attempt / "submission.json").exists():
            comparison.without_members.append(name)
            continue
        log.info("%d of %d: %s", n, len(attempts), name)
        try:
            frame = read_submission_file(attempt / "submission.json")
            task = stored_task(attempt.parents[1])
            comparison.add(name, first.verdict(frame, task), second.verdict(frame, task))
        except HousewrightError as error:
            comparison.errors[name] = str(error)
    return comparison


def _attempts(folder: Path) -> list[Path]:
    runs = find_runs(folder)["frame"].runs
    found = (path for run in runs for path in run.glob("attempts/attempt_*") if path.is_dir())
    return sorted(found, key=lambda path: natural_order(path.as_posix()))
