"""The evaluation command of `verifiers`, against the mock on loopback. `make verifiers` installs it."""

import json
import os
import subprocess

import pytest
from homes import ROWS, summaries, write_data
from housewright import api
from places import ROOT

COMMAND = ROOT / ".venv" / "verifiers" / "bin" / "vf-eval"
OFFLINE = {
    "HF_HUB_OFFLINE": "1",
    "HF_DATASETS_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "DO_NOT_TRACK": "1",
}

pytestmark = pytest.mark.skipif(not COMMAND.exists(), reason="no verifiers: run `make verifiers`")


def test_its_rewards_are_those_of_home_run(mock_model, tmp_path):
    # The mock's faults follow from the conversation, so only the same conversation meets the same.
    mock_model.faults = {"broken-call": 0.2, "prose": 0.1}
    rows = [row | {"id": f"{row['id']}{n}", "input": row["input"] + "!" * n} for n in range(4) for row in ROWS]  # fmt: skip
    for row in rows[::3]:  # for partial rewards
        row["output"] = row["output"].strip("',") + ",error_input"
    settings = {"data": str(write_data(tmp_path / "data", rows)), "split": "test", "max_samples": 30, "max_turns": 3}  # fmt: skip
    api.home_run("openai:mock", output_dir=tmp_path / "ours", **settings)
    ours, asked = summaries(tmp_path / "ours"), len(mock_model.requests)

    command = [COMMAND, "homebench", "--env-args", json.dumps(settings), "--model", "mock"]
    command += ["--api-base-url", mock_model.url, "--api-key-var", "MOCK_KEY"]
    command += ["--num-examples", "-1", "--rollouts-per-example", "1", "--disable-tui"]
    command += ["--save-results", "--output-dir", tmp_path / "theirs"]
    environment = os.environ | OFFLINE | {"MOCK_KEY": "none", "HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)  # fmt: skip
    assert done.returncode == 0, done.stderr
    (results,) = (tmp_path / "theirs").rglob("results.jsonl")
    theirs = {row["info"]["id"]: row for row in map(json.loads, results.read_text().splitlines())}

    assert theirs.keys() == ours.keys() and len(mock_model.requests) == 2 * asked
    for name, summary in ours.items():
        assert theirs[name]["reward"] == pytest.approx(summary["reward"])
        assert {key: theirs[name][key] for key in summary["rewards"]} == summary["rewards"]
    assert {each["ending"] for each in ours.values()} == {"executed", "out_of_turns", "no_answer"}
    assert len({each["reward"] for each in ours.values()}) >= 4
    for request in (mock_model.requests[0], mock_model.requests[-1]):
        assert [tool["function"]["name"] for tool in request["tools"]][-1] == "execute_commands"
    assert mock_model.requests[0]["messages"][0] == mock_model.requests[-1]["messages"][0]
