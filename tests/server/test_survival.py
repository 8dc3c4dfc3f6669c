"""Kills, stuck and crashing judges, a full queue and a full disk."""

import resource
import sys
from contextlib import closing

import psutil
import pytest
from housewright.server.bodies import pack
from housewright.server.database import Database
from housewright.server.store import Store
from msgspec.json import encode
from servers import TASK, eventually, running, sill

# A check that misbehaves as the first member's name says.
RULES = '''
import os, pathlib, re, time
from housewright.api import rule_set

def moody(members, constraints):
    """Has moods."""
    name = members[0].name
    with open("judged.txt", "a") as diary:
        print(name, file=diary)
    if name == "Crash":
        os._exit(9)
    if name == "Hog":
        bytearray(2**33)
    if name == "Sleep":
        time.sleep(600)
    if name == "Stuck" and not pathlib.Path("go").exists():
        re.match("(a+)+$", "a" * 64 + "b")  # it never lets go of the GIL
    return []

RULES = rule_set(checks=[moody])
'''
MOODY = ("--rules", "moody.py", "--workers", 1)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's limits")


@pytest.fixture
def judged(tmp_path):
    (tmp_path / "moody.py").write_text(RULES)
    (tmp_path / "judged.txt").touch()
    return lambda: (tmp_path / "judged.txt").read_text().split()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@linux_only
def test_a_kill_loses_no_session_result_or_job_and_leaves_no_process(tmp_path, judged):
    with running(tmp_path, *MOODY, "--max-queue", 3, "--submissions-per-minute", 5) as server:
        path = server.session()
        early = server.submit(path, sill())
        verdict = server.outcome(early)
        polls = [server.submit(path, sill(name)) for name in ("Stuck", "Sill_A", "Sill_B")]
        eventually(lambda: "Stuck" in judged())
        # The only judge is stuck, and requests are answered all the same.
        assert [server.get(poll).json()["status"] for poll in polls] == ["running", *["queued"] * 2]
        for _ in range(2):  # a full queue costs no turn, or the second wait would be a minute
            refused = server.post(path, {"members": [sill()]})
            assert (refused.status_code, refused.headers["retry-after"]) == (429, "2")
        family = server.family()
        server.process.kill()
        eventually(lambda: family and all(map(is_gone, family)))
    (tmp_path / "go").touch()
    with running(tmp_path, *MOODY) as server:
        assert server.get(early).json() == verdict
        assert [server.outcome(poll)["status"] for poll in polls] == ["complete"] * 3
        assert server.post(path, {"members": [sill()]}).json()["round"] == 5
    assert judged()[:5] == ["Sill_01", "Stuck", "Stuck", "Sill_A", "Sill_B"]


@linux_only
def test_a_submission_that_ruins_its_judge_fails_alone(tmp_path, judged):
    with running(tmp_path, *MOODY) as server:
        path = server.session()
        polls = [server.submit(path, sill(name)) for name in ("Hog", "Crash", "Sill")]
        hog, crash, sound = map(server.outcome, polls)
    assert (hog["status"], crash["status"], sound["status"]) == ("failed", "failed", "complete")
    assert "MemoryError" in hog["error"]
    assert "The judge crashed" in crash["error"]
    assert "status 9" in server.log.read_text()


def test_a_judge_that_hangs_is_replaced(tmp_path, judged):
    with running(tmp_path, *MOODY, "--timeout", 2) as server:
        path, family = server.session(), server.family()
        late, sound = map(server.outcome, [server.submit(path, sill(n)) for n in ("Sleep", "Sill")])
        assert all(map(is_gone, family))
    assert "no verdict within 2 s" in late["error"]
    assert sound["status"] == "complete"


def test_a_job_that_the_server_keeps_dying_over_is_given_up(tmp_path, judged):
    with closing(Database(tmp_path / "server.sqlite3")) as database:
        store = Store(database)
        session = store.open_session(TASK, "local", "stepwise", 3600).session_id
        jobs = [
            store.accept(session, pack(encode({"members": [sill(name)]})), 9)[0]
            for name in ("Stuck", "Bystander", "Sleep")
        ]
        for running_at_the_death in (2, 2, 1):
            store.requeue(blameless=False)
            for _ in range(running_at_the_death):
                store.claim()
    with running(tmp_path, *MOODY) as server:
        polls = [f"/v1/sessions/{session}/results/{job}" for job in jobs]
        fatal, bystander = map(server.outcome, polls[:2])
        eventually(lambda: "Sleep" in judged())
    assert "died 3 times" in fatal["error"]
    assert bystander["status"] == "complete"
    assert judged() == ["Bystander", "Sleep"]
    # An orderly stop waits for no judge, and is not held against the job.
    with closing(Database(tmp_path / "server.sqlite3")) as database:
        assert Store(database).claim()[1:4] == (jobs[2], TASK, 0)


@linux_only
def test_a_full_disk_refuses_work_until_there_is_room(server):
    path, limit = server.session(), resource.RLIMIT_FSIZE
    poll = server.submit(path, sill())
    verdict, before = server.outcome(poll), resource.prlimit(server.process.pid, limit)
    resource.prlimit(server.process.pid, limit, (0, before[1]))
    try:
        refused = server.post(path, {"members": [sill()]})
        assert (refused.status_code, "disk may be full" in refused.text) == (507, True)
        assert server.get(poll).json() == verdict
    finally:
        resource.prlimit(server.process.pid, limit, before)
    assert server.outcome(server.submit(path, sill()))["round"] == 2
