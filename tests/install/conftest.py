import json
from functools import cache

import pytest
from commands import main
from housewright.sandbox.sandbox import probe
from mirror import Mirror, artifacts, sha256


@pytest.fixture(scope="session")
def official(tmp_path_factory):
    return artifacts(tmp_path_factory.mktemp("official"))


@pytest.fixture(autouse=True)
def mirror(serve, official, tmp_path, monkeypatch):
    """Every address leads to it, so that no test can reach a real host."""
    files, pack = official
    server = serve(Mirror(files))
    for name in ("ARTIFACTS", "BLENDER", "HOMEBENCH"):
        monkeypatch.setenv(f"HOUSEWRIGHT_{name}_URL", server.url)
    monkeypatch.setenv("HOUSEWRIGHT_PACK_SHA256", sha256(pack))
    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(tmp_path / "our cäche"))
    monkeypatch.setenv("DREAMHOUSE_HOME", str(tmp_path / "theirs"))
    monkeypatch.setattr("housewright.install.downloads.FIRST_WAIT", 0)
    monkeypatch.chdir(tmp_path)
    return server


@pytest.fixture
def housewright(capfd):
    """The exit status and the JSON of a command."""

    def run(*arguments):
        status = main([*map(str, arguments), "--json"])
        return status, json.loads(capfd.readouterr().out)

    return run


_probe_once = cache(probe)


@pytest.fixture
def quick(monkeypatch):
    """For tests of the files alone: Blender is asked for its Python once, and loads nothing."""
    monkeypatch.setattr("housewright.install.setup.probe", _probe_once)
    monkeypatch.setattr("housewright.tracks.frame.official.Validator.check", lambda _: None)
