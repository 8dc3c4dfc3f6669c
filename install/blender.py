"""Installs a release of the Blender program in our cache."""

import platform
import re
import shutil
from pathlib import Path

from ..base.errors import HousewrightError
from ..base.places import cache_folder
from ..sandbox.launch import dreamhouse_blender, program_in
from .archives import unpack
from .downloads import DownloadError, Progress, at, download, listed_sums, read_page
from .options import BLENDER, BLENDER_VERSION

OLDEST = (4, 3)
SYSTEMS = {"Linux": ("linux", "tar.xz"), "Windows": ("windows", "zip"), "Darwin": ("macos", "dmg")}
MACHINES = {"x86_64": "x64", "amd64": "x64", "arm64": "arm64", "aarch64": "arm64"}


def install_blender(version: str, progress: Progress) -> Path:
    """Returns the program's path. A release in our cache or DreamHouse's is not fetched again."""
    series, (name, kind) = _series(version), _build(version)
    home = cache_folder() / "blender" / name
    if found := program_in(home) or dreamhouse_blender(version):
        return found
    url, archive = f"{BLENDER.url}/Blender{series}", home.with_name(f"{name}.{kind}")
    listing = f"blender-{version}.sha256"
    sums = listed_sums(read_page(listing, at(f"{url}/{listing}")))
    if archive.name not in sums:
        raise DownloadError(f"{listing} lists no {archive.name}: there may be no such build.")
    download(at(f"{url}/{archive.name}"), archive, sums[archive.name], progress)
    _unpack_as(archive, home, progress)
    archive.unlink()
    program = program_in(home)
    assert program
    return program


def _unpack_as(archive: Path, home: Path, progress: Progress) -> None:
    draft = home.with_name(".unpacking")
    shutil.rmtree(draft, ignore_errors=True)  # of a set-up that was killed
    draft.mkdir()
    try:
        unpack(archive, draft, progress)
        tops = [draft, *(each for each in draft.iterdir() if not each.is_symlink())]
        if not (top := next(filter(program_in, tops), None)):
            raise DownloadError(f"{archive.name} holds no Blender program.")
        shutil.rmtree(home, ignore_errors=True)
        top.rename(home)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _series(version: str) -> str:
    numbers = re.fullmatch(r"([0-9]{1,3})\.([0-9]{1,3})\.[0-9]{1,3}", version)
    if not numbers or (int(numbers[1]), int(numbers[2])) < OLDEST:
        raise HousewrightError(
            f"Cannot install Blender {version!r}. Give three numbers, as in {BLENDER_VERSION}, "
            f"from {OLDEST[0]}.{OLDEST[1]}.0 on."
        )
    return f"{numbers[1]}.{numbers[2]}"


def _build(version: str) -> tuple[str, str]:
    """Returns the name of the release's build for this machine, and its archive's extension."""
    system, machine = platform.system(), platform.machine().lower()
    if system not in SYSTEMS or machine not in MACHINES:
        raise HousewrightError(
            f"Blender publishes no build for {system} on {machine}. Install your system's "
            "package, and set BLENDER_PATH."
        )
    label, kind = SYSTEMS[system]
    return f"blender-{version}-{label}-{MACHINES[machine]}", kind
