"""The zip, installed in this environment's `bpy` wheel."""

import json
import os
import subprocess
import sys

import pytest
from places import ROOT

USE = """import bpy, json, sys
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
state = bpy.context.scene.housewright
assert "bl_ext.user_default.housewright" in sys.modules and "housewright" not in sys.modules
state.task_id = "starter-ranch-1"
bpy.ops.housewright.run_agent()
print(json.dumps([state.run_folder, json.loads(state.verdict)["all_passed"]]), flush=True)
import os; os._exit(0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it installs the Linux zip")
def test_the_baseline_passes_confined(tmp_path):
    options = ["--platform", "linux-x64", "--output-dir", tmp_path]
    subprocess.run([sys.executable, ROOT / "tools" / "build_extension.py", *options], check=True)
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "profile")}
    command = [sys.executable, "-P", "-c", USE, *tmp_path.glob("*.zip")]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    folder, passed = json.loads(done.stdout.splitlines()[-1])
    with open(f"{folder}/summary.json") as summary:
        assert passed and json.load(summary)["confined"]
