"""The built zip, in a clean profile of the real Blender program."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from frames import floor
from housewright.builder.framing import frame_house
from housewright.builder.timbers import as_script
from housewright.taskpack.frame.generated import HOUSES as STARTER
from housewright.tracks.frame.sources import save_submission
from places import ROOT, TESTS
from scripts import ONE_JOIST
from validators import SOUND


@pytest.fixture(scope="module")
def blender(blender_program, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("these tests install the Linux zip")
    folder = tmp_path_factory.mktemp("blender")
    profile = {"BLENDER_USER_RESOURCES": str(folder / "profile")}
    options = ["--platform", "linux-x64", "--output-dir", folder]
    subprocess.run([sys.executable, ROOT / "tools" / "build_extension.py", *options], check=True)

    def run(*arguments, before=(), **environment):
        command = [*before, blender_program, *map(str, arguments)]
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | profile | environment,
            capture_output=True,
            text=True,
            timeout=300,
        )

    assert (
        run(
            "--command",
            "extension",
            "install-file",
            "-r",
            "user_default",
            "-e",
            *folder.glob("*.zip"),
        ).returncode
        == 0
    )
    return run


def test_the_baseline_passes_under_blender_command(blender):
    done = blender("--command", "housewright", "run", "--agent", "baseline", "--json")
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert summary["status"] == "passed"
    assert Path(summary["output_dir"], "report.html").read_text("utf-8").count("<img") == 10


def test_a_batch_runs_under_blender_command(blender):
    options = ("--agent", "stub", "--limit", 1, "--max-retries", 1, "--output-dir", "batch")
    done = blender("--command", "housewright", "batch", *options, "--json")
    assert json.loads(done.stdout).get("failed") == 1, done.stderr


IN_JAPANESE = """\
import bpy, sys
view, add_on = bpy.context.preferences.view, bpy.context.preferences.addons["bl_ext.user_default.housewright"]
view.language, view.use_translate_new_dataname = "ja_JP", True
for add_on.preferences.isolated in (False, True):
    bpy.ops.housewright.run_script(filepath=sys.argv[-1])
    assert set(bpy.context.scene.objects.keys()) == {"Cube", "Camera", "Light", "Cylinder"}
    probe = bpy.data.materials.new("Probe")
    probe.use_nodes = True
    assert "Principled BSDF" not in probe.node_tree.nodes
"""


def test_a_script_finds_english_names_in_a_japanese_blender(blender, tmp_path):
    """Only the program has translations; the wheel has none."""
    (script := tmp_path / "script.py").write_text(
        "import bpy\nm = bpy.data.materials.new('m'); m.use_nodes = True\n"
        "m.node_tree.nodes['Principled BSDF']\nbpy.ops.mesh.primitive_cylinder_add()\n"
    )
    done = blender(
        "--background", "--python-exit-code", 1, "--python-expr", IN_JAPANESE, "--", script
    )
    assert done.returncode == 0, done.stderr


def test_the_extension_says_where_the_server_is(blender):
    done = blender("--command", "housewright", "server", "--port", 0)
    assert done.returncode == 2 and "not in the Blender extension" in done.stderr


def test_exit_statuses_pass_through_blender(blender, tmp_path):
    (tmp_path / "joist.py").write_text(ONE_JOIST)
    statuses = [
        blender("--command", "housewright", *arguments).returncode
        for arguments in (["--help"], ["validate", tmp_path / "joist.py"], ["nonsense"])
    ]
    assert statuses == [0, 1, 2]


def test_a_rules_file_and_the_validator_work_in_the_installed_extension(blender, tmp_path):
    save_submission(floor(7), tmp_path / "attempts" / "attempt_1" / "submission.json")
    rules = ("--rules", ROOT / "examples" / "my_rules.py", "--rules", "official")
    (tmp_path / "validation.py").write_text(SOUND)
    done = blender(
        "--command",
        "housewright",
        "compare",
        tmp_path,
        *rules,
        "--json",
        DREAMHOUSE_VALIDATOR=str(tmp_path / "validation.py"),
    )
    result = json.loads(done.stdout)
    assert result["only_in_first"] == {"stock_lengths": {"passed": 0, "failed": 1}}
    assert result["tests"]["span_limits"]["only_second_passes"] == ["attempts/attempt_1"]


def test_offline_blender_reaches_loopback_only(blender, mock_model):
    run = ("--offline-mode", "--command", "housewright", "run", "--agent", "openai:m", "--json")
    assert json.loads(blender(*run).stdout)["status"] == "passed"
    # Not loopback by its name, and a proxy on loopback would catch the request if it were made.
    refused = blender(*run, OPENAI_BASE_URL="http://model.invalid/v1", http_proxy=mock_model.url)
    assert refused.returncode == 2 and "Allow Online Access" in refused.stderr


def test_the_sidebar_in_a_real_window(blender, mock_model, tmp_path):
    if not shutil.which("xvfb-run"):
        pytest.skip("no xvfb-run to open a window under")
    sound = as_script("A house.", frame_house(STARTER["starter-ranch-1"]), replace=True)
    mock_model.replies = [f"{sound}bpy.data.objects['Stud_09'].location.z += 0.3\n"]
    done = blender(
        "--enable-event-simulate",
        "--python",
        TESTS / "distribution" / "in_window.py",
        "--",
        tmp_path,
        before=["xvfb-run", "-a"],
        # Freed memory is overwritten, so that a stale pointer crashes every time and not by chance.
        MALLOC_PERTURB_="165",
        MALLOC_CONF="junk:true",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "outcome.txt").read_text() == "done", done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr  # Blender only prints what `draw` raises
