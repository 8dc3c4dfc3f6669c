"""Finds a Blender and starts it. It imports little, so that Blender can load while we do."""

import importlib.util
import os
import secrets
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..base import child, processes
from ..base.child import LIBRARIES, WORKER_TOKEN_VARIABLE
from ..base.errors import HousewrightError
from ..base.keys import harmless_environment
from ..base.places import dreamhouse_folder, installed
from ..base.processes import Steps
from ..base.wording import natural_order

ON_WINDOWS = Path(os.environ.get("PROGRAMFILES", r"C:\Program Files"), "Blender Foundation")
USUAL_PLACES = (
    "blender",
    "/Applications/Blender.app/Contents/MacOS/Blender",
    *sorted(map(str, ON_WINDOWS.glob("Blender [4-9].*/blender.exe")), reverse=True),
)
IN_A_RELEASE = ("blender", "blender.exe", "Contents/MacOS/Blender")
MISSING_LIBRARY = "cannot open shared object"  # as the loader words it
# What the wheel links against and a server or container often lacks.
SYSTEM_LIBRARIES = (
    "apt-get install libx11-6 libxrender1 libxfixes3 libxi6 libxext6 libxkbcommon0 libsm6 "
    "libice6 libgl1 libseccomp2"
)

START_TIME = 120.0  # s
GREETING_TIME = 2.0  # s


def host_program() -> Path | None:
    """Returns the running Blender program's path, to hand to a child process that cannot tell."""
    host = getattr(sys.modules.get("bpy"), "app", None)
    is_default = not os.environ.get("BLENDER_PATH", "").strip()
    return Path(host.binary_path) if host and host.binary_path and is_default else None


def program_in(release: Path) -> Path | None:
    """Finds the Blender program in an unpacked release for any system."""
    return next(filter(Path.is_file, (release / name for name in IN_A_RELEASE)), None)


def dreamhouse_blender(version: str = "*") -> Path | None:
    """Finds the newest Blender that DreamHouse's set-up has unpacked."""
    releases = dreamhouse_folder().glob(f"blender/[Bb]lender-{version}[-.]*")
    newest_first = sorted(releases, key=lambda each: natural_order(each.name), reverse=True)
    return next(filter(None, map(program_in, newest_first)), None)


def worker_command(program: Path | None = None) -> list[str]:
    """Returns the command for the first Blender of: requested, running, installed, wheel, any."""
    if not program and (named := os.environ.get("BLENDER_PATH", "").strip().strip('"')):
        program = Path(named).expanduser()  # may be a bare name on PATH
    host = getattr(sys.modules.get("bpy"), "app", None)
    if program:
        found = shutil.which(str(program)) or shutil.which(f"{program}/Contents/MacOS/Blender")
        if not found:
            raise HousewrightError(
                f"There is no Blender program at {program}. Point --blender or BLENDER_PATH at "
                "the executable."
            )
    elif host and host.binary_path:
        found = host.binary_path
    elif ours := installed("blender"):
        found = str(ours)
    elif host or importlib.util.find_spec("bpy"):
        return [sys.executable, child.__file__, "scene.worker"]
    elif theirs := dreamhouse_blender():
        found = str(theirs)
    elif not (found := next(filter(None, map(shutil.which, USUAL_PLACES)), None)):
        raise HousewrightError(
            "No Blender found. Run `housewright setup --install-blender`, set BLENDER_PATH to a "
            "Blender program, or install Housewright on Python 3.11 or 3.13, where it brings the "
            "bpy wheel."
        )
    options = [
        "--background",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "--python",
        child.__file__,
    ]
    return [str(Path(found).absolute()), *options, "--", "scene.worker"]


_early: list["Launch"] = []


class Launch:
    """A Blender that is loading."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self._command, self._inherited = command, harmless_environment()
        self._token, self._log = secrets.token_hex(16), folder / "worker.log"
        environment = self._inherited | {
            WORKER_TOKEN_VARIABLE: self._token,
            LIBRARIES: _libraries(),
            # The wheel would otherwise share, and a reset would damage, the user's own profile.
            "BLENDER_USER_RESOURCES": str(folder / "profile"),
            **dict.fromkeys(("TMPDIR", "TEMP"), str(folder)),
        }
        with self._log.open("wb") as output:
            self._server = socket.create_server(("127.0.0.1", 0))
            try:
                self.process = subprocess.Popen(
                    [*command, str(self._server.getsockname()[1])],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=environment,
                    start_new_session=True,  # the parent process handles Ctrl-C
                )
            except OSError as error:
                self._server.close()
                raise HousewrightError(
                    f"Cannot start {command[0]}: {error.strerror}. Check BLENDER_PATH."
                ) from None

    def serves_for(self, command: list[str]) -> bool:
        return (self._command, self._inherited) == (command, harmless_environment())

    def connecting(self, wait: float) -> Steps[socket.socket]:
        """Waits until the worker has loaded, and returns its connection."""
        deadline = time.monotonic() + START_TIME
        with self._server:
            while self.process.poll() is None and time.monotonic() < deadline:
                if select.select([self._server], [], [], wait)[0] and (line := self._admit()):
                    return line
                yield
        self.abandon()
        raise HousewrightError(_failed(self._command[0], self._log.read_text(errors="replace")))

    def abandon(self) -> None:
        processes.end(self.process)
        self._server.close()

    def _admit(self) -> socket.socket | None:
        """Accepts the next connection, and returns it if it sends our worker's token."""
        line = self._server.accept()[0]
        line.settimeout(GREETING_TIME)
        with suppress(OSError), line.makefile("rb", buffering=0) as greeting:
            if greeting.readline(100).strip() == self._token.encode():
                line.settimeout(None)
                return line
        line.close()
        return None


def launch(command: list[str], folder: Path) -> Launch:
    return _early.pop() if _early and _early[0].serves_for(command) else Launch(command, folder)


@contextmanager
def head_start(program: Path | None) -> Iterator[None]:
    """Launches now the worker that the block will ask for first."""
    with ExitStack() as stack:
        with suppress(HousewrightError, OSError):  # the block reports it, if it needs a worker
            scratch = tempfile.TemporaryDirectory(prefix="housewright-", ignore_cleanup_errors=True)
            _early.append(Launch(worker_command(program), Path(stack.enter_context(scratch))))
        try:
            yield
        finally:
            while _early:
                _early.pop().abandon()


def _libraries() -> str:
    spec = importlib.util.find_spec("pyseccomp")
    return str(Path(spec.origin).parent) if spec and spec.origin else ""


def _failed(program: str, log: str) -> str:
    said = log.strip().splitlines()[-3:] or ["It said nothing."]
    if MISSING_LIBRARY in log:
        cure = f"Install its system libraries; on Debian or Ubuntu: sudo {SYSTEM_LIBRARIES}"
    else:
        cure = "Set BLENDER_PATH to a working Blender 4.5, or unset it to use the bpy wheel."
    return "\n".join([f"Blender did not start ({program}):", *said, cure])
