import io
import os
import platform
import sys
import tarfile
import zipfile
from tarfile import FIFOTYPE, LNKTYPE, SYMTYPE

import pytest
from housewright.base.errors import HousewrightError
from housewright.base.places import cache_folder, dreamhouse_folder
from housewright.install.archives import unpack
from housewright.install.blender import install_blender
from housewright.sandbox import launch as blender
from mirror import sums, tar_xz

LINUX = "blender-4.5.4-linux-x64"
ON_THE_WHEEL = (
    f'#!/bin/sh\nuntil [ "$1" = --python ]; do shift; done; shift\nexec "{sys.executable}" "$@"'
)

unpacks = pytest.mark.skipif(not hasattr(tarfile, "data_filter"), reason="before Python 3.11.4")


def silent(*_):
    pass


@pytest.fixture
def release(mirror, monkeypatch):
    def publish(system, machine, name, content):
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "machine", lambda: machine)
        listing = sums({"blender-4.5.4-windows-x64.msi": b"", name: content})
        mirror.files = {f"Blender4.5/{name}": content, "Blender4.5/blender-4.5.4.sha256": listing}

    return publish


def zipped(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, "program")
    return buffer.getvalue()


@unpacks
def test_the_installed_blender_is_the_one_that_runs_use(housewright, release, mirror):
    entries = [
        (f"{LINUX}/lib/libx.so", (SYMTYPE, "libx.so.1")),
        (f"{LINUX}/lib/libx.so.1", b"x"),
        (f"{LINUX}/blender", ON_THE_WHEEL.encode()),
    ]
    release("Linux", "x86_64", f"{LINUX}.tar.xz", tar_xz(*entries))
    program = cache_folder() / "blender" / LINUX / "blender"
    assert housewright("setup", "--install-blender") == (
        0,
        {"installed": {"blender": str(program)}, "warnings": []},
    )
    assert blender.worker_command()[0] == str(program)
    assert (program.parent / "lib" / "libx.so").read_bytes() == b"x"
    assert os.listdir(program.parents[1]) == [LINUX]
    mirror.files.clear()
    assert install_blender("4.5.4", silent) == program


@unpacks
def test_a_blender_that_does_not_start_is_not_used(housewright, release):
    release(
        "Linux",
        "x86_64",
        f"{LINUX}.tar.xz",
        tar_xz((f"{LINUX}/blender", b"#!/bin/sh\necho libXi.so.6: cannot open shared object file")),
    )
    status, said = housewright("setup", "--install-blender")
    assert status == 2 and "apt-get install" in said["error"]
    assert blender.worker_command()[0] == sys.executable


@unpacks
def test_a_bad_or_missing_release_installs_nothing(housewright, release, mirror):
    def error(version="4.5.4"):
        return housewright("setup", "--install-blender", "--blender-version", version)[1]["error"]

    release("Linux", "x86_64", f"{LINUX}.tar.xz", tar_xz(("readme", b"")))
    assert "holds no Blender" in error()
    release("Linux", "x86_64", f"{LINUX}.tar.xz", b"no archive")
    assert "cannot be unpacked" in error()
    release("Linux", "x86_64", f"{LINUX}.tar.xz", b"right")
    mirror.files[f"Blender4.5/{LINUX}.tar.xz"] = b"wrong"
    assert f"{LINUX}.tar.xz has the checksum" in error()
    assert "HTTP 404" in error("4.5.99")
    assert all("three numbers" in error(version) for version in ("4.5", "../4.5.4", "3.6.0"))
    release("Linux", "aarch64", f"{LINUX}.tar.xz", b"")
    assert "no such build" in error()
    assert not list(cache_folder().glob("blender/*/"))


def test_the_zip_for_windows(release):
    release(
        "Windows",
        "AMD64",
        "blender-4.5.4-windows-x64.zip",
        zipped("blender-4.5.4-windows-x64/blender.exe"),
    )
    assert install_blender("4.5.4", silent).read_text() == "program"


def test_the_disk_image_for_macos_with_a_stand_in_for_hdiutil(release, tmp_path, monkeypatch):
    image = tar_xz(
        ("Blender.app/Contents/MacOS/Blender", b"program"),
        ("Applications", (SYMTYPE, str(tmp_path))),
    )
    release("Darwin", "arm64", "blender-4.5.4-macos-arm64.dmg", image)
    (tool := tmp_path / "hdiutil").write_text(
        '#!/bin/sh\necho $1 >> calls\n[ $1 = detach ] || tar -xJf "$2" -C "$7"'
    )
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    program = install_blender("4.5.4", silent)
    assert program.read_text() == "program" and os.access(program, os.X_OK)
    assert (tmp_path / "calls").read_text().split() == ["attach", "detach"]


@pytest.mark.parametrize(
    "entries",
    [
        [("../outside/file", b"x")],
        [("{outside}/file", b"x")],
        [("a\\..\\..\\outside\\file", b"x")],
        [("link", (SYMTYPE, "../outside")), ("link/file", b"x")],
        [("link", (SYMTYPE, "{outside}")), ("link/other", (SYMTYPE, "x"))],
        [("link", (SYMTYPE, "{outside}/file")), ("link", b"x")],
        [("link", (SYMTYPE, "{outside}"))],
        [("here", (SYMTYPE, ".")), ("link", (SYMTYPE, "here/.."))],
        [("link", (LNKTYPE, "../outside/file")), ("link", b"x")],
        [("pipe", (FIFOTYPE, ""))],
        "../outside/file",
        "C:\\outside\\file",
    ],
)
@unpacks
def test_an_archive_can_neither_write_nor_point_outside_its_folder(tmp_path, entries):
    (outside := tmp_path / "outside").mkdir()
    (outside / "file").write_text("mine")
    (folder := tmp_path / "folder").mkdir()
    if isinstance(entries, str):
        (archive := tmp_path / "a.zip").write_bytes(zipped(entries))
    else:
        placed = [
            (
                name.format(outside=outside),
                it if isinstance(it, bytes) else (it[0], it[1].format(outside=outside)),
            )
            for name, it in entries
        ]
        (archive := tmp_path / "a.tar.xz").write_bytes(tar_xz(*placed))
    with pytest.raises(HousewrightError, match="Nothing was installed"):
        unpack(archive, folder, silent)
    assert os.listdir(outside) == ["file"] and (outside / "file").read_text() == "mine"


@pytest.mark.parametrize(
    "place",
    [
        f"{LINUX}/blender",
        "Blender-4.5.4.app/Contents/MacOS/Blender",
        "blender-4.5.4-windows-x64/blender.exe",
    ],
)
def test_the_blender_that_dreamhouse_installed_is_found(place, mirror, monkeypatch):
    (program := dreamhouse_folder() / "blender" / place).parent.mkdir(parents=True)
    program.touch()
    (dreamhouse_folder() / "blender" / "blender-4.5.9-linux-x64.tar.xz").touch()
    monkeypatch.setitem(sys.modules, "bpy", None)  # as on a Python that has no wheel
    assert blender.worker_command()[0] == str(program)
    assert install_blender("4.5.4", silent) == program and not mirror.served
