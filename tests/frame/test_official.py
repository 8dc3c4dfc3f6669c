"""The user's validator, called in a real Blender."""

import hashlib
import json

import pytest
from frames import box, frame, stick
from housewright import api
from housewright.tracks.frame.judge import Judge
from housewright.tracks.frame.official import find_validator
from housewright.validation.frame.official import TESTS, official_verdict
from validators import SOUND, compiled, doing

HOUSE = frame(
    box("Sill", (5, 9), (0, 0.14), (0, 0.038)), stick("Rafter", (5, 0, 1), (9, 0, 4), depth=0.2)
)


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """One worker, whose validator is compiled anew for each question."""
    folder = tmp_path_factory.mktemp("validator")
    with Judge(api.rule_set("official"), compiled(folder, SOUND), timeout=3) as judge:

        def ask(source):
            if isinstance(source, bytes):
                (folder / "validation.pyc").write_bytes(source)
            else:
                compiled(folder, source)
            return judge.verdict(HOUSE, None)

        ask.file = folder / "validation.pyc"
        yield ask


def test_it_gets_each_member_in_its_place_with_its_true_section(ask):
    verdict = ask(SOUND)
    assert (verdict.rules, verdict.all_passed, verdict.warnings) == ("official", True, [])
    # The rafter's top corner is half its depth above its axis, on a 3-4-5 slope.
    assert verdict.stability_details.score == pytest.approx(4 + 0.1 * 0.8)
    assert verdict.stability_details.grounded_members == 1
    assert verdict.dual_end_details.rafters_checked == 38
    assert verdict.settings["validator_sha256"] == hashlib.sha256(ask.file.read_bytes()).hexdigest()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            (3531).to_bytes(2, "little") + b"\r\n" + bytes(12),
            "compiled for Python 3.12, and Blender .* has 3.1[13]",
        ),
        (b"<html>Quota exceeded", "not compiled Python"),
        (b"", "not compiled Python"),
        ("run_tests = 1", "no function run_all_tests"),
        ("import no_such_module", "raised ModuleNotFoundError"),
        (doing("1 / 0"), r"raised ZeroDivisionError: division by zero \(line 3"),
        (doing("sys.exit(0)"), "raised SystemExit"),
        (doing("os._exit(0)"), "ended Blender without an answer"),
        (doing("pass"), "returned None, which names none"),
        (doing("return {}"), "names none"),
        (doing("return [True] * 10"), "names none"),
        (doing("return {'all_passed': True}"), "names none"),
        (doing("return {'load_path': 'False'}"), "must be True or False"),
        (doing("return {'load_path': {'passed': False}}"), "must be True or False"),
        (doing("return {'load_path': None}"), "must be True or False"),
        (
            doing("return {'load_path': True, 'stability_details': {'score': float('nan')}}"),
            "malformed stability_details",
        ),
        (doing("__import__('time').sleep(600)"), "no answer within 3 s"),
    ],
)
def test_a_validator_that_goes_wrong_is_an_error_and_never_a_pass(ask, source, message):
    with pytest.raises(api.HousewrightError, match=f"The validator .*validation.pyc .*{message}"):
        ask(source)


def test_omitted_tests_pass_with_a_warning_and_a_failed_one_has_a_finding():
    verdict = official_verdict({"deflection": False, "load_path": True}, HOUSE, "T")
    assert (verdict.all_passed, verdict.pass_rate) == (False, 0.9)
    assert [each.test for each in verdict.findings] == verdict.failed_tests == ["deflection"]
    assert "count as passed: completeness, span_limits, roof_coverage" in verdict.warnings[0]
    assert "so these are ours" in verdict.warnings[1]
    assert verdict.stability_details.total_members == 2


@pytest.mark.parametrize(
    "changes", [{"all_passed": False, "lumber": False}, {"all_passed": True, "cantilever": False}]
)
def test_a_pass_needs_both_the_ten_tests_and_the_validators_own_word(changes):
    verdict = official_verdict(dict.fromkeys(TESTS, True) | changes, HOUSE, None)
    assert not verdict.all_passed and "say otherwise" in verdict.warnings[0]
    assert ("also failed: lumber" in verdict.warnings[0]) == ("lumber" in changes)


def test_where_it_is_looked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("DREAMHOUSE_HOME", str(tmp_path))
    installed = compiled(tmp_path / "artifacts", SOUND)
    assert find_validator() == installed
    newer = installed.rename(installed.with_name("validation-cp311.pyc"))
    assert find_validator() == newer
    monkeypatch.setenv("DREAMHOUSE_VALIDATOR", str(tmp_path / "mistyped.pyc"))
    with pytest.raises(api.HousewrightError, match=r"no DreamHouse validator at .*mistyped"):
        find_validator()


@pytest.mark.parametrize("source", [None, "x = 1"])
def test_an_unusable_validator_is_found_before_the_model_is_asked(source, mock_model, tmp_path):
    validator = compiled(tmp_path, source) if source else None
    with pytest.raises(api.HousewrightError, match="validator"):
        api.run("openai", rules="official", validator=validator, output_dir=tmp_path / "run")
    assert not mock_model.requests and not (tmp_path / "run").exists()


def test_one_that_fails_in_a_run_loses_nothing_and_is_not_the_agents_fault(tmp_path):
    (tmp_path / "validation.py").write_text(doing("1 / 0"))
    with pytest.raises(api.HousewrightError, match="ZeroDivisionError"):
        api.run("stub", rules="official", validator=tmp_path, output_dir=tmp_path / "run")
    summary = json.loads((tmp_path / "run" / "summary.json").read_text())
    assert (summary["status"], summary["all_passed"], summary["attempts_made"]) == (
        "harness_error",
        False,
        1,
    )
    kept = {file.name for file in (tmp_path / "run" / "attempts" / "attempt_1").iterdir()}
    assert {"reply.txt", "code.py", "submission.json"} <= kept and "result.json" not in kept
