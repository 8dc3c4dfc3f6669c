"""Each track's commands where people run them: in odd folders, two at once, with no terminal."""

import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest
from housewright import api
from housewright.evaluation.folders import claim_run, locked, require_no_run
from scripts import ONE_JOIST

COMMAND = [sys.executable, "-P", "-m", "housewright"]
TASK, CASE = "starter-shed-1", "basic_studio_01"
PLAN = '{"rooms": [{"id": "a", "type": "kitchen", "rect": [0, 0, 3, 3]}]}'
# The reply that an agent gives, and the call that asks for one such reply.
TRACKS = {
    "frame": (ONE_JOIST, lambda agent, to: api.run(agent, TASK, max_retries=1, output_dir=to)),
    "batch": (ONE_JOIST, lambda agent, to: api.batch(agent, TASK, max_retries=1, workers=1, output_dir=to)),
    "layout": (PLAN, lambda agent, to: api.layout_run(agent, CASE, generate=True, output_dir=to)),
    "home": ("{error_input}", lambda agent, to: api.home_run(agent, max_samples=1, output_dir=to)),
}  # fmt: skip
READ_ONLY = 'mount --bind -o ro "$HOME" "$HOME" && ! touch "$HOME/probe" 2>/dev/null && exec "$@"'


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("first", TRACKS)
def test_while_a_run_is_at_work_no_other_enters_its_folder(first, tmp_path):
    refusals = {}

    def intruder(*_):
        raise AssertionError("a second run has begun")

    def agent(*_):
        before = files(tmp_path)
        for name, (_, start) in TRACKS.items():
            with pytest.raises(api.HousewrightError) as refused:
                start(intruder, tmp_path)
            refusals[name] = "--output-dir" in str(refused.value)
        refusals["untouched"] = files(tmp_path) == before
        return TRACKS[first][0]

    TRACKS[first][1](agent, tmp_path)
    assert refusals == dict.fromkeys([*TRACKS, "untouched"], True)
    (summary,) = tmp_path.rglob("summary.json")
    assert json.loads(summary.read_text())["status"] in ("passed", "failed", "scored")


@contextmanager
def claimed(folder):
    with locked(folder, "Another batch is running"):
        require_no_run(folder)
        yield


def test_a_run_stays_out_of_a_batch_that_has_written_nothing_yet(tmp_path):
    with claimed(tmp_path), pytest.raises(api.HousewrightError, match="A batch is running"):
        claim_run(tmp_path, [])
    claim_run(tmp_path, [])  # the lock's file alone keeps nobody out


def test_of_runs_and_batches_that_start_together_at_most_one_gets_the_folder(tmp_path):
    together = threading.Barrier(4)

    def enter(folder, is_batch):
        together.wait()
        try:
            with claimed(folder) if is_batch else nullcontext(claim_run(folder, [])):
                together.wait()  # it holds the folder until all have tried
                return True
        except api.HousewrightError:
            together.wait()
            return False

    with ThreadPoolExecutor(4) as pool:
        entered = [
            sum(pool.map(enter, [tmp_path / str(n)] * 4, [n % 2, 1, 0, 0])) for n in range(50)
        ]
    assert max(entered) == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "--agent", "stub", "--task", TASK, "--max-retries", "1"],
        ["layout", "run", "--generate", "--test", CASE],
        ["home", "run", "--agent", "baseline", "--max-samples", "3"],
    ],
    ids=["frame", "layout", "home"],
)
@pytest.mark.parametrize("closing", ["", ">&- 2>&-"], ids=["reader gone", "closed from the start"])
def test_a_run_finishes_with_no_terminal(arguments, closing, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = ["sh", "-c", f'exec "$@" {closing}', "sh", *COMMAND, *arguments]
    status = subprocess.call([*command, "--output-dir", tmp_path], stdout=writer, stderr=writer)
    os.close(writer)
    assert status == 0 and (tmp_path / "report.html").exists()


@pytest.fixture
def stranger(tmp_path):
    """Runs commands from a folder with an awkward name, with a home that cannot be written."""
    home, here = tmp_path / "Zoë's home", tmp_path / "Mes maisons d'été [1] #2 100%"
    for folder in (home, here, scratch := tmp_path / "tmp é"):
        folder.mkdir()
    home.chmod(0o555)
    prefix = []
    if os.access(home, os.W_OK):  # root is stopped only by a mount, which stays private
        prefix = ["unshare", "--mount", "sh", "-c", READ_ONLY, "sh"]
    ours = ("HOUSEWRIGHT_", "DREAMHOUSE_", "BLENDER_", "XDG_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment |= {"HOME": str(home), "TMPDIR": str(scratch)}
    if prefix and (
        not shutil.which("unshare") or subprocess.call([*prefix, "true"], env=environment)
    ):
        pytest.skip("root needs a private mount to have a read-only folder")

    def run(*arguments, status=0):
        command = [*prefix, *COMMAND, *arguments, "--json"]
        done = subprocess.run(command, cwd=here, env=environment, capture_output=True, text=True)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return json.loads(done.stdout)

    run.here = here
    return run


def test_frames_with_a_read_only_home_and_awkward_paths(stranger):
    assert stranger("pack", "build", "-o", "tâches 1.dhpack", "--count", "1")["tasks"] == 1
    options = "--pack", "tâches 1.dhpack", "--max-retries", "1", "--output-dir", "é [1]"
    assert stranger("batch", "--agent", "stub", "--workers", "1", *options)["failed"] == 1
    assert stranger("rescore", "é [1]", "--rules", "paper")["judged"] == 1
    (scene,) = stranger.here.rglob("structure.blend")
    in_process = "run", "--agent", "stub", "--in-process", *options[:4]
    assert stranger(*in_process)["status"] == "failed"
    assert stranger("validate", scene, status=1)["stability_details"]["total_members"] == 4
    assert "--database" in stranger("server", "--port", "0", status=2)["error"]


def test_the_other_tracks_with_a_read_only_home_and_awkward_paths(stranger):
    (plan,) = stranger("layout", "run", "--generate", "--test", CASE)["plans"]
    (file,) = stranger.here.rglob("plan.json")
    assert stranger("layout", "score", file, "--test", CASE)["score"] == plan["score"] > 50
    run = stranger(
        "home", "run", "--agent", "baseline", "--max-samples", "2", "--output-dir", "é [1]"
    )
    assert run["samples"] == 2 and run["reward"] == pytest.approx(2.3)
