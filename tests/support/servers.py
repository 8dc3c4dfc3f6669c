"""`housewright server` as a real process on loopback, and a small client for it."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import requests
from housewright.validation.frame.geometry.boxes import CORNER_SIGNS

TASK = "starter-ranch-1"
PATIENCE = 120  # s


def sill(name="Sill_01"):
    return {"name": name, "bbox_world_corners": ((CORNER_SIGNS + 1) * (3, 0.07, 0.019)).tolist()}


def eventually(ask):
    deadline = time.monotonic() + PATIENCE
    while not (answer := ask()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return answer


class Server:
    def __init__(self, process, url, log):
        self.process, self.url, self.log = process, url, log
        self.http = requests.Session()
        self.http.trust_env = False

    def get(self, path, **options):
        return self.http.get(self.url + path, timeout=PATIENCE, **options)

    def post(self, path, body=None, **options):
        return self.http.post(self.url + path, json=body, timeout=PATIENCE, **options)

    def session(self, task=TASK):
        """The path to submit to."""
        answer = self.post("/v1/sessions", {"task_id": task})
        assert answer.status_code == 200, answer.text
        return f"/v1/sessions/{answer.json()['session_id']}/submit"

    def submit(self, path, *members):
        """The path to poll."""
        answer = self.post(path, {"members": members})
        assert answer.status_code == 200, answer.text
        return answer.json()["poll_url"]

    def outcome(self, poll):
        def finished():
            job = self.get(poll).json()
            return job["status"] in ("complete", "failed") and job

        return eventually(finished)

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def running(folder, *flags, **environment):
    """Its database and log lie in `folder`, so a second call there is a restart."""
    command = [sys.executable, "-P", "-m", "housewright", "server", "--json", "--port", "0"]
    command += ["--database", "server.sqlite3", *map(str, flags)]
    log = folder / "server.log"
    with (
        log.open("a") as errors,
        subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=subprocess.PIPE, stderr=errors
        ) as process,
    ):
        try:
            ready = json.loads(process.stdout.readline() or "{}")
            assert "url" in ready, log.read_text()
            server = Server(process, ready["url"], log)
            with server.http:
                yield server
        finally:
            process.terminate()
