"""Agents, attempts and run folders from the sidebar."""

import json
import sys
import venv
from pathlib import Path

import pytest
from housewright import api
from places import HOUSES
from scripts import ONE_JOIST, PRELUDE

from sidebar import members, preferences, state, summary, verdict

KEY = "sk-typed-1234567890"


def history(bpy):
    return [(attempt.label, attempt.outcome) for attempt in state(bpy).history]


def test_step_makes_one_attempt_and_run_goes_on_from_there(bpy):
    state(bpy).agent = "stub"
    bpy.ops.housewright.run_agent(step=True)
    assert (len(members(bpy)), summary(bpy)["attempts_made"]) == (4, 1)
    bpy.ops.housewright.run_agent()
    assert (len(members(bpy)), summary(bpy)["status"]) == (12, "failed")
    assert history(bpy) == [("Attempt 1", "10/17"), ("Attempt 2", "9/17"), ("Attempt 3", "9/17")]


def test_a_headless_run_opens_and_each_attempt_loads(bpy, tmp_path):
    replies = [ONE_JOIST, "import bpy\n\nwall.height = 3\n", PRELUDE + "timber('Stud')"]
    run = api.run(
        lambda p, i, feedback: replies[len(feedback)],
        "starter-barn-1",
        output_dir=tmp_path / "run",
    )
    bpy.ops.housewright.load_run(directory=str(run.folder))
    assert (state(bpy).task_id, members(bpy)) == ("starter-barn-1", ["Joist", "Stud"])
    assert history(bpy)[1] == ("Attempt 2", "blender error")
    bpy.ops.housewright.load_attempt(index=0)
    assert members(bpy) == ["Joist"]
    bpy.ops.housewright.load_attempt(index=1)
    assert (
        state(bpy).text.current_line.body == "wall.height = 3" and "NameError" in state(bpy).error
    )


def test_a_dreamhouse_run_of_a_task_that_is_not_installed(bpy, tmp_path, house):
    from housewright.sidebar import tasks

    gable = house("gable").boxes
    signs = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    fat = [
        {"name": name, "bbox_world_corners": (centre + reach * signs).tolist()}
        for name, centre, reach in zip(
            house("gable").names, gable.centres, gable.reach, strict=True
        )
    ]
    files = {
        "task.json": {
            "id": "BN_01_0003",
            "style": "Barn",
            "description": "A barn.",
            "constraints": {},
        },
        "summary.json": {
            "task_id": "BN_01_0003",
            "session_id": "s",
            "status": "failed",
            "all_passed": False,
            "max_retries": 1,
            "final_results": None,
            "attempts_made": 1,
            "history": [{"attempt": 1, "status": "failed"}],
        },
        "attempts/attempt_1/result.json": {
            "all_passed": False,
            "tests": {"load_path": True, "span_limits": False},
        },
        "attempts/attempt_1/submission.json": {"members": fat},
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(data))
    bpy.ops.housewright.load_run(directory=str(tmp_path))
    assert history(bpy) == [("Attempt 1", "1/2")]
    assert (len(members(bpy)), verdict(bpy)["all_passed"]) == (436, True)
    assert tasks.task_with_views(tmp_path / "unused")[0].style == "Barn"


def test_a_folder_that_is_no_run(bpy):
    with pytest.raises(RuntimeError, match="not a run folder"):
        bpy.ops.housewright.load_run(directory=str(HOUSES))


@pytest.mark.parametrize(
    ("track", "said"), [("frame", "episodes/AGENT/TASK/1"), ("home", "of the home track")]
)
def test_a_batch_is_told_from_a_run(bpy, tmp_path, track, said):
    (tmp_path / "batch.json").write_text(json.dumps({"track": track}))
    with pytest.raises(RuntimeError, match=said):
        bpy.ops.housewright.load_run(directory=str(tmp_path))


def test_a_frame_mended_by_hand_is_marked_and_changes_no_score(bpy):
    state(bpy).agent, state(bpy).attempts = "stub", 1
    bpy.ops.housewright.run_agent()
    before = summary(bpy)
    bpy.data.objects.remove(bpy.data.objects["Sill_01"])
    bpy.ops.housewright.save_attempt()
    assert (
        history(bpy) == [("Attempt 1", "10/17"), ("2, by hand", "10/17")] and summary(bpy) == before
    )
    for index, count in ((0, 4), (1, 3)):
        bpy.ops.housewright.load_attempt(index=index)
        assert len(members(bpy)) == count


