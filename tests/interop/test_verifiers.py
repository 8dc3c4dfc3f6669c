"""The evaluation command of `verifiers`, against the mock on loopback."""

import json
import os
import subprocess

import pytest
from homes import ROWS, summaries, write_data
from housewright import api
from places import ROOT

COMMAND = ROOT / ".venv" / "verifiers" / "bin" / "vf-eval"

pytestmark = pytest.mark.skipif(not COMMAND.exists(), reason="run `make verifiers`")


@pytest.fixture
def evaluate(mock_model, tmp_path):
    def evaluate(*options):
        """Returns each task's trace."""
        command = [COMMAND, "@", ROOT / "examples/verifiers.toml", "--model", "mock", "--no-rich"]
        command += ["--client.base-url", mock_model.url, "--client.api-key-var", "MOCK_KEY"]
        environment = os.environ | {"MOCK_KEY": "none", "HOME": str(tmp_path)}
        done = subprocess.run([*command, *options], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)  # fmt: skip
        assert done.returncode == 0, done.stderr
        (file,) = tmp_path.rglob("traces.jsonl")
        traces = [t for line in file.read_text().splitlines() for t in json.loads(line)["traces"]]
        return {trace["task"]["data"]["id"]: trace for trace in traces}

    return evaluate


def test_a_frame_is_shown_its_pictures_and_mended_after_feedback(evaluate, mock_model):
    traces = evaluate("--env.taskset.split", "train", "--env.taskset.difficulty", "1")
    assert traces.keys() == {"train-0-0001-a-frame-1", "train-0-0002-barn-1"}
    for trace in traces.values():
        assert trace["rewards"]["reward"]["score"] == 1 and trace["metrics"]["turns"] == 2
    first, *_, told = mock_model.requests[-1]["messages"]
    assert [part["type"] for part in first["content"]].count("image_url") == 5
    assert "completeness failed" in told["content"]


def test_a_plan_gets_better_after_feedback(evaluate):
    traces = evaluate("--env.taskset.track", "layout", "--env.turns", "2")
    assert len(traces) == 2
    assert all(0.3 < trace["rewards"]["reward"]["score"] <= 1 for trace in traces.values())


def test_home_rewards_are_those_of_home_run(evaluate, mock_model, tmp_path):
    # The mock's faults follow from the conversation, so only the same conversation meets the same.
    mock_model.faults = {"broken-call": 0.2, "prose": 0.1}
    rows = [row | {"id": f"{row['id']}{n}", "input": row["input"] + "!" * n} for n in range(3) for row in ROWS]  # fmt: skip
    for row in rows[::3]:  # for partial rewards
        row["output"] = row["output"].strip("',") + ",error_input"
    data = str(write_data(tmp_path / "data", rows))
    api.home_run("openai:mock", output_dir=tmp_path / "ours", data=data, max_turns=3)
    ours = {name: each["reward"] / 2.3 for name, each in summaries(tmp_path / "ours").items()}
    options = "--env.taskset.track", "home", "--env.taskset.source", data, "--env.turns", "3"
    traces = evaluate(*options, "--select.limit", "100")
    theirs = {name: trace["rewards"]["reward"]["score"] for name, trace in traces.items()}
    assert theirs == pytest.approx(ours, abs=1e-5) and len(set(ours.values())) >= 4
