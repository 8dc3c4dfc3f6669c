"""The command line, as a process."""

import json
import os
import signal
import subprocess
import sys

import pytest
from housewright.mock_model.server import MockModel
from places import HOUSES, ROOT
from scripts import ONE_JOIST

GABLE = HOUSES / "gable_ops_apply.py"
COMMAND = [sys.executable, "-P", "-m", "housewright"]
AGENT = (
    f"def generate(prompt, images, feedback):\n    print('thinking')\n    return {ONE_JOIST!r}\n"
)


def test_the_smoke_test_scores_five_of_ten_and_grows(cli):
    done = cli("smoke-test", "--max-retries", 3, "--port", 8000, "--json")
    summary = json.loads(done.stdout)
    assert done.returncode == 0 and "evaluates no model" in done.stderr
    assert [entry["member_count"] for entry in summary["history"]] == [4, 8, 12]
    for entry in summary["history"]:
        assert entry["failed_tests"] == [
            "completeness",
            "load_path",
            "roof_coverage",
            "gap_detection",
            "stability_score",
        ]


@pytest.mark.parametrize("options", [[], ["--in-process"]])
def test_the_baseline_passes_and_says_where_the_folder_is(cli, tmp_path, options):
    done = cli("run", "--agent", "baseline", *options)
    (folder,) = (tmp_path / "runs").iterdir()
    assert done.returncode == 0 and done.stdout.count("  pass  ") == 17
    assert done.stdout.endswith(f"Run folder: {folder}\nReport: {folder / 'report.html'}\n")


def test_list_tasks(cli):
    assert (
        cli("list-tasks", "--limit", 2, "--style", "Z_PLAN").stdout
        == "starter-z-plan-1\nstarter-z-plan-2\n"
    )


@pytest.mark.parametrize(
    "spec", ["agents.mine:generate", "agents/mine.py:generate", "script:agents/a.py,agents/b.py"]
)
def test_a_users_agent_is_found_and_its_chatter_stays_out_of_the_json(cli, tmp_path, spec):
    (tmp_path / "agents").mkdir()
    for name, text in (("mine.py", AGENT), ("a.py", ONE_JOIST), ("b.py", ONE_JOIST)):
        (tmp_path / "agents" / name).write_text(text, "utf-8-sig", newline="\r\n")
    summary = json.loads(cli("run", "--agent", spec, "--max-retries", 2, "--json").stdout)
    assert [entry["member_count"] for entry in summary["history"]] == [1, 2]


def test_the_example_agent_builds_a_sound_deck(cli):
    done = cli(
        "run", "--agent", f"{ROOT}/examples/my_agent.py:generate", "--max-retries", 2, "--json"
    )
    assert [entry["failed_tests"] for entry in json.loads(done.stdout)["history"]] == [
        ["completeness", "roof_coverage", "enclosure", "matches_task"]
    ] * 2


def test_validate_gives_a_line_per_file_and_the_worst_status(cli, tmp_path):
    (tmp_path / "JOIST.PY").write_text(ONE_JOIST, "utf-16")
    (tmp_path / "raises.py").write_text("1 / 0")
    assert cli("export", GABLE, "-o", "out/gable.json").returncode == 0
    assert cli("validate", "out/gable.json").returncode == 0
    assert cli("validate", "JOIST.PY", "out/gable.json").returncode == 1
    done = cli("validate", "--json", "--task", "starter-ranch-1", GABLE, "raises.py", "JOIST.PY")
    good, raised, bad = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 2
    assert (good["file"], good["task_id"]) == (str(GABLE), "starter-ranch-1")
    assert {each["test"] for each in good["findings"]} == {"matches_task"}
    assert not bad["tests"]["completeness"]
    assert raised["file"] == "raises.py" and "ZeroDivisionError" in raised["error"]


