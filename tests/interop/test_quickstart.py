"""DreamHouse's own client, unmodified, against our server."""

import json
import subprocess

import peer
import pytest
from places import HOUSES
from servers import TASK, running

pytestmark = pytest.mark.skipif(not peer.INSTALLED, reason="no DreamHouse: run `make peer`")

AGENT = f"""
def generate(prompt, images, feedback):
    assert len(images) == 5
    return open({str(HOUSES / "gable_ops_apply.py")!r}, encoding="utf-8").read()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("server"), "--workers", 1) as started:
        yield started


def quickstart(server, folder, *flags):
    command = [peer.PYTHON, peer.QUICKSTART, "--server", server.url, "--task", TASK, *flags]
    done = subprocess.run(
        [*command, "--max-retries", "1", "--output-dir", folder / "run"],
        env=peer.environment(folder) | {"PYTHONPATH": str(folder)},
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads((folder / "run" / "summary.json").read_text())


def test_it_completes_a_run_with_its_stub(server, tmp_path):
    summary = quickstart(server, tmp_path, "--use-stub")
    assert summary["status"] == "failed"
    assert summary["final_results"]["stability_details"]["total_members"] == 4
    assert "completeness" in summary["history"][0]["failed_tests"]


def test_a_sound_house_stands_though_its_exporter_fattens_the_rafters(server, tmp_path):
    (tmp_path / "agent.py").write_text(AGENT)
    summary = quickstart(server, tmp_path, "--agent", "agent:generate")
    members = json.loads((tmp_path / "run" / "submission.json").read_text())["members"]
    rafter = next(member for member in members if member["name"].startswith("Rafter"))
    assert sorted(rafter["dimensions"])[1] > 1
    assert summary["history"][0]["failed_tests"] == ["matches_task"]  # it is not the task's house
