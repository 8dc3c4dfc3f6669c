"""The four protocols, the kinds of feedback, and likeness, through the Python API."""

import io
import json
import re

import numpy as np
import pytest
from housewright import api
from PIL import Image
from places import ROOT
from scripts import PRELUDE, PRELUDE_LINES

SILL = "timber('Sill', (2, 0.2, 0.2), (0, 0, 0.1))\n"
ON_THE_SILL = "timber('Joist', at=(0, 0, 0.3))\n"
IN_THE_AIR = "timber('Joist', at=(0, 0, 2))\n"
PLAN = '{"construction_order": [{"description": "Sills"}, {"description": "Joists"}, "Roof"]}'


@pytest.fixture
def run(tmp_path):
    """Runs an agent that gives these replies in turn. `run.asked` holds what it was given."""

    def run(*replies, **options):
        def agent(prompt, images, feedback):
            run.asked.append((prompt, images, feedback))
            return replies[len(feedback)]

        options = {"max_retries": len(replies), "output_dir": tmp_path / "run"} | options
        return api.run(agent, **options).summary

    run.asked = []
    return run


def results(folder):
    return json.loads((folder / "results.json").read_text("utf-8"))


def statuses(summary):
    return [attempt.status for attempt in summary.history]


def test_atomic_starts_each_attempt_from_an_empty_scene(tmp_path):
    summary = api.run("stub", protocol="Atomic", max_retries=2, output_dir=tmp_path).summary
    assert [attempt.member_count for attempt in summary.history] == [4, 4]
    told = (tmp_path / "attempts/attempt_2/prompt.txt").read_text("utf-8")
    assert "from an empty scene" in told and not re.search("is kept|still holds", told)


def test_reactive_stops_at_the_first_phase_that_fails(run):
    phases = f"# PHASE 1: tools\n{PRELUDE}# Phase: sills\n{SILL}# --- phase 3 - floor ---\n"
    summary = run(
        f"{phases}{IN_THE_AIR}# Phase: props\ntimber('Post', (0.1, 0.1, 2), (0, 0, 1))\n",
        f"{phases}{ON_THE_SILL}# Phase: roof\nraise ValueError('no roof')\n",
        PRELUDE + SILL,
        f"{PRELUDE}# Phase: one\ndef build():\n# Phase: inside\n    {SILL}# Phase: two\nbuild()\n",
        f"{phases}{ON_THE_SILL}",
        protocol="reactive",
    )
    assert statuses(summary) == ["failed", "blender_error", "bad_reply", "bad_reply", "failed"]
    voided, raised, unmarked, deferred, whole = summary.history
    assert (voided.phase, voided.member_count) == ("floor", 2)
    assert "phase_check" in voided.failed_tests and "phase_check" not in whole.tests
    assert "Joist" in voided.feedback and "completeness" not in voided.feedback
    assert (raised.phase, raised.error_line) == ("roof", PRELUDE_LINES + 7)
    assert "# Phase: walls" in unmarked.feedback and "nothing until its last" in deferred.feedback
    assert (whole.phase, whole.member_count) == (None, 2)


def test_managed_keeps_each_step_that_passes_and_undoes_one_that_fails(run, tmp_path):
    replies = ["No plan.", PLAN, PRELUDE + SILL, PRELUDE + IN_THE_AIR, PRELUDE + ON_THE_SILL]
    summary = run(*replies, "pass", "1 / 0", protocol="managed", max_retries=2)
    assert statuses(summary)[:5] == [
        "bad_reply",
        "planned",
        "phase_passed",
        "failed",
        "phase_passed",
    ]
    assert [attempt.member_count for attempt in summary.history[2:5]] == [1, 2, 2]
    assert run.asked[4][0].count("Step 2 of 3: Joists") == 1 and "last" in run.asked[5][0][-60:]
    assert (summary.all_passed, summary.finished, summary.attempts_made) == (False, True, 7)
    passed = {"success": True, "tests": {"load_path": True, "stability_score": True}}
    stored = results(tmp_path / "run")
    assert stored["step_results"] == [
        {"step": 1, "retries": 0, "members": 1, **passed},
        {"step": 2, "retries": 1, "members": 2, **passed},
        {"step": 3, "success": False, "reason": "max_retries"},
    ]
    assert (stored["total_steps"], stored["succeeded"], stored["global_retries"]) == (3, 2, 4)


