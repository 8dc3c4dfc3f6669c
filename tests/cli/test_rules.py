"""Rule sets at the command line, and `compare`."""

import json

import pytest
from frames import floor
from housewright import api
from housewright.taskpack.frame.generated import starter_frame
from housewright.tracks.frame.sources import save_submission
from validators import SOUND, compiled

TASK = "starter-carriage-house-1"


def test_a_run_is_asked_and_judged_by_the_chosen_rules_with_the_tasks_constraints(cli, tmp_path):
    rules = "strict,snow=30,species=spf"
    done = cli("smoke-test", "--rules", rules, "--max-retries", 1, "--output-dir", "run", "--json")
    summary = json.loads(done.stdout)
    verdict = summary["final_results"]
    assert summary["rules"] == verdict["rules"] == rules
    assert (verdict["settings"]["species"], verdict["tests"]["matches_task"]) == (
        "Spruce-pine-fir No. 2",
        False,
    )
    prompt = (tmp_path / "run" / "attempts" / "attempt_1" / "prompt.txt").read_text("utf-8")
    assert "- matches_task: " in prompt and "roofs 30 + 10" in prompt


def test_validate_checks_the_match_only_with_a_task_and_says_so(cli, tmp_path):
    save_submission(starter_frame(TASK), file := tmp_path / "house.json")
    other = json.loads(
        cli("validate", file, "--rules", "strict", "--task", "starter-ranch-1", "--json").stdout
    )
    assert other["tests"]["matches_task"] is False
    assert api.validate(file, rules="strict", task=TASK).tests["matches_task"]
    alone = api.validate(file, rules="strict")
    assert "matches_task" not in alone.tests and "matches_task" in alone.warnings[-1]


@pytest.fixture
def runs(tmp_path):
    """A 2x10 floor that both sets pass, one that sags by the paper's load, and one too long for both."""
    for name, span in (
        ("a/attempts/attempt_1", 3),
        ("a/attempts/attempt_2", 4),
        ("deep/b/attempts/attempt_1", 6),
    ):
        save_submission(floor(span), tmp_path / "runs" / name / "submission.json")
    (tmp_path / "runs" / "a" / "attempts" / "attempt_3").mkdir()
    return tmp_path / "runs"


def test_compare_counts_each_test_and_names_the_attempts_that_differ(cli, runs):
    done = cli("compare", runs, "--rules", "dreamhouse", "--rules", "paper", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["rules"], result["compared"]) == (0, ["dreamhouse", "paper"], 3)
    assert result["tests"]["deflection"] == {
        "both_pass": 1,
        "both_fail": 1,
        "only_first_passes": ["a/attempts/attempt_2"],
        "only_second_passes": [],
    }
    assert result["only_in_first"]["completeness"] == {"passed": 0, "failed": 3}
    assert list(result["only_in_second"]) == ["oc_spacing", "lumber_dimensions"]
    assert result["without_members"] == ["a/attempts/attempt_3"]


def test_the_table_and_a_broken_attempt_that_counts_for_neither(cli, runs):
    (runs / "a" / "attempts" / "attempt_3" / "submission.json").write_text("{")
    done = cli("compare", runs, "--rules", "paper", "--rules", "dreamhouse")
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 2
    assert "deflection 66.7% 1 1 0 1" in rows
    assert "deflection, only B passes: a/attempts/attempt_2" in rows
    assert "oc_spacing only in A: 3 pass, 0 fail" in rows
    assert rows[-1] == "Compared 3 attempts; left out 0 with no members and 1 with errors."


def test_by_default_it_measures_our_rules_against_the_validator(cli, runs, tmp_path):
    with pytest.raises(api.HousewrightError, match="DREAMHOUSE_VALIDATOR"):
        api.compare(runs)
    compiled(tmp_path / "artifacts", SOUND)
    result = json.loads(cli("compare", runs, "--artifacts-dir", "artifacts", "--json").stdout)
    assert result["tests"]["completeness"]["both_fail"] == 3
    assert result["tests"]["span_limits"]["only_second_passes"] == ["deep/b/attempts/attempt_1"]


def test_each_runs_own_task_is_used_and_an_empty_folder_is_refused(runs, tmp_path):
    task = api.get_task(TASK).model_copy(update={"id": "not installed"})
    (runs / "a" / "task.json").write_text(task.model_dump_json())
    assert api.compare(runs, "paper", "strict").only_in_second["matches_task"].failed == 2
    (tmp_path / "empty").mkdir()
    with pytest.raises(api.HousewrightError, match="no attempts under"):
        api.compare(tmp_path / "empty", "paper", "strict")
