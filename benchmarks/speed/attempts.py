"""An attempt, from the reply to the verdict on disk, here and in DreamHouse.

Ours is the median of many, and DreamHouse's the best of a few. Ours includes the rules, for
which DreamHouse does nothing, and forgets what the last attempt learnt of the script and its names.
"""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import mkdtemp
from unittest.mock import patch

import peer
from forgetting import forget
from housewright.agents.agent import Question, Reply
from housewright.base.files import write_file
from housewright.base.processes import finish
from housewright.evaluation import episode
from housewright.sandbox.sandbox import Sandbox
from housewright.taskpack.frame.catalog import Catalog
from housewright.tracks.frame.agents import stub
from housewright.tracks.frame.environment import FrameEnvironment
from housewright.tracks.frame.judge import Judge
from housewright.tracks.frame.settings import Settings
from housewright.tracks.frame.track import FrameTrack
from rows import faster

HOUSES = Path(__file__).parents[2] / "tests" / "houses"
OUR_RUNS = 9
THINKING = 0.1  # s before the reply, less than any model takes
# The script, how many times as fast we should be, and how often DreamHouse runs it.
CASES = (("the stub", 50, 3), ("hip_pydata_world.py", 12, 3), ("colonial_ops_scale.py", 60, 1))
PEER_AGENT = """\
from pathlib import Path

def generate(prompt, images, feedback):
    script = Path("script.py").read_text("utf-8")
    Path("replied").touch()
    return script
"""
# Its own limit of two minutes is too short for the colonial on a slow machine.
PATIENT_CLIENT = "from examples import quickstart as q; q.BLENDER_TIMEOUT = 1200; q.main()"


class StructureOnly(Judge):
    """DreamHouse has no likeness, so ours is timed apart."""

    def verdict(self, frame, task, analysed=None, reference=None):
        return super().verdict(frame, task, analysed)


class Drawing(Judge):
    """An episode draws only a house that failed. This draws any."""

    def verdict(self, frame, task, analysed=None, reference=None):
        verdict = super().verdict(frame, task, analysed, reference)
        self.pictures(frame, {name for found in verdict.findings for name in found.members})
        return verdict


def attempts(scratch):
    with peer.serving(scratch) as url, Sandbox(peer.TASK) as sandbox:
        for name, times, runs in CASES:
            script = script_of(name)
            theirs, counted = min(their_attempt(script, url, scratch) for _ in range(runs))
            for judge, measure, target in (
                (StructureOnly(), f"A warm attempt with {name}", times),
                (Judge(), "… with its likeness too", None),
                (Drawing(), "… and the three pictures of `--pictures`", None),
            ):
                timed = [our_attempt(script, judge, sandbox, scratch) for _ in range(1 + OUR_RUNS)]
                assert {members for _, members in timed} == {counted}, (timed, counted)
                ours = median(seconds for seconds, _ in timed[1:])
                yield faster(measure, ours, theirs, "DreamHouse", target)


def script_of(name):
    if name.endswith(".py"):
        return (HOUSES / name).read_text("utf-8")
    return stub(Question("", [], [], [])).text


def our_attempt(script, judge, sandbox, scratch):
    """The first attempt of a new episode, on a worker that is already running."""
    catalog, folder = Catalog(), Path(mkdtemp(dir=scratch))
    environment = FrameEnvironment(Settings(), catalog, sandbox, judge)
    opening = environment.reset(catalog.task(peer.TASK))
    turn = episode.Episode(FrameTrack, environment, opening, "benchmark", folder).turn()
    next(turn)
    forget()
    time.sleep(THINKING)
    stored = {}

    def timed_write(path, content, durable):
        write_file(path, content, durable)
        stored[path.name] = time.perf_counter()

    with patch.object(episode, "write_file", timed_write), suppress(StopIteration):
        start = time.perf_counter()
        turn.send(Reply(script))
        finish(turn)
    return stored["result.json"] - start, environment.record.history[0].member_count


def their_attempt(script, url, scratch):
    """By its own client, against its server, which is already running."""
    folder = Path(mkdtemp(dir=scratch))
    (folder / "script.py").write_text(script, "utf-8")
    (folder / "agent.py").write_text(PEER_AGENT)
    options = ["--server", url, "--task", peer.TASK, "--agent=agent:generate", "--max-retries=1"]
    subprocess.run(
        [peer.PYTHON, "-c", PATIENT_CLIENT, *options, "--output-dir=run"],
        cwd=folder,
        env=peer.environment(scratch) | {"PYTHONPATH": str(folder)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    verdict, replied = folder / "run/attempts/attempt_1/result.json", folder / "replied"
    attempt = json.loads((folder / "run/summary.json").read_text())["history"][0]
    return verdict.stat().st_mtime - replied.stat().st_mtime, attempt["member_count"]