def test_a_config_sets_the_limits_and_the_collection(run, tmp_path, caplog):
    (config := tmp_path / "my.yml").write_bytes(
        "Max_Global_Retries: 2\r\n\r\nmax_steps: 1\r\nmodel_id: 3.5\r\ncollection_name: Mine\r\n"
        "task_id: STARTER-SHED-1\r\nmax_stpes: sk-secret\r\nblender_path:\r\n".encode("utf-16")
    )
    summary = run(PLAN, PRELUDE + SILL, PRELUDE + SILL, config=config, max_retries=None)
    assert (summary.task_id, statuses(summary)) == ("starter-shed-1", ["planned", *["failed"] * 2])
    assert '"Mine"' in run.asked[0][0] and "Step 1 of 1" in run.asked[1][0]
    stored = results(tmp_path / "run")
    assert (stored["model_id"], stored["step_results"][0]["reason"]) == ("3.5", "global_limit")
    assert "Did you mean max_steps?" in caplog.text and "sk-secret" not in caplog.text


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("max_steps: 0", {}, "max_steps: input should be greater than 0"),
        ("a: 1\n\tb: 2", {}, "not valid YAML at line 2"),
        ("- a list", {}, "one `key: value` a line"),
        ("x: !!python/object/apply:os.getcwd []", {}, "not valid YAML"),
        ("", {"protocol": "atomic"}, "for the managed protocol"),
        ("", {"feedback": "basic", "pictures": True}, "has no pictures"),
        ("", {"feedback": "none"}, "Choose: detailed, basic"),
    ],
)
def test_bad_settings_are_refused_before_the_agent_is_asked(run, tmp_path, text, options, message):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(api.HousewrightError, match=message):
        run("", config=tmp_path / "a.yaml", **options)
    assert not run.asked and not (tmp_path / "run").exists()


def test_the_baseline_passes_in_phases_and_in_steps(cli, tmp_path):
    assert api.run("baseline", protocol="reactive", output_dir=tmp_path / "a").summary.all_passed
    options = "--config", ROOT / "examples/managed.yaml", "--task", "starter-a-frame-1"
    done = cli("run", "--agent", "baseline", *options, "--output-dir", "b")
    stored = results(tmp_path / "b")
    assert done.returncode == 0 and "Sound and alike" in done.stdout
    assert (stored["all_passed"], stored["succeeded"], stored["total_steps"]) == (True, 3, 3)
    assert not list(tmp_path.rglob("kept.blend"))


def test_basic_feedback_names_only_tests(run):
    summary = run(PRELUDE + IN_THE_AIR, "raise ValueError('x' * 500)", "", feedback="basic")
    failed, raised = run.asked[2][2]
    assert all(test in failed["feedback"] for test in summary.history[0].failed_tests)
    assert "0/1 members" in failed["feedback"]
    assert not re.search("Joist|Likeness| m\\b", failed["feedback"])
    assert len(raised["error"]) == 200 and "x" * 200 not in raised["feedback"]


def test_pictures_show_the_agent_its_failing_members_in_red(run):
    run(PRELUDE + SILL + IN_THE_AIR, "", pictures=True)
    (_, references, _), (_, images, _) = run.asked
    assert images[:5] == references and len(images) == 8

    def red(file):
        with open(file, "rb") as png:
            pixels = np.asarray(Image.open(io.BytesIO(png.read())).convert("RGB"), int)
        return (pixels[..., 0] - pixels[..., 1] > 120).any()

    assert [red(file) for file in images] == [False] * 5 + [True] * 3


def test_a_sound_house_of_another_shape_passes_but_not_jointly(tmp_path):
    shed = api.run("reference", "starter-shed-1", output_dir=tmp_path / "a").summary.final_results
    assert (shed.all_passed, shed.joint_pass) == (True, True)
    agent = f"script:{tmp_path / 'a/attempts/attempt_1/code.py'}"
    summary = api.run(
        agent, "starter-townhouse-1", output_dir=tmp_path / "b", rules="dreamhouse"
    ).summary
    verdict = summary.final_results
    assert (summary.status, verdict.all_passed, verdict.joint_pass) == ("passed", True, False)
    assert verdict.likeness.hint in summary.history[0].feedback
    again = api.validate(tmp_path / "b/submission.json", task="starter-townhouse-1")
    assert again.likeness.score == pytest.approx(verdict.likeness.score, abs=0.01)
    assert api.validate(tmp_path / "b/submission.json").likeness is None


def test_a_task_with_unreadable_views_runs_with_no_likeness(run, tmp_path):
    (task := tmp_path / "tasks/T_1").mkdir(parents=True)
    (task / "front.png").write_bytes(b"\x89PNG\r\n\x1a\n cut short")
    summary = run(PRELUDE + SILL, pack=task)
    verdict = summary.final_results
    assert (verdict.likeness, verdict.joint_pass, summary.status) == (None, None, "failed")
    assert "no likeness" in " ".join(verdict.warnings) and "back, left" in summary.warnings[0]
