"""Geometry that no house has gets a verdict or a clear refusal, under a cap of 2 GB."""

import json
import os
import subprocess
import sys

import awkward
import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_only_piles_are_refused_and_everything_is_drawn():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    command = [sys.executable, "-W", "error::RuntimeWarning", awkward.__file__]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    outcomes = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(outcomes) == 4 * len(awkward.FRAMES)
    for outcome in outcomes:
        frame, job, said = outcome["frame"], outcome["job"], outcome["said"]
        if job == "pictures":
            assert said == "Drew 5"
        elif "different" in frame and (frame.startswith("10,000") or job != "paper"):
            assert said.startswith("Refused: Too many members are piled in one place"), outcome
        else:
            assert said.startswith("Failed") and "Likeness" in said, outcome
