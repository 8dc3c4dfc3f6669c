"""Unpacks an archive, which can neither write nor point outside its folder."""

import lzma
import os
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from ..base.errors import HousewrightError
from .downloads import Progress

EXECUTABLE = 0o111
DAMAGED = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, KeyError)

Advance = Callable[[int], object]  # told how far into the archive the work is


class _Escape(Exception):
    """An archive's entry leads outside its folder. The argument is the entry's name."""


def unpack(archive: Path, folder: Path, progress: Progress) -> None:
    """Unpacks an archive into an empty folder, which the caller must delete if this fails."""
    size, folder = archive.stat().st_size, folder.resolve()
    extract = {".xz": _tar, ".zip": _zip, ".dmg": _disk_image}[archive.suffix]
    try:
        extract(archive, folder, lambda done: progress(f"Unpacking {archive.name}", done, size))
        _check_links(folder)
    except _Escape as escape:
        raise HousewrightError(
            f"{archive.name} is refused, since its entry {escape} leads outside its folder. "
            "Nothing was installed. Use another mirror."
        ) from None
    except DAMAGED as error:
        raise HousewrightError(
            f"{archive.name} cannot be unpacked: {error}. Nothing was installed. Use another "
            "mirror."
        ) from None
    progress(f"Unpacking {archive.name}", size, size)


def _tar(archive: Path, folder: Path, advance: Advance) -> None:
    """Unpacks a .tar.xz. Links are made last, so that no file can be written through one."""
    if not hasattr(tarfile, "data_filter"):
        raise HousewrightError("This Python cannot unpack archives safely. Use 3.11.4 or later.")
    links = []
    with archive.open("rb") as raw, tarfile.open(fileobj=raw, mode="r:xz") as tar:
        for member in tar:
            _check_name(member.name)
            if member.islnk():
                _check_name(member.linkname)
            if member.issym():
                links.append(member)
            else:
                tar.extract(member, folder, filter="data")
            advance(raw.tell())
    for link in links:
        place = folder / link.name
        if Path(os.path.realpath(place.parent)) != place.parent or os.path.lexists(place):
            raise _Escape(link.name)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(link.linkname)


def _zip(archive: Path, folder: Path, advance: Advance) -> None:
    """Unpacks a .zip, and restores the executable bits that `zipfile` drops. It makes no links."""
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.infolist():
            _check_name(member.filename)
            made = Path(zipped.extract(member, folder))
            made.chmod(made.stat().st_mode | (member.external_attr >> 16 & EXECUTABLE))
            advance(member.header_offset)


def _disk_image(archive: Path, folder: Path, advance: Advance) -> None:
    """Copies only the applications out of a .dmg, which also holds a link to /Applications."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as volume:
        options = ["-nobrowse", "-readonly", "-noautoopen", "-mountpoint", volume]
        mounted = _hdiutil("attach", str(archive), *options)
        if mounted.returncode:
            raise HousewrightError(
                f"Cannot open {archive}: {mounted.stderr.strip()} Open it yourself, and drag "
                "Blender to Applications."
            )
        try:
            advance(0)
            for application in Path(volume).glob("*.app"):
                if application.is_symlink():
                    raise _Escape(application.name)
                shutil.copytree(application, folder / application.name, symlinks=True)
        finally:
            _hdiutil("detach", volume, "-force")


def _hdiutil(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["hdiutil", *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def _check_name(name: str) -> None:
    path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    if path.anchor or ".." in path.parts:
        raise _Escape(name)


def _check_links(folder: Path) -> None:
    for parent, folders, files in os.walk(folder):
        for link in filter(Path.is_symlink, (Path(parent, name) for name in (*folders, *files))):
            if not Path(os.path.realpath(link)).is_relative_to(folder):
                raise _Escape(link.relative_to(folder).as_posix())
