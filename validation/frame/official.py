"""DreamHouse's own validator as a rule set: what its answer means. The harness calls it."""

from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ...base.errors import RulesError
from ...base.formats import describe_invalid
from ...base.wording import listed
from .frame import Frame
from .judging import judge
from .strict import DREAMHOUSE
from .verdict import DualEndDetails, Finding, StabilityDetails, Verdict

OFFICIAL = replace(
    DREAMHOUSE,
    name="official",
    version=1,
    # Our reading of its tests, from DreamHouse's README and paper.
    asks={
        "completeness": "foundation, floor, walls and roof each have a member",
        "load_path": "every floor and roof member connects to a foundation member that reaches "
        "below z = 0.1",
        "span_limits": "no joist or rafter spans further between supports than the table above",
        "deflection": "under live load, floor joists and beams sag at most L/360, ceiling joists "
        "L/240 and rafters L/180; sills that carry joists count as beams",
        "roof_coverage": "rafters cover at least 80% of the footprint",
        "gap_detection": "joists, rafters and studs are at most 0.61 m apart on centre, except at "
        "openings with a header",
        "point_load": "each post stands on the ground, on a beam or header, or within 0.61 m of a "
        "support below; each beam has two supports",
        "cantilever": "each joist, beam and raised sill is supported, and overhangs at most 0.61 m "
        "and 25% of its backspan",
        "stability_score": "at least 80% of all members connect to the ground",
        "dual_end_connection": "each stud and rafter is held at both ends; eaves reach out at most "
        "1.2 m",
    },
    reads=(),
    reads_names=True,
    recovers_slopes=False,
    external=True,
)
TESTS = tuple(OFFICIAL.tests(None))

Details = TypeVar("Details", bound=BaseModel)


def official_verdict(answer: Any, frame: Frame, task_id: str | None) -> Verdict:
    """From what `run_all_tests` returned. Raises unless that is a real answer."""
    if not isinstance(answer, dict) or not answer.keys() & set(TESTS):
        raise RulesError(
            f"returned {answer!r:.200}, which names none of the ten tests. It must return a dict "
            "with a boolean per test."
        )
    tests = {test: _boolean(answer, test) for test in TESTS}
    overall, warnings = _boolean(answer, "all_passed"), list(frame.warnings)
    if omitted := [test for test in TESTS if test not in answer]:
        warnings.append(
            f"The validator omitted these tests, which count as passed: {listed(omitted, 10)}."
        )
    if "all_passed" in answer and overall != all(tests.values()):
        others = [
            key for key in answer if answer[key] is False and key not in (*TESTS, "all_passed")
        ]
        warnings.append(
            f"The validator's all_passed is {overall}, and its ten tests say otherwise, so the "
            f"frame fails.{f' It also failed: {listed(others)}.' if others else ''}"
        )
    ours = cache(lambda: judge(frame, replace(OFFICIAL, external=False)))

    def details(key: str, kind: type[Details]) -> Details:
        given = answer.get(key) or {}
        if not isinstance(given, dict):
            raise RulesError(f"returned {given!r:.200} for {key}, which must be a dict.")
        if missing := [name for name in kind.model_fields if name not in given]:
            warnings.append(
                f"The validator omitted from {key}, so these are ours: {listed(missing)}."
            )
            given = getattr(ours(), key).model_dump() | given
        try:
            return kind.model_validate(given)
        except ValidationError as error:
            raise RulesError(
                f"returned a malformed {key}: {describe_invalid(error, given)}."
            ) from None

    return Verdict(
        task_id=task_id,
        all_passed=overall and all(tests.values()),
        pass_rate=sum(tests.values()) / len(tests),
        tests=tests,
        stability_details=details("stability_details", StabilityDetails),
        dual_end_details=details("dual_end_details", DualEndDetails),
        rules=OFFICIAL.name,
        rules_version=OFFICIAL.version,
        findings=[_finding(test) for test, passed in tests.items() if not passed],
        warnings=warnings,
    )


def _boolean(answer: dict[str, Any], key: str) -> bool:
    value = answer.get(key, True)
    if value not in (True, False):
        raise RulesError(f"returned {value!r:.200} for {key}, which must be True or False.")
    return bool(value)


def _finding(test: str) -> Finding:
    return Finding(
        test=test,
        members=[],
        measured=0,
        limit=1,
        unit="",
        message=f"The official validator fails {test}, and names no member.",
        fix=f"See that {OFFICIAL.asked(test)}.",
    )
