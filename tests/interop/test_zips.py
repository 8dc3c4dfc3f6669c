"""The zips for every platform, as Blender's own builder makes them from the published wheels."""

import subprocess
import sys
import tomllib
import zipfile

import pytest
from places import ROOT

PLATFORMS = {
    "linux-x64": "manylinux",
    "windows-x64": "win_amd64",
    "macos-arm64": "arm64",
    "macos-x64": "x86_64",
}


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, ROOT / "tools" / "build_extension.py", "--output-dir", folder], check=True
    )
    return {platform: next(folder.glob(f"*-{platform}.zip")) for platform in PLATFORMS}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_zip_has_every_wheel_for_both_pythons(zips, platform):
    with zipfile.ZipFile(zips[platform]) as archive:
        files, manifest = (
            archive.namelist(),
            tomllib.loads(archive.read("blender_manifest.toml").decode()),
        )
    wheels = [name for name in files if name.endswith(".whl")]
    assert manifest["platforms"] == [platform]
    assert sorted(manifest["wheels"]) == sorted(f"./{name}" for name in wheels)
    native = [name for name in wheels if PLATFORMS[platform] in name]
    for package in ("pydantic_core", "shapely", "pillow", "psutil", "markupsafe", "scipy", "qdldl"):
        for python in ("cp311", "cp313"):
            assert any(
                package in name.lower() and (python in name or "abi3" in name) for name in native
            )
    assert not [name for name in files if name.startswith(("tests", "tools", "docs", "server"))]