def test_blenders_default_cube_is_not_exported_from_a_scene(cli, tmp_path):
    script = (
        "import bpy; bpy.ops.mesh.primitive_cube_add(location=(5, 0, 0)); "
        f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'a.blend')!r})"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    cli("export", "a.blend", "-o", "a.json")
    assert [
        member["name"] for member in json.loads((tmp_path / "a.json").read_text())["members"]
    ] == ["Cube.001"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --agent stub --task starter-barn-9", "Did you mean"),
        ("run --agent stub --task BN_01_0003", "not installed"),
        ("run --agent stub --rules nonsense", "no rule set"),
        ("run --agent stub --max-retries 0", "1 or more"),
        ("run --agent stub --timeout 0", "positive"),
        ("run --agent stub --blender nowhere", "no Blender program"),
        ("run --agent stub --output-dir junk.json", "Cannot make"),
        ("run --agent gpt", "is not an agent"),
        ("run --agent mine.py", "as in mine.py:generate"),
        ("run --agent mine.py:gen", "'gen', but has build."),
        ("validate .", "is a folder"),
        ("report junk.json", "is a file"),
        ("rescore plans", "layout track, which has no frames"),
        ("run --agent nowhere:generate", "no module"),
        ("run --agent json:nothing", "has no function"),
        ("run --agent json:loads", "three arguments"),
        ("run --agent script:nowhere.py", "Cannot read"),
        ("run --agent openai", "OPENAI_API_KEY"),
        ("list-tasks --pack junk.json", "corrupt"),
        ("list-tasks --style igloo", "Choose from: A-Frame, Barn"),
        ("validate junk.json", "not valid JSON"),
        ("validate empty.json", "no members"),
        ("validate junk.blend", "cannot open"),
        ("validate junk.txt", "is not a script"),
        ("validate nowhere.py", "no file"),
        ("export one.json -o junk.blend", "Use a .json name"),
    ],
)
def test_bad_input_exits_2_with_the_cause(cli, serve, tmp_path, arguments, message):
    for name in ("junk.json", "junk.blend", "junk.txt"):
        (tmp_path / name).write_text("junk " * 50)
    (tmp_path / "empty.json").write_text('{"members": []}')
    (tmp_path / "mine.py").write_text("def helper(): ...\ndef build(prompt, images, feedback): ...")
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans" / "batch.json").write_text('{"track": "layout"}')
    corners = [[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)]
    (tmp_path / "one.json").write_text(
        json.dumps({"members": [{"name": "Post", "bbox_world_corners": corners}]})
    )
    # Should the check for a key ever fail, the request still stays on this machine.
    done = cli(*arguments.split(), https_proxy=serve(MockModel(0)).url)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert not (tmp_path / "runs").exists()


def test_the_mock_model_command_serves_the_openai_agent(cli):
    with subprocess.Popen(
        [*COMMAND, "mock-model", "--port", "0", "--json", "--reply", GABLE], stdout=subprocess.PIPE
    ) as mock:
        try:
            url = json.loads(mock.stdout.readline())["base_url"]
            run = ("run", "--agent", "openai", "--json", "--rules", "dreamhouse")
            summary = json.loads(cli(*run, OPENAI_BASE_URL=url).stdout)
        finally:
            mock.send_signal(signal.SIGTERM)
    assert (summary["status"], summary["history"][0]["member_count"], mock.returncode) == (
        "passed",
        436,
        0,
    )


def test_an_interrupted_run_says_where_its_files_are(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def stop(*_): raise KeyboardInterrupt")
    done = cli("run", "--agent", "mine.py:stop")
    (folder,) = (tmp_path / "runs").iterdir()
    assert done.returncode == 130
    assert done.stderr.endswith(f"Interrupted.\nRun folder: {folder}\n")


def test_a_run_finishes_when_its_terminal_is_gone(tmp_path):
    closed, output = os.pipe()
    os.close(closed)
    status = subprocess.call(
        [*COMMAND, "smoke-test", "--output-dir", tmp_path], stdout=output, stderr=output
    )
    os.close(output)
    assert (status, json.loads((tmp_path / "summary.json").read_text())["status"]) == (0, "failed")


def test_a_process_that_has_loaded_blender_exits_after_a_command():
    code = (
        "import bpy, housewright; housewright.register(); housewright.unregister()\n"
        "from housewright.cli.main import main; main(['list-tasks'])"
    )
    subprocess.run([sys.executable, "-P", "-c", code], check=True, timeout=120)
