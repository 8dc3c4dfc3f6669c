"""The isolated process that runs scripts: the `bpy` wheel, or a Blender program.

It connects to the harness on loopback, reads one job a line, and answers with a line once the
job's files are written. With the wheel on Linux each job runs in a fork, so the worker stays
warm and clean; elsewhere it does one job and exits.
"""

import ctypes
import json
import os
import select
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

import bpy

from ..base.child import WORKER_PASS
from .build import build
from .job import NOT_WRITTEN, Build, Job
from .validator import consult

OLDEST_BLENDER = (4, 3)
THREADS_REST = 2.0  # s at most; they take a few milliseconds
PR_SET_PDEATHSIG = 1  # has Linux signal a process when its parent ends


def main(port: str) -> None:
    if bpy.app.version < OLDEST_BLENDER:
        sys.exit(f"Blender {bpy.app.version_string} is too old: Housewright needs 4.3 or later.")
    bpy.ops.wm.read_homefile(use_empty=True)
    can_fork = sys.platform == "linux" and not bpy.app.binary_path
    harness = socket.create_connection(("127.0.0.1", int(port)))
    harness.sendall(f"{os.environ.pop(WORKER_PASS)}\n".encode())
    # From here on, what C code prints could fill the disk.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    jobs = harness.makefile("rb")
    if can_fork:
        while _work_in_fork(jobs, harness):
            pass
    elif line := jobs.readline():
        _work_until_abandoned(_job(line), harness)
    os._exit(0)


def _job(line: bytes) -> Job:
    return Job(**json.loads(line) | {"in_worker": True})


def _work(job: Job) -> None:
    draft = job.answer.with_suffix(".tmp")
    answer = json.dumps(consult(job) if job.validator else build(job).to_json())
    try:
        draft.write_text(answer)
    except OSError:  # no answer at all would be taken for the script's crash
        draft.write_text(json.dumps(Build(failure="harness_error", error=NOT_WRITTEN).to_json()))
    draft.replace(job.answer)


def _work_until_abandoned(job: Job, harness: socket.socket) -> None:
    leave = os._exit  # scripts get a harmless one

    def watch() -> None:
        select.select([harness], [], [])  # the harness says nothing more, so this is its end
        leave(1)

    threading.Thread(target=watch, daemon=True).start()
    _work(job)


def _work_in_fork(jobs: IO[bytes], harness: socket.socket) -> bool:
    """Forks before the job comes, and says whether the harness is still there after it."""
    ours, its = socket.socketpair()
    _let_threads_rest()
    if (child := os.fork()) == 0:
        try:
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            for each in (jobs, harness, ours):
                each.close()
            _work(_job(its.makefile("rb").readline()))
            its.send(b".")  # its exit, which says the same, takes a while
        finally:
            os._exit(0)
    its.close()
    done = False
    with ours:
        if line := jobs.readline():
            with suppress(OSError):  # a fork that was killed gives no answer, as if it had crashed
                ours.sendall(line)
            done = ours in select.select([harness, ours], [], [])[0]
    os.kill(child, signal.SIGKILL)
    if done:
        harness.sendall(b"ready\n")
    os.waitpid(child, 0)
    return done


def _let_threads_rest() -> None:
    """A lock that one of Blender's threads holds at a fork stays locked in the child for ever."""
    tasks, deadline = Path("/proc/self/task"), time.monotonic() + THREADS_REST
    with suppress(OSError):
        while time.monotonic() < deadline:
            others = (each for each in tasks.iterdir() if int(each.name) != os.getpid())
            if all((each / "stat").read_text().rpartition(") ")[2][0] == "S" for each in others):
                return
            time.sleep(0.001)