def test_a_text_block_runs_as_a_reply_and_its_error_becomes_the_feedback(bpy):
    from housewright.sidebar import judging

    state(bpy).text = bpy.data.texts.new("reply")
    state(bpy).text.write(f"Sure:\n```python\n{ONE_JOIST}```")
    bpy.ops.housewright.run_text()
    assert "No member belongs to the roof" in judging.feedback_text() and state(bpy).keep
    state(bpy).text.from_string("import bpy\n1 / 0")
    with pytest.raises(RuntimeError):
        bpy.ops.housewright.run_text()
    assert "ZeroDivisionError" in judging.feedback_text() and members(bpy) == ["Joist"]


@pytest.mark.parametrize("source", ["typed", "bare file", "env file"])
def test_a_key_reaches_the_agent_and_no_file(bpy, tmp_path, source):
    chosen = preferences(bpy)
    if source == "typed":
        chosen.key = KEY
    else:
        secrets = tmp_path.with_name(f"{tmp_path.name}.key")
        secrets.write_text(
            f"{KEY}\r\n" if source == "bare file" else f'# mine\nexport OPENAI_API_KEY="{KEY}"\n'
        )
        chosen.key_file = str(secrets)
    chosen.endpoint = "http://127.0.0.1:1/v1"
    (tmp_path / "leaky.py").write_text(
        "import os\ndef f(*_): raise ValueError(os.environ['OPENAI_BASE_URL'] + os.environ['OPENAI_API_KEY'])"
    )
    state(bpy).agent, state(bpy).attempts = f"{tmp_path / 'leaky.py'}:f", 1
    bpy.ops.housewright.run_agent()
    assert "http://127.0.0.1:1/v1[redacted]" in state(bpy).error
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"), compress=False)
    assert [path for path in tmp_path.rglob("*.*") if KEY.encode() in path.read_bytes()] == []


def test_the_model_and_endpoint_come_from_the_sidebar(bpy, mock_model, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    preferences(bpy).endpoint, state(bpy).agent, state(bpy).model = (
        mock_model.url,
        "openai",
        "my-model",
    )
    bpy.ops.housewright.run_agent(step=True)
    assert [request["model"] for request in mock_model.requests] == ["my-model"]


def test_a_users_agent_runs_on_their_own_bare_python(bpy, tmp_path):
    venv.create(tmp_path / "mine")
    (tmp_path / "agent.py").write_text("import sys\ndef f(*_): return f'print({sys.prefix!r})'")
    preferences(bpy).python = str(
        tmp_path / "mine" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    )
    state(bpy).agent, state(bpy).attempts = f"{tmp_path / 'agent.py'}:f", 1
    bpy.ops.housewright.run_agent()
    assert (
        Path(state(bpy).run_folder, "attempts/attempt_1/output.txt").read_text()
        == f"{tmp_path / 'mine'}\n"
    )


def test_atomic_shows_each_house_and_builds_on_none(bpy):
    state(bpy).agent, state(bpy).protocol = "stub", "atomic"
    bpy.ops.housewright.run_agent()
    assert (len(members(bpy)), summary(bpy)["attempts_made"]) == (4, 3)


def test_managed_shows_a_failed_step_and_then_undoes_it(bpy, tmp_path):
    sill = PRELUDE + "timber('Sill', (2, 0.2, 0.2), (0, 0, 0.1))"
    on_it = PRELUDE + "timber('Rim', at=(0, 0, 0.3))"
    replies = ['{"construction_order": ["a", "b", "c"]}', sill, ONE_JOIST, on_it]
    for n, reply in enumerate(replies):
        (tmp_path / f"{n}.txt").write_text(reply)
    state(bpy).agent = "script:" + ",".join(str(tmp_path / f"{n}.txt") for n in range(4))
    state(bpy).protocol, seen = "managed", []
    for _ in replies:
        bpy.ops.housewright.run_agent(step=True)
        seen.append((members(bpy), "phase check" in state(bpy).error))
    bpy.ops.housewright.cancel()
    assert seen[1:] == [(["Sill"], False), (["Joist", "Sill"], True), (["Rim", "Sill"], False)]
    assert [outcome for _, outcome in history(bpy)[:2]] == ["planned", "phase passed"]


def test_the_sidebars_verdict_has_a_likeness(bpy):
    bpy.ops.housewright.run_agent()
    assert verdict(bpy)["joint_pass"] and verdict(bpy)["likeness"]["score"] > 0.9
    assert "starter-a-frame-1" in Path(state(bpy).run_folder, "report.html").read_text("utf-8")


def test_a_batch_runs_from_a_process_that_has_loaded_blender(bpy, tmp_path):
    done = api.batch("stub", "starter-shed-1", output_dir=tmp_path, max_retries=1, workers=1)
    assert done.tally.failed == 1
