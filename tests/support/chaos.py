"""Runs one batch calmly, and again under faults and kills, for a test and a benchmark."""

import hashlib
import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
from housewright.mock_model.replies import question_in
from housewright.mock_model.server import MockModel

# These two depend on the conversation alone, so both runs meet them at the same turns.
BAD_REPLIES = {"cut-off": 0.2, "crash": 0.2}
BAD_ANSWERS = {"429": 0.2, "500": 0.1}
PATIENCE = 600  # s


class Witness(MockModel):
    """Counts the replies to each turn of each conversation."""

    def __init__(self, **options):
        super().__init__(0, **options)
        self.turns, self._counting = Counter(), threading.Lock()

    def complete(self, request):
        question = question_in(request)
        with self._counting:
            self.turns[question.prompt, len(question.exchanges) + 1] += 1
        return super().complete(request)


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def start_batch(folder, *options, prefix=(), **environment):
    command = [sys.executable, "-P", "-m", "housewright", "batch", "--json", "--output-dir", folder]
    return subprocess.Popen(
        list(map(str, [*prefix, *command, *options])),
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def wait_until(is_so, process=None):
    deadline = time.monotonic() + PATIENCE
    while not is_so() and (process is None or process.poll() is None):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def kill(process):
    """SIGKILL for it alone; all that it started must then go by itself."""
    family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
    process.kill()
    process.communicate()
    wait_until(lambda: not any(map(is_alive, family)))


def blenders(parent):
    with suppress(psutil.NoSuchProcess):
        family = {each: each.as_dict(["cmdline"], ad_value=[]) for each in parent.children(True)}
        return [each for each, known in family.items() if "scene.worker" in known["cmdline"]]
    return []


def is_building(parent):
    """A Blender forks for each script."""
    with suppress(psutil.Error):
        return any(blender.children() for blender in blenders(parent))
    return False


def results(folder):
    """Every episode's summary and members, but for what differs between any two runs."""
    found = {}
    for file in folder.glob("episodes/*/*/*/summary.json"):
        summary = json.loads(file.read_text())
        for record in (summary, *summary["history"]):
            record.pop("timings")
        del summary["session_id"], summary["date"]
        summary["members"] = [
            hashlib.sha256(each.read_bytes()).hexdigest()
            for each in sorted(file.parent.rglob("submission.json"))
        ]
        found[file.parent.relative_to(folder).as_posix()] = summary
    return found


def saved_turns(folder):
    return {
        (
            (file.parents[1] / "attempt_1/prompt.txt").read_text("utf-8"),
            int(file.parent.name.removeprefix("attempt_")),
        )
        for file in folder.glob("episodes/*/*/*/attempts/*/reply.json")
    }


def calm_and_stormy(scratch, options, seed, replies_between_kills):
    """Asserts that the two agree, and that no saved reply was asked for again. Returns figures."""
    options = ["--agent", "openai:mock", *options]
    with serving(Witness(faults=BAD_REPLIES, seed=seed)) as model:
        calm = start_batch(scratch / "calm", *options, OPENAI_BASE_URL=model.url)
        tally = json.loads(calm.communicate()[0])
    needed, dice, kills, saved = model.turns, random.Random(seed), 0, {}
    with serving(Witness(faults=BAD_REPLIES | BAD_ANSWERS, seed=seed, delay=0.02)) as model:
        while True:
            process = start_batch(scratch / "stormy", *options, OPENAI_BASE_URL=model.url)
            goal = model.turns.total() + dice.randint(*replies_between_kills)
            wait_until(lambda goal=goal: model.turns.total() >= goal, process)
            time.sleep(dice.random() ** 3)
            if process.poll() is not None:
                said = json.loads(process.communicate()[0])
                if not said["outages"]:
                    break
            else:
                kill(process)
                kills += 1
            saved = {turn: model.turns[turn] for turn in saved_turns(scratch / "stormy")} | saved
    assert kills and saved and all(saved.values())
    assert saved == {turn: model.turns[turn] for turn in saved}
    assert set(model.turns) == set(needed)
    expected = results(scratch / "calm")
    assert len(expected) == tally["episodes"] and results(scratch / "stormy") == expected
    assert (said["passed"], said["tokens"]) == (tally["passed"], tally["tokens"])
    assert not list((scratch / "stormy/episodes").rglob("*.tmp"))
    attempts = Counter(each["status"] for one in expected.values() for each in one["history"])
    return {
        "episodes": len(expected),
        "kills": kills,
        "refused requests": dict(model.failed),
        "attempts": dict(attempts),
        "replies needed": needed.total(),
        "replies lost on their way": model.turns.total() - needed.total(),
    }


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
