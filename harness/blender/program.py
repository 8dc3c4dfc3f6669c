"""Finds a Blender to run scripts with."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

from ...base import child
from ...base.errors import HousewrightError
from ...base.installed import installed
from ...base.places import dreamhouse_folder
from ...base.wording import natural_order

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


def host_program() -> Path | None:
    """The Blender we are in, for a child process, which could not tell."""
    host = getattr(sys.modules.get("bpy"), "app", None)
    is_default = not os.environ.get("BLENDER_PATH", "").strip()
    return Path(host.binary_path) if host and host.binary_path and is_default else None


def program_in(release: Path) -> Path | None:
    """In an unpacked release for any system."""
    return next(filter(Path.is_file, (release / name for name in IN_A_RELEASE)), None)


def dreamhouse_blender(version: str = "*") -> Path | None:
    """The newest that DreamHouse's set-up has unpacked."""
    releases = dreamhouse_folder().glob(f"blender/[Bb]lender-{version}[-.]*")
    newest_first = sorted(releases, key=lambda each: natural_order(each.name), reverse=True)
    return next(filter(None, map(program_in, newest_first)), None)


def worker_command(program: Path | None = None) -> list[str]:
    """The first of: the one asked for, the one we are in, the installed one, the wheel, any."""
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
