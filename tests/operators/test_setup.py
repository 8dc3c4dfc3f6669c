import time

import pytest
from housewright import api
from mirror import PARTS, Mirror, artifacts, sha256


def test_a_cancelled_set_up_goes_on_and_errors_reach_the_panel(bpy, serve, tmp_path, monkeypatch):
    from housewright.install.background import SetupProcess
    from housewright.install.options import SetupOptions
    from housewright.operators.setup import setup_state

    files, pack = artifacts(tmp_path / "made")
    mirror = serve(Mirror(files))
    monkeypatch.setenv("HOUSEWRIGHT_ARTIFACTS_URL", mirror.drive)
    monkeypatch.setenv("HOUSEWRIGHT_PACK_SHA256", sha256(pack))
    monkeypatch.setenv("DREAMHOUSE_HOME", str(tmp_path / "theirs"))
    with pytest.raises(RuntimeError, match="lacks"):
        bpy.ops.housewright.setup(artifacts_dir=str(tmp_path / "empty"))
    assert "lacks" in setup_state.error

    mirror.cuts[PARTS[0]] = [140_000]
    mirror.released.clear()
    setup_state.process = process = SetupProcess(SetupOptions(download_artifacts=True))
    draft = tmp_path / "theirs" / "artifacts" / ".incoming" / f"{PARTS[0]}.partial"
    while process.warnings() is None and not (PARTS[0] in process.doing and draft.stat().st_size):
        time.sleep(0.02)
    assert process.total == len(files[PARTS[0]]) and not bpy.ops.housewright.setup.poll()
    bpy.ops.housewright.cancel_setup()
    mirror.released.set()

    assert bpy.ops.housewright.setup(download_artifacts=True) == {"FINISHED"}
    assert [start > 0 for name, start in mirror.served if name == PARTS[0]] == [False, True]
    assert api.list_tasks() == ["BN_01_0003"] and not setup_state.error
