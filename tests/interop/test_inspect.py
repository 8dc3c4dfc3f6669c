import json
import os
import subprocess

import pytest
from places import ROOT

BIN = ROOT / ".venv" / "inspect" / "bin"

pytestmark = pytest.mark.skipif(not BIN.exists(), reason="run `make inspect`")


def test_the_example_finds_the_task_by_its_entry_point_and_logs_the_pictures(mock_model, tmp_path):
    environment = os.environ | {"MOCK_API_KEY": "none", "MOCK_BASE_URL": mock_model.url}
    environment |= {"HOME": str(tmp_path), "INSPECT_DISPLAY": "none"}
    command = [BIN / "python", ROOT / "examples/inspect_eval.py", "openai-api/mock/mock"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)  # fmt: skip
    assert "joint_pass 1.0" in done.stdout, done.stdout + done.stderr
    (file,) = (tmp_path / "logs").iterdir()
    log = json.loads(
        subprocess.check_output([BIN / "inspect", "log", "dump", file], env=environment)
    )
    assert len(log["samples"]) == 2
    for sample in log["samples"]:
        assert [each["role"] for each in sample["messages"]] == ["user", "assistant"] * 2
        assert json.dumps(sample).count("data:image/png;base64,") >= 5
