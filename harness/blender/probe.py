"""Finds out what a Blender is, by having it build one small member as a run would."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import HousewrightError
from ...validation.frame.frame import Frame
from .one_sill import ONE_SILL, require_one_sill
from .program import worker_command
from .workshop import Workshop

# It prints what reading, writing and signalling return. Signal 0 only asks whether one may.
REACH = """\
import ctypes, os
libc = ctypes.CDLL(None)
print(libc.open({decoy}, os.O_RDONLY), libc.open({decoy}, os.O_WRONLY), libc.kill(os.getppid(), 0))
"""


@dataclass(frozen=True)
class Probe:
    place: str
    version: str
    python: str
    frame: Frame

    @property
    def python_series(self) -> str:
        return f"Python {self.python.rpartition('.')[0]}"

    def __str__(self) -> str:
        return f"Blender {self.version} ({self.place})"


def try_confinement(program: Path | None = None, timeout: float | None = None) -> str:
    """Has a script reach for a decoy through the C library. Returns why it can, or nothing."""
    with tempfile.TemporaryDirectory() as folder, Workshop(None, timeout, program) as workshop:
        (decoy := Path(folder, "decoy")).write_text("untouched")
        build = workshop.build(REACH.format(decoy=os.fsencode(decoy)))
    if build.unconfined:
        return build.unconfined
    if build.output.split() != ["-1"] * 3:
        raise HousewrightError(f"A script was not held back: {build.output or build.error}")
    return ""


def probe(program: Path | None = None, timeout: float | None = None) -> Probe:
    command = worker_command(program)
    with Workshop(None, timeout, program) as workshop:
        frame = require_one_sill(build := workshop.build(ONE_SILL))
    place = command[0] if "--background" in command else "the bpy wheel"
    return Probe(place, build.versions["blender"], build.versions["blender_python"], frame)
