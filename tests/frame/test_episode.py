"""Whole episodes, through the Python API."""

import json
import os
import shutil
import signal
from contextlib import suppress

import pytest
from housewright import api
from places import HOUSES
from scripts import ONE_JOIST, PRELUDE

GABLE = (HOUSES / "gable_ops_apply.py").read_text()


@pytest.fixture
def run(tmp_path):
    """Runs an agent that gives these replies in turn, or raises them."""

    def run(*replies):
        def agent(prompt, images, feedback):
            reply = replies[len(feedback)]
            if isinstance(reply, BaseException):
                raise reply
            return reply

        return api.run(
            agent, output_dir=tmp_path, max_retries=len(replies), rules="dreamhouse"
        ).summary

    return run


def stored(folder, name):
    return json.loads((folder / name).read_text("utf-8"))


def test_the_feedback_reaches_the_model_and_its_second_reply_passes(
    mock_model, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-1234567890")
    summary = api.run("openai", "starter-ranch-1", output_dir=tmp_path).summary
    assert [attempt.status for attempt in summary.history] == ["failed", "passed"]
    first, second = mock_model.requests
    assert [part["type"] for part in first["messages"][0]["content"]] == [
        "text",
        *["image_url"] * 5,
    ]
    assert "No member belongs to the roof" in second["messages"][-1]["content"]
    assert (
        summary.usage["output_tokens"]
        == sum(attempt.usage["output_tokens"] for attempt in summary.history)
        > 0
    )
    assert not [path for path in tmp_path.rglob("*.*") if b"sk-test" in path.read_bytes()]


def test_the_run_folder_keeps_the_contract(run, tmp_path):
    run(ONE_JOIST, f"Here:\n```python\n{GABLE}```")
    top = {
        "task.json",
        "images",
        "structure.blend",
        "envelope.json",
        "submission.json",
        "results.json",
        "summary.json",
        "attempts",
        *("report.html", "report.csv", "report.json"),
    }
    assert {path.name for path in tmp_path.iterdir()} == top
    files = {"code.py", "submission.json", "result.json", "prompt.txt", "reply.txt", "output.txt"}
    files.add("reply.json")
    assert {path.name for path in (tmp_path / "attempts/attempt_2").iterdir()} == files
    assert (
        stored(tmp_path, "task.json")["reference_images"][0]
        == "/v1/tasks/starter-a-frame-1/images/front"
    )

    summary = stored(tmp_path, "summary.json")
    contract = {
        "task_id",
        "server",
        "session_id",
        "status",
        "attempts_made",
        "max_retries",
        "all_passed",
        "final_results",
        "history",
    }
    assert summary.keys() >= contract | {
        "format_version",
        "agent",
        "protocol",
        "rules",
        "versions",
        "timings",
        "usage",
    }
    assert (summary["status"], summary["attempts_made"], summary["all_passed"]) == (
        "passed",
        2,
        True,
    )
    last = summary["history"][1]
    assert (last["code_path"], last["member_count"], last["failed_tests"]) == (
        "attempts/attempt_2/code.py",
        436,
        [],
    )
    assert (
        stored(tmp_path, last["result_path"])
        == stored(tmp_path, "results.json")
        == summary["final_results"]
    )
    assert list(summary["final_results"])[:6] == [
        "task_id",
        "all_passed",
        "pass_rate",
        "tests",
        "stability_details",
        "dual_end_details",
    ]
    for file in ("structure.blend", "submission.json"):
        assert api.validate(tmp_path / file).stability_details.total_members == 436


def test_the_prompt_tells_all_that_a_model_needs(tmp_path):
    asked = []
    api.run(lambda *given: asked.append(given) or "No.", output_dir=tmp_path, max_retries=2)
    (prompt, images, feedback), (_, _, later) = asked
    for needed in (
        "metres",
        '"starter-a-frame-1"',
        "only labels",
        "38 × 235",
        "scene is kept",
        "dual_end_connection",
        '"footprint_x": 4.8',
    ):
        assert needed in prompt
    assert images == [
        str(tmp_path / "images" / f"{view}.png")
        for view in ("front", "back", "left", "right", "top")
    ]
    assert (feedback, later) == ([], stored(tmp_path, "summary.json")["history"][:1])


def test_a_collection_made_again_still_counts(run):
    assert [
        attempt.member_count
        for attempt in run(PRELUDE + "timber('A')", PRELUDE + "timber('B')").history
    ] == [1, 2]


def test_an_error_after_a_good_attempt_is_fed_back_and_not_scored(run, tmp_path):
    summary = run(ONE_JOIST, "print('marker')\nraise ValueError('no such timber')")
    assert (summary.status, summary.all_passed) == ("blender_error", False)
    entry = stored(tmp_path, "summary.json")["history"][1]
    assert all(part in entry["feedback"] for part in ("marker", "line 2", "no such timber"))
    assert "tests" not in entry and not (tmp_path / "attempts/attempt_2/result.json").exists()


def test_every_way_to_fail_has_its_status_and_the_run_goes_on(run):
    summary = run(
        ONE_JOIST,
        "I cannot.",
        RuntimeError("no GPU"),
        None,
        "import bpy; bpy.data.batch_remove(list(bpy.data.objects))",
        PRELUDE + "timber('Stud').scale.x = 0",
        "import ctypes; ctypes.string_at(0)",
        PRELUDE + "timber('Post')",
    )
    statuses = [
        "failed",
        "bad_reply",
        "agent_error",
        "agent_error",
        "export_empty",
        "submit_failed",
        "blender_error",
        "failed",
    ]
    assert [attempt.status for attempt in summary.history] == statuses
    assert "RuntimeError: no GPU" in summary.history[2].error
    assert summary.history[-1].member_count == 2


def test_the_reply_is_on_disk_before_its_script_runs(run, tmp_path, monkeypatch):
    monkeypatch.setattr("housewright.sandbox.sandbox.Sandbox.building", None)
    with pytest.raises(api.HousewrightError):
        run(ONE_JOIST)
    assert stored(tmp_path, "attempts/attempt_1/reply.json")["text"] == ONE_JOIST


def test_ctrl_c_leaves_a_true_summary(run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(ONE_JOIST, KeyboardInterrupt())
    summary = stored(tmp_path, "summary.json")
    assert [summary["status"], *(entry["status"] for entry in summary["history"])] == [
        "interrupted",
        "failed",
        "interrupted",
    ]


@pytest.mark.parametrize(
    ("broken", "status"),
    [("feedback.on_verdict", "harness_error"), ("environment.write_submission", "interrupted")],
)
def test_a_bug_of_ours_stops_the_run_and_is_not_the_models_failure(
    run, tmp_path, monkeypatch, broken, status
):
    with monkeypatch.context() as patch, pytest.raises(api.HousewrightError, match="not at fault"):
        patch.setattr(f"housewright.tracks.frame.{broken}", None)
        run(ONE_JOIST, ONE_JOIST)
    assert stored(tmp_path, "summary.json")["status"] == status
    assert [each.member_count for each in run(ONE_JOIST, ONE_JOIST).history] == [1, 2]


def test_a_reply_runs_as_it_was_written(run, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN_BUDGET", "10000000")
    monkeypatch.setenv("CACHE_KEY", "primitive_cube_add")
    monkeypatch.setenv("DB_PASS", "12345678")
    script = "import bpy\nbpy.ops.mesh.primitive_cube_add(size=0.10000000) # 0.12345678 12345678"
    assert run(script).history[0].member_count == 1
    assert (
        "[redacted](size=0.10000000) # 0.12345678 [redacted]"
        in stored(tmp_path, "attempts/attempt_1/reply.json")["text"]
    )


@pytest.mark.parametrize(("presses", "asked_in_all"), [(1, 1), (2, 2)])
def test_only_a_second_ctrl_c_drops_the_reply_on_its_way(tmp_path, presses, asked_in_all):
    asked = []

    def agent(prompt, images, feedback):
        asked.append(prompt)
        for _ in range(presses * (len(asked) == 1)):
            signal.raise_signal(signal.SIGINT)
        return ONE_JOIST

    with pytest.raises(KeyboardInterrupt):
        api.run(agent, output_dir=tmp_path, max_retries=1)
    assert api.run(agent, output_dir=tmp_path, max_retries=1).summary.history[0].member_count == 1
    assert len(asked) == asked_in_all


def test_ctrl_c_does_not_wait_for_another_try_at_a_model(mock_model, tmp_path):
    def complete(request):
        os.kill(os.getpid(), signal.SIGINT)
        mock_model.faults = {"500": 1}
        return answer(request)

    answer, mock_model.complete = mock_model.complete, complete
    with pytest.raises(KeyboardInterrupt):
        api.run("openai", output_dir=tmp_path)
    assert len(mock_model.requests) == 1


def test_a_reply_is_kept_though_the_disk_fills_while_it_is_on_its_way(small_disk):
    def agent(prompt, images, feedback):
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free))
        return GABLE

    options = {"output_dir": small_disk / "run", "rules": "dreamhouse"}
    with suppress(api.HousewrightError):
        api.run(agent, **options)
    assert stored(small_disk, "run/attempts/attempt_1/reply.json")["text"] == GABLE


def test_a_run_stopped_by_an_empty_account_goes_on_from_its_saved_reply(mock_model, cli):
    answer = mock_model.complete

    def run_dry(request):
        mock_model.faults = {"no-credit": 1}
        return answer(request)

    mock_model.replies, mock_model.complete = [ONE_JOIST, ONE_JOIST], run_dry
    command = ["run", "--agent", "openai", "--max-retries", 2, "--output-dir", "run"]
    stopped = cli(*command, OPENAI_MODEL="mock")
    assert stopped.returncode == 2 and "no credit" in stopped.stderr and "goes on" in stopped.stderr
    mock_model.faults, mock_model.complete = {}, answer
    assert "already holds" in cli(*command, OPENAI_MODEL="another").stderr
    assert "already holds" in cli(*command, "--rules", "paper", OPENAI_MODEL="mock").stderr
    summary = json.loads(cli(*command, "--in-process", "--json", OPENAI_MODEL="mock").stdout)
    assert [attempt["member_count"] for attempt in summary["history"]] == [1, 2]
    assert summary["finished"] and mock_model.answered.total() == 2


def test_a_used_folder_is_refused_and_left_alone(run, tmp_path):
    run("No.")
    before = (tmp_path / "summary.json").read_bytes()
    with pytest.raises(api.HousewrightError, match="already holds"):
        run(GABLE)
    assert (tmp_path / "summary.json").read_bytes() == before


def test_feedback_stays_short_when_hundreds_of_members_fail(run):
    scatter = (
        "import random; random.seed(1)\nfor o in bpy.data.objects: o.location = "
        "[random.uniform(0, 0.4) for _ in 'xyz']"
    )
    attempt = run(f"{GABLE}\n{scatter}").history[0]
    assert len(attempt.feedback) < 4000
    assert all(f"{test} failed" in attempt.feedback for test in attempt.failed_tests)


def test_the_kept_scene_keeps_its_state_and_an_unlinked_collection_stays_out(run):
    first = ONE_JOIST + "bpy.context.scene['height'] = 2.4"
    second = "import bpy; scene = bpy.context.scene; assert scene['height'] == 2.4\n"
    second += "scene.collection.children.unlink(bpy.data.collections[COLLECTION_NAME])\n"
    assert [attempt.member_count for attempt in run(first, second + ONE_JOIST).history] == [1, 1]
