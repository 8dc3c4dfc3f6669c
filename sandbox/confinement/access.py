"""What a script may read."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..job import Job

PACKAGE = Path(__file__).resolve().parents[2]
# For the libraries that Python's own modules load, time zones and fonts.
SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store", "/usr/share", "/Library/Fonts"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/System/Library", "/sys/devices/system/cpu", "/dev/urandom", os.devnull),
)
PACKAGES_WITH_ANSWERS = ("housewright", "dreamhouse")

Places = tuple[str, ...]


@dataclass(frozen=True)
class Access:
    """The paths that a script may read. Where a readable and a hidden one nest, the deeper wins."""

    readable: frozenset[Path]
    hidden: frozenset[Path]

    def allows(self, path: Path) -> bool:
        for place in (path, *path.parents):
            if place in self.readable or place in self.hidden:
                return place in self.readable
        return False

    def whole(self) -> set[str]:
        """Lists the readable files and whole folders, since Landlock cannot exclude a part."""
        return {
            part
            for top in self.readable
            for part in _parts(top, frozenset(each for each in self.hidden if top in each.parents))
        }


def access_for(job: Job, blender: Places) -> Access:
    """What a job may read. A user's script adds their packages and its folder, but no dot file."""
    if job.file and job.script is None:  # none runs, and the user's scene may link to anywhere
        return Access(frozenset([Path("/")]), frozenset())
    common = installed(blender)
    readable, hidden = common.readable | _real([job.folder, job.base]), common.hidden
    if job.file:
        beside = Path(job.file).parent
        readable |= _real([beside, *site.getsitepackages()])
        hidden |= _real([*(each for each in beside.glob(".*") if not each.is_symlink())])
    return Access(readable, hidden)


@cache
def installed(blender: Places) -> Access:
    """Allows Python, NumPy and Blender, and hides any copy of our package within them."""
    numpy = Path(np.__file__).parent
    python = [
        Path(sysconfig.get_path("stdlib")),
        Path(sys.base_prefix, "lib"),
        Path(os.__file__).parent,
    ]
    python += [Path(sys.base_exec_prefix, "DLLs"), numpy, numpy.with_name("numpy.libs")]
    sites = [*sys.path, *site.getsitepackages([sys.base_prefix])]
    copies = [Path(place, name) for place in sites if place for name in PACKAGES_WITH_ANSWERS]
    ours = [package.parent for package in PACKAGE.glob("*/__init__.py")]
    return Access(_real([*SYSTEM, *python, *blender]), _real([*copies, *ours]))


@cache
def _parts(top: Path, hidden: frozenset[Path]) -> list[str]:
    if not any(top in each.parents for each in hidden):
        return [str(top)]
    inside = (each for each in top.iterdir() if not (each.is_symlink() or each in hidden))
    return [part for each in inside for part in _parts(each, hidden)]


def _real(paths: Iterable[str | Path | None]) -> frozenset[Path]:
    return frozenset(Path(path).resolve() for path in paths if path and os.path.exists(path))
