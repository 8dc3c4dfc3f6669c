"""One batch against a real server and model. It is optional.

Serve a model on loopback, and name it: HOUSEWRIGHT_TEST_MODEL=openai:MODEL,url=URL,images=off
"""

import csv
import json
import os

import pytest
from housewright import api

# Read now, since the tests' environment has none of our variables.
AGENT = os.environ.get("HOUSEWRIGHT_TEST_MODEL")
THE_MODELS_OWN = {"passed", "failed", "bad_reply", "blender_error", "export_empty", "submit_failed"}


@pytest.mark.skipif(not AGENT, reason="no real model: set HOUSEWRIGHT_TEST_MODEL")
def test_all_that_a_real_model_says_is_handled_and_reported(tmp_path):
    def run():
        options = {"max_retries": 2, "jobs": 2, "workers": 1, "timeout": 20}
        return api.batch(AGENT, "starter-[rs]a*-1", output_dir=tmp_path, **options)

    tally, tokens, statuses = run().tally, 0, []
    assert tally.passed + tally.failed == tally.episodes == 2
    for file in tmp_path.glob("episodes/*/*/*/summary.json"):
        summary = json.loads(file.read_text())
        statuses.append(summary["status"])
        for attempt in summary["history"]:
            folder = file.parent / f"attempts/attempt_{attempt['attempt']}"
            reply = json.loads((folder / "reply.json").read_text())
            print(summary["task_id"], reply["stop"], attempt["status"], attempt.get("error"))
            assert attempt["status"] in THE_MODELS_OWN and attempt["feedback"]
            assert attempt["usage"] == reply["usage"] and reply["usage"]["output_tokens"] > 0
            assert (folder / "reply.txt").read_bytes().decode() == reply["text"]
            tokens += reply["usage"]["input_tokens"] + reply["usage"]["output_tokens"]
    assert (tally.tokens, tally.passed) == (tokens, statuses.count("passed"))
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as sheet:
        assert sorted(row["outcome"] for row in csv.DictReader(sheet)) == sorted(statuses)
    assert run().tally == tally
