"""The isolated process that runs scripts: the `bpy` wheel, or a Blender program.

It connects to its parent on loopback, and reads one job's folder a line. On Linux each job runs
in a fork, so the worker stays warm, and never holds one script for the next to find in its memory.
Elsewhere it does one job and exits.

It answers a job with two lines. The first comes before the script runs, and so can be believed.
The second says that the job's files are written.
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
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import bpy

from ..base.child import WORKER_TOKEN_VARIABLE
from ..sandbox.confinement import system
from ..sandbox.job import Job
from .build import BLENDERS_FILES, build, versions
from .validator import consult

OLDEST_BLENDER = (4, 3)
THREAD_SLEEP_TIMEOUT = 2.0  # s at most; they take a few milliseconds
PR_SET_PDEATHSIG = 1  # has Linux signal a process when its parent ends
FORKS = sys.platform == "linux"


def main(port: str) -> None:
    if bpy.app.version < OLDEST_BLENDER:
        sys.exit(f"Blender {bpy.app.version_string} is too old: Housewright needs 4.3 or later.")
    bpy.ops.wm.read_homefile(use_empty=True)
    system.prepare_worker(BLENDERS_FILES)
    parent = socket.create_connection(("127.0.0.1", int(port)))
    parent.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    parent.sendall(f"{os.environ.pop(WORKER_TOKEN_VARIABLE)}\n".encode())
    # From here on, what C code prints could fill the disk.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    jobs = parent.makefile("rb")
    if FORKS:
        while _work_in_fork(jobs, parent):
            pass
    elif line := jobs.readline():
        _work_until_parent_ends(line, parent)
    os._exit(0)


def _work(line: bytes, tell: Callable[[bytes], object]) -> None:
    job = Job.read(json.loads(line))
    # A validator is the user's own program, and no model's.
    unconfined = "It is a validator." if job.validator else system.confine(job, BLENDERS_FILES)
    context: Any = bpy.context
    context.preferences.filepaths.temporary_directory = job.folder
    job = replace(job, in_worker=True, confined=not unconfined)
    about = {"unconfined": unconfined, "versions": versions(), "stays": FORKS}
    tell(json.dumps(about).encode() + b"\n")
    draft = job.answer.with_suffix(".tmp")
    draft.write_text(json.dumps(consult(job) if job.validator else build(job).to_json()))
    draft.replace(job.answer)


def _work_until_parent_ends(line: bytes, parent: socket.socket) -> None:
    leave = os._exit  # scripts get a harmless one

    def watch() -> None:
        select.select([parent], [], [])  # the parent sends no more, so this means it has ended
        leave(1)

    threading.Thread(target=watch, daemon=True).start()
    _work(line, parent.sendall)


def _work_in_fork(jobs: IO[bytes], parent: socket.socket) -> bool:
    """Runs one job in a fork made in advance. Returns whether the parent is still connected."""
    worker_end, fork_end = socket.socketpair()
    _wait_for_threads_to_sleep()
    if (child := os.fork()) == 0:
        try:
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            for each in (jobs, parent, worker_end):
                each.close()
            system.prepare_fork()
            _work(
                fork_end.makefile("rb").readline(), lambda said: os.write(fork_end.fileno(), said)
            )
            os.close(fork_end.detach())  # signals the end sooner than exiting would
        finally:
            os._exit(0)
    fork_end.close()
    done = False
    with worker_end:
        if line := jobs.readline():
            about = b""
            with suppress(OSError):  # a fork that was killed gives no answer, as if it had crashed
                worker_end.sendall(line)
                about = worker_end.makefile("rb", buffering=0).readline()
            parent.sendall(about or b"{}\n")
            done = worker_end in select.select([parent, worker_end], [], [])[0]
    os.kill(child, signal.SIGKILL)
    if done:
        parent.sendall(b"done\n")
    os.waitpid(child, 0)
    return done


def _wait_for_threads_to_sleep() -> None:
    """Waits for Blender's threads to sleep: a lock held at a fork stays locked in the child."""
    tasks, deadline = Path("/proc/self/task"), time.monotonic() + THREAD_SLEEP_TIMEOUT
    with suppress(OSError):
        while time.monotonic() < deadline:
            others = (each for each in tasks.iterdir() if int(each.name) != os.getpid())
            if all((each / "stat").read_text().rpartition(") ")[2][0] == "S" for each in others):
                return
            time.sleep(0.001)
