"""TRL's own trainer, for one step of a tiny model with random weights."""

import json
import os
import subprocess

import pytest
from places import ROOT

PYTHON = ROOT / ".venv" / "trl" / "bin" / "python"

pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="run `make trl`")


def test_the_example_trains(tmp_path):
    def run(*arguments):
        environment = os.environ | {"HF_HUB_OFFLINE": "1", "HOME": str(tmp_path)}
        done = subprocess.run([PYTHON, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)  # fmt: skip
        assert done.returncode == 0, done.stderr

    run(ROOT / "tests/support/tiny_model.py", "tiny")
    options = "--output_dir out --use_cpu --bf16 false --max_steps 1 --logging_steps 1 --save_steps 1 --report_to none"
    sizes = "--num_generations 2 --per_device_train_batch_size 2 --max_completion_length 8"
    run(ROOT / "examples/trl_grpo.py", "tiny", *options.split(), *sizes.split())
    state = json.loads((tmp_path / "out/checkpoint-1/trainer_state.json").read_text())
    assert state["log_history"][0]["rewards/frame_reward/mean"] == 0  # its noise is no script
