"""The pip package, installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from places import ROOT


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository, under another name."""
    copy = tmp_path_factory.mktemp("source") / "some checkout"
    shutil.copytree(
        ROOT,
        copy,
        ignore=shutil.ignore_patterns(".*", "build", "dist", "runs", "*.egg-info", "__pycache__"),
    )
    identity = [
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Snapshot"]):
        subprocess.run(["git", *command], cwd=copy, check=True)
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_baseline_passes_from_an_install(repository, tmp_path, source):
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "build", "--outdir", tmp_path, repository], check=True
        )
    target = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{repository.as_uri()}"
    environment = tmp_path / "environment"
    venv.create(environment)
    python = environment / "bin" / "python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", target],
        check=True,
    )
    # The dependencies are borrowed, to spare a download of Blender; our own editable install is not.
    packages = next(environment.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def output(*command):
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout

    assert output(python, "-c", "import housewright; print(housewright.__file__)").startswith(
        str(packages)
    )
    assert json.loads(
        output(environment / "bin" / "housewright", "run", "--agent", "baseline", "--json")
    )["all_passed"]
    assert next(tmp_path.glob("runs/*/report.html")).read_text("utf-8").count("<img") == 10
