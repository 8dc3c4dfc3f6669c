import json
import os
import platform
from importlib.metadata import version

import pytest
from housewright.base.places import artifacts_folder, homebench_folder
from mirror import PACK, for_python


@pytest.fixture
def doctor(housewright):
    def examine(*options):
        status, said = housewright("doctor", *options)
        failed = [check for check in said["checks"] if check["status"] == "failed"]
        assert (status, said["ok"]) == ((2, False) if failed else (0, True))
        assert all(check["cure"] for check in failed)
        return {
            check["name"]: f"{check['status']}: {check['detail']} {check['cure']}"
            for check in said["checks"]
        }

    return examine


@pytest.fixture
def broken_blender(tmp_path):
    (program := tmp_path / "blender").write_text(
        "#!/bin/sh\necho 'error while loading shared libraries: libXi.so.6: cannot open shared object file'"
    )
    program.chmod(0o755)
    return program


def test_a_new_install_is_ready_and_no_model_is_contacted(doctor, mock_model, monkeypatch):
    monkeypatch.setenv("OPENAI_MODEL", "mock")
    checks = doctor()
    assert checks["blender"].startswith(f"ok: Blender {version('bpy')[:3]}") and checks[
        "blender's python"
    ].startswith(f"ok: {platform.python_version()}")
    assert checks["script"].startswith("ok") and checks["tasks"].startswith("ok: 65 tasks")
    assert [checks[name][:6] for name in ("official pack", "validator", "homebench")] == [
        "absent"
    ] * 3
    assert not mock_model.requests


def test_each_broken_thing_is_named_and_hides_no_other(doctor, official, tmp_path, monkeypatch):
    artifacts_folder().mkdir(parents=True)
    (artifacts_folder() / PACK).write_bytes(official[1][:2000])
    (artifacts_folder() / "validation.pyc").write_bytes(
        for_python(13, official[0]["validation.pyc"])
    )
    homebench_folder().mkdir(parents=True)
    (homebench_folder() / "test_data.jsonl").write_text("{}")
    checks = doctor("--agent", "missing.py:generate")
    failed = {name for name, said in checks.items() if said.startswith("failed")}
    assert failed == {"tasks", "official pack", "validator", "homebench", "agent"}
    assert "compiled for Python 3.13" in checks["validator"] and "corrupt" in checks["tasks"]


def test_a_missing_library_a_dead_cache_and_a_model_that_is_asked_for(
    doctor, broken_blender, mock_model, monkeypatch
):
    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(broken_blender / "cache"))
    checks = doctor("--blender", broken_blender, "--agent", "openai:mock")
    assert "libXi.so.6" in checks["libraries"] and "apt-get install" in checks["libraries"]
    assert checks["cache"].startswith("failed") and checks["validator"].startswith("skipped")
    assert checks["agent"].startswith("ok") and len(mock_model.requests) == 1


def test_it_works_with_a_broken_package_and_a_bad_setting(cli, tmp_path):
    (tmp_path / "pydantic.py").write_text("raise OSError('built for another machine')")
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    done = cli("doctor", "--json", PYTHONPATH=path, DREAMHOUSE_BLENDER_TIMEOUT="soon")
    packages, settings, *_ = json.loads(done.stdout)["checks"]
    assert done.returncode == 2 and "pydantic (built for another machine)" in packages["detail"]
    assert "DREAMHOUSE_BLENDER_TIMEOUT" in settings["detail"]
