"""Runs DreamHouse 0.1.0, from the environment that `make peer` makes inside ours.

Its tasks and validator are not on PyPI, so it gets a pack of ours and a validator of our choosing.
"""

import os
import shlex
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests
from housewright.taskpack.frame.catalog import OFFICIAL_PACK, Catalog
from housewright.taskpack.frame.dhpack import write_pack

HERE = Path(__file__).parent
VENV = Path(sys.prefix) / "peer"
INSTALLED = (VENV / "installed").exists()
PYTHON = VENV / "bin" / "python"
COMMAND = VENV / "bin" / "dreamhouse"
PACKAGES = VENV / "lib" / "python3.11" / "site-packages"
QUICKSTART = PACKAGES / "examples" / "quickstart.py"
IDLE_VALIDATOR = HERE / "idle_validator.py"
TASK = "starter-ranch-1"
START_SECONDS = 60


def write_blender(folder):
    """Makes the `blender` stand-in in `folder`, and returns its path."""
    program = folder / "blender"
    words = shlex.join([sys.executable, "-P", str(HERE / "blender.py")])
    program.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
    program.chmod(0o755)
    return program


def write_tasks(folder, tasks=(TASK,)):
    """Packs starter tasks under the name that DreamHouse looks for in its `--artifacts-dir`."""
    catalog = Catalog()
    chosen = [(task, catalog.views(task)) for task in map(catalog.task, tasks)]
    write_pack(folder / OFFICIAL_PACK, chosen, {})
    return folder / OFFICIAL_PACK


def environment(folder):
    """Ours, without what would lead DreamHouse to our code or to the user's own files."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name != "PYTHONPATH" and not name.startswith("DREAMHOUSE_")
    }
    return kept | {
        "BLENDER_PATH": str(write_blender(folder)),
        "DREAMHOUSE_HOME": str(folder),
        "NO_PROXY": "127.0.0.1",
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(folder, pack=None, validator=IDLE_VALIDATOR):
    """DreamHouse's server on loopback, as an address. Its log is `server.log` in `folder`."""
    variables = environment(folder) | {
        "DREAMHOUSE_TASKS_PACK": str(pack or write_tasks(folder)),
        "DREAMHOUSE_VALIDATOR": str(validator),
    }
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [PYTHON, "-m", "uvicorn", "server.app:app", "--host=127.0.0.1", f"--port={port}"]
    log = folder / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, cwd=folder, env=variables, stdout=output, stderr=output
        ) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(url):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"DreamHouse's server did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield url
        finally:
            server.terminate()


def _answers(url):
    with suppress(requests.RequestException):
        return requests.get(f"{url}/healthz", timeout=2).ok
    return False
