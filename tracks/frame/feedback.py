"""What an agent is told about its last attempt."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from ...base.wording import counted
from ...sandbox.job import Build
from ...validation.frame.conventions import is_slip
from ...validation.frame.verdict import Finding, Verdict

BUDGET = 2000  # characters in all
LONGEST_FINDING, LONGEST_WARNING, WARNINGS_SHOWN = 560, 240, 2
OUTPUT_SHOWN = 1000  # characters from each end of what a failed script printed
# Mending what is missing or adrift changes every later measure. Other tests follow, in their order.
FIRST = ("completeness", "load_path", "point_load", "cantilever", "dual_end_connection")
MEND = (
    "The scene still holds these {} members. Reply with a script that mends them, or that "
    "deletes them and builds the whole house again."
)
ROLLED_BACK = (
    "Its changes were rolled back, so the scene is as it was before it ran. Reply with the whole "
    "script, mended."
)


@dataclass
class _Cause:
    """A finding, and the later ones that blame no other members."""

    finding: Finding
    members: set[str]
    echoes: list[Finding] = field(default_factory=list)

    @property
    def reach(self) -> int:
        """How many members it brings down with it."""
        return len({name for found in (self.finding, *self.echoes) for name in found.consequences})

    def __str__(self) -> str:
        found = self.finding
        text = _clipped(f"{found.message} {found.fix}".strip(), LONGEST_FINDING)
        others = dict.fromkeys(echo.test for echo in self.echoes if echo.test != found.test)
        also = f" For the same cause, {_failed(others)}." if others else ""
        return f"- {found.test} failed: {text}{also}"


def on_verdict(verdict: Verdict, passed: bool, closing: str | None = None) -> str:
    """The causes of a failure, the deepest first, as many as the budget holds.

    Every failed test is named. `closing` replaces the advice on what to do next.
    """
    members = verdict.stability_details.total_members
    head = [f"{verdict.headline}, with {members} members.", *filter(is_slip, verdict.warnings)]
    tail = list(_warnings([each for each in verdict.warnings if not is_slip(each)]))
    if likeness := verdict.likeness:
        tail.append(f"{likeness.headline}. {likeness.hint}".strip())
    if verdict.all_passed and not passed:
        head[0] = (
            f"The frame is sound, with {members} members, but it is not the house in the views."
        )
    if not passed:
        tail.append(MEND.format(members) if closing is None else closing)
    causes = _causes(verdict)

    def text(count: int) -> str:
        lines = [*map(str, causes[:count]), *_left_out(verdict, causes, count)]
        return "\n\n".join(filter(None, [*head, "\n".join(lines), *tail]))

    count = min(len(causes), 1)
    while count < len(causes) and len(text(count + 1)) <= BUDGET:
        count += 1
    return text(count)


def _causes(verdict: Verdict) -> list[_Cause]:
    rank = {test: n for n, test in enumerate(dict.fromkeys([*FIRST, *verdict.tests]))}

    def precedence(found: Finding) -> tuple[int, ...]:
        # The widest account of a cause comes first, so that it takes in the narrower ones.
        width, order = -len(found.members), rank.get(found.test, 0)
        return (0, width, order) if found.consequences else (1, order, width)

    causes: list[_Cause] = []
    cause_of: dict[str, _Cause] = {}
    for found in sorted(verdict.findings, key=precedence):
        known = cause_of.get(found.members[0]) if found.members else None
        if known and _echoes(found, known):
            known.echoes.append(found)
            continue
        causes.append(_Cause(found, {*found.members, *found.consequences}))
        for name in causes[-1].members:
            cause_of.setdefault(name, causes[-1])
    causes.sort(key=lambda cause: (cause.finding.test != FIRST[0], -cause.reach))
    # Every test gets its turn before any gets another.
    turns: Counter[str] = Counter()

    def turn(cause: _Cause) -> int:
        turns[cause.finding.test] += 1
        return turns[cause.finding.test]

    return sorted(causes, key=turn)


def _echoes(found: Finding, cause: _Cause) -> bool:
    """Whether mending the cause should mend this too. Mere shared members do not make it so."""
    same_measure = {found.test, cause.finding.test} == {"span_limits", "deflection"}
    adrift = bool(cause.finding.consequences) or cause.finding.test == "load_path"
    unsupported = bool(found.consequences) or found.test in (*FIRST, "stability_score")
    return (same_measure or (adrift and unsupported)) and cause.members.issuperset(found.members)


def _left_out(verdict: Verdict, causes: list[_Cause], count: int) -> Iterator[str]:
    told = {f.test for cause in causes[:count] for f in (cause.finding, *cause.echoes)}
    untold = [test for test in verdict.failed_tests if test not in told]
    if rest := causes[count:]:
        members = set(chain.from_iterable(cause.finding.members for cause in rest))
        on = f", on {counted(len(members), 'member')}" if members else ""
        yield f"- Not shown: {counted(len(rest), 'more finding')}{on}."
    if untold:
        yield f"- Also, {_failed(dict.fromkeys(untold))}."


def _failed(tests: dict[str, None]) -> str:
    return ", ".join(f"{test} failed" for test in tests)


def _warnings(warnings: list[str]) -> Iterator[str]:
    for warning in warnings[:WARNINGS_SHOWN]:
        yield f"Warning: {_clipped(warning, LONGEST_WARNING)}"
    if more := len(warnings[WARNINGS_SHOWN:]):
        yield f"Not shown: {counted(more, 'more warning')}."


def _clipped(text: str, most: int) -> str:
    """Cut in the middle, where the names are: the cure comes last."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}"


def on_failed_build(build: Build, closing: str | None = None) -> str:
    output = build.output.strip()
    if len(output) > 2 * OUTPUT_SHOWN:
        output = f"{output[:OUTPUT_SHOWN]}\n[…]\n{output[-OUTPUT_SHOWN:]}"
    printed = f"\n\nIt printed:\n{output}" if output else ""
    advice = ROLLED_BACK if closing is None else closing
    return f"The script failed.\n{build.error}{printed}\n\n{advice}".rstrip()


# With `--feedback basic`: no more than DreamHouse tells, so no members, cures or likeness.


ERROR_SHOWN = 200  # characters


def basic_on_verdict(verdict: Verdict, passed: bool, closing: str | None = None) -> str:
    lines = [f"{verdict.headline}.", *(f"- {test}" for test in verdict.failed_tests)]
    if "stability_score" in verdict.failed_tests:
        counts = verdict.stability_details
        lines.append(f"{counts.grounded_members}/{counts.total_members} members reach the ground.")
    if verdict.all_passed and not passed:
        lines.append("The house is not like its views.")
    return "\n".join([*lines, closing] if closing and not passed else lines)


def basic_on_failed_build(build: Build, closing: str | None = None) -> str:
    return f"The script failed.\n{build.error[:ERROR_SHOWN]}\n{closing or ''}".strip()


def basic_entry(stored: dict[str, Any]) -> dict[str, Any]:
    """A history entry as a function agent gets it."""
    told = {name: value for name, value in stored.items() if name not in ("likeness", "reward")}
    return told | {"error": told["error"][:ERROR_SHOWN]} if "error" in told else told
