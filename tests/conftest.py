import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from functools import cache

import pytest
from housewright.base.keys import secret_variables
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House
from housewright.builder.timbers import as_frame
from housewright.mock_model.server import MockModel
from housewright.sandbox.sandbox import Sandbox
from hypothesis import settings
from places import HOUSES

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("long", deadline=None, max_examples=3000, database=None)
settings.load_profile("seeded")

# A shell has its background jobs ignore Ctrl-C, which some tests press.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests use the wheel unless they ask for the program, and nothing of the user's.
_PROGRAM = os.environ.get("BLENDER_PATH") or shutil.which("blender")


@pytest.fixture(scope="session", autouse=True)
def private_environment():
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        prefixes = ("DREAMHOUSE_", "HOUSEWRIGHT_", "OPENAI_", "ANTHROPIC_", "GOOGLE_", "BLENDER_")
        for name in [
            name for name in os.environ if name.startswith(prefixes) or name in secret_variables()
        ]:
            patch.delenv(name)
        for name in ("HOUSEWRIGHT_HOME", "DREAMHOUSE_HOME", "BLENDER_USER_RESOURCES"):
            patch.setenv(name, os.path.join(home, name.lower()))
        patch.setenv("NO_PROXY", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def blender_program():
    if not _PROGRAM:
        pytest.skip("no Blender program: set BLENDER_PATH, or run tools/install-blender.sh")
    return _PROGRAM


@pytest.fixture(scope="session")
def build():
    """Builds a script in a shared worker, from an empty scene."""
    with Sandbox("T_1") as sandbox:
        yield sandbox.build


@pytest.fixture(scope="session")
def house(build):
    """The frame of one of the sound houses, by the first word of its file's name."""

    @cache
    def frame(name):
        if name == "hut":  # one bay of joists, whose middle lies under the ridge
            return as_frame(frame_house(House((Block((-2.1, 2.1), (-3, 3), ridge="y"),))))
        built = build(next(HOUSES.glob(f"{name}*.py")).read_text("utf-8"))
        assert built.frame, built.error
        return built.frame

    return frame


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, **environment):
        command = [sys.executable, "-P", "-m", "housewright", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root on Linux can mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.fixture
def serve():
    """Runs a loopback HTTP server until the test ends."""
    servers = []

    def start(server):
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def mock_model(serve, monkeypatch):
    """The mock endpoint, which here also keeps the requests that it got."""

    class Recording(MockModel):
        def complete(self, request):
            self.requests.append(request)
            return super().complete(request)

    server = serve(Recording(0))
    server.requests = []
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    return server
