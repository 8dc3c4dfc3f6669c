"""Builds the extension's zips, one per platform."""

import argparse
import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.13")  # Blender 4.5's; and that of later ones and of Linux distributions
# For each of Blender's platforms, the newest wheel tags that all of its supported systems can load.
WHEEL_TAGS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux_2_17_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_12_0_arm64",),  # SciPy has none for macOS 11
    "macos-x64": ("macosx_11_0_x86_64",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", choices=WHEEL_TAGS, action="append", help="default: all")
    parser.add_argument("--output-dir", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    options.output_dir.mkdir(parents=True, exist_ok=True)
    for platform in options.platform or WHEEL_TAGS:
        with tempfile.TemporaryDirectory() as folder:
            print(build(platform, Path(folder), options.output_dir))


def build(platform: str, staging: Path, output: Path) -> Path:
    copy_sources(staging)
    wheels = [f"./wheels/{wheel.name}" for wheel in download_wheels(platform, staging / "wheels")]
    manifest = (ROOT / "blender_manifest.toml").read_text("utf-8")
    settings = f'platforms = ["{platform}"]\nwheels = {json.dumps(wheels, indent=4)}\n'
    (staging / "blender_manifest.toml").write_text(
        re.sub(r"platforms = .*\n#.*\n", settings, manifest), "utf-8"
    )
    archive = output.resolve() / f"housewright-{tomllib.loads(manifest)['version']}-{platform}.zip"
    places = ["--source-dir", str(staging), "--output-filepath", str(archive)]
    subprocess.run(
        [sys.executable, blenders_builder(), "build", *places], check=True, stdout=sys.stderr
    )
    return archive


def copy_sources(staging: Path) -> None:
    """The pip install's files but the server, so that nothing else in the checkout gets in."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    contents = project["tool"]["setuptools"]
    for package in contents["packages"]:
        if package in ("housewright.server", "housewright_tasks"):
            continue
        folder = Path(*package.split(".")[1:])
        (staging / folder).mkdir(exist_ok=True)
        for pattern in ("*.py", *contents["package-data"]["*"]):
            for source in (ROOT / folder).glob(pattern):
                shutil.copy(source, staging / folder)
    for name in ("LICENSE", "README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, staging)


def download_wheels(platform: str, folder: Path) -> list[Path]:
    tags = [f"--platform={tag}" for tag in WHEEL_TAGS[platform]]
    download = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--quiet",
        "--no-deps",
        "--only-binary=:all:",
    ]
    wanted = ["-r", str(ROOT / "tools" / "extension-wheels.txt"), "--dest", str(folder)]
    for python in PYTHONS:
        subprocess.run([*download, *tags, f"--python-version={python}", *wanted], check=True)
    return sorted(folder.glob("*.whl"))


def blenders_builder() -> Path:
    """Blender's own `extension build`, which also validates the manifest, from the bpy wheel."""
    spec = importlib.util.find_spec("bpy")
    if not (spec and spec.origin):
        sys.exit("This needs the bpy wheel. Run `make extension`, which installs it.")
    return next(Path(spec.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))


if __name__ == "__main__":
    main()
