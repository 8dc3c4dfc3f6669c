"""The worker's limits and its kept scene, on the wheel and on a Blender program."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from chaos import is_alive
from housewright import api
from housewright.base.errors import HousewrightError
from housewright.base.processes import finish
from housewright.sandbox.launch import head_start
from housewright.sandbox.sandbox import Sandbox
from old_kernel import launcher
from scripts import ONE_JOIST, PRELUDE


@pytest.fixture(params=["wheel", "program"])
def program(request):
    return Path(request.getfixturevalue("blender_program")) if request.param == "program" else None


@pytest.fixture
def sandbox(program):
    before = set(psutil.Process().children())
    with Sandbox("T_1", timeout=2, program=program) as sandbox:
        sandbox.keep(sandbox.build(ONE_JOIST))
        yield sandbox
        # Whatever the test's script did, the next one starts from the last good scene.
        assert sandbox.build(PRELUDE + "timber('Thing')").frame.names == ("Joist", "Thing")
        (worker,) = set(psutil.Process().children()) - before
        family = [worker, *worker.children(recursive=True)]
    assert not outliving(family)


def outliving(processes):
    deadline = time.monotonic() + 10
    while (alive := list(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.01)
    return alive


def test_a_script_that_raises_is_rolled_back(sandbox):
    built = sandbox.build(
        PRELUDE + "timber('Stud'); bpy.data.objects.remove(bpy.data.objects['Joist']); 1 / 0"
    )
    assert "ZeroDivisionError" in built.error


def test_a_loop_that_swallows_exceptions_is_stopped_at_its_line(sandbox):
    built = sandbox.build("while True:\n    try:\n        while True: pass\n    except: pass")
    assert "time limit of 2 s" in built.error and built.line in (1, 3)


def test_the_scene_that_a_script_ends_in_is_the_one_that_is_kept():
    script = "import bpy; bpy.data.scenes.new('A first'); bpy.data.texts.new('Notes')\n" + ONE_JOIST
    with Sandbox("T_1") as sandbox:
        sandbox.keep(sandbox.build(script))
        assert sandbox.build("").frame.names == ("Joist",)


def test_a_loop_in_c_is_killed(sandbox):
    assert "time limit of 2 s" in sandbox.build("10 ** 10 ** 10").error


def test_a_huge_allocation_is_stopped(sandbox, monkeypatch):
    sandbox.timeout = 60
    monkeypatch.setenv("HOUSEWRIGHT_MAX_MEMORY_MB", "700")
    built = sandbox.build("import time\nheap = [b'x' * 2**26 for _ in range(24)]\ntime.sleep(30)")
    assert "memory limit of 700 MB" in built.error


def test_a_crash_is_the_scripts_error(sandbox):
    assert "crashed" in sandbox.build("import ctypes; ctypes.string_at(0)").error


@pytest.mark.skipif(sys.platform != "linux", reason="only there does the worker fork")
@pytest.mark.parametrize("mishap", ["suspend", "kill"])
def test_a_fork_that_hangs_or_dies_by_itself_is_not_the_scripts_error(monkeypatch, mishap):
    monkeypatch.setattr("housewright.sandbox.worker.EXPORT_TIME", 1)
    with Sandbox("T_1", timeout=2) as sandbox:
        (worker,) = started_by(sandbox)
        time.sleep(0.5)  # for the fork of the check to be gone
        while not worker.children():
            time.sleep(0.01)
        getattr(worker.children()[0], mishap)()
        assert len(sandbox.build(ONE_JOIST).frame) == 1


def test_keys_are_not_in_the_worker_nor_in_its_output(program, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-1234567890")
    monkeypatch.setenv("A_COPY", "sk-test-1234567890")
    script = "import ctypes; getenv = ctypes.CDLL(None).getenv\n"
    script += "print(getenv(b'OPENAI_API_KEY'), getenv(b'A_COPY'), 'sk-test-' + '1234567890')"
    with Sandbox("T_1", program=program) as sandbox:
        assert sandbox.build(script).output == "0 0 [redacted]\n"
        assert not any("sk-test" in str(child.environ()) for child in psutil.Process().children())


def test_the_worker_ends_when_its_parent_is_killed(program, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    if program:
        monkeypatch.setenv("BLENDER_PATH", str(program))
    code = "from housewright.sandbox.sandbox import Sandbox; Sandbox('T').build('while True: pass')"
    parent = subprocess.Popen([sys.executable, "-P", "-c", code])
    while not list(tmp_path.glob("*/*/job/running")):
        assert parent.poll() is None
        time.sleep(0.05)
    family = psutil.Process(parent.pid).children(recursive=True)
    parent.kill()
    parent.wait()
    assert family and not outliving(family)


def test_a_missing_or_broken_blender_is_a_clear_error(tmp_path):
    with pytest.raises(HousewrightError, match="no Blender program at"):
        Sandbox("T", program=tmp_path / "blender")
    (tmp_path / "blender").write_text(
        "#!/bin/sh\necho libXi.so.6: cannot open shared object file\n"
    )
    (tmp_path / "blender").chmod(0o755)
    with (
        Sandbox("T", program=tmp_path / "blender") as sandbox,
        pytest.raises(HousewrightError, match="apt-get install"),
    ):
        finish(sandbox.checking())


def started_in(block):
    before = set(psutil.Process().children())
    block()
    return set(psutil.Process().children()) - before


def started_by(sandbox):
    return started_in(lambda: finish(sandbox.checking()))


def test_a_worker_with_a_head_start_is_the_one_that_builds():
    with head_start(None), Sandbox("T") as sandbox:
        assert not started_by(sandbox)
        assert sandbox.build(ONE_JOIST).frame.names == ("Joist",)


def test_one_that_began_in_another_environment_is_passed_over_and_ended(monkeypatch):
    def run():
        with head_start(None), Sandbox("T") as sandbox:
            monkeypatch.setenv("HOUSEWRIGHT_MAX_MEMBERS", "9")
            assert started_by(sandbox)

    assert not started_in(run)


def test_a_script_leaves_nothing_for_the_next(build):
    look = """import bpy, builtins, math, os, sys, threading
print(math.pi, hasattr(builtins, "left"), "LEFT" in os.environ, "this" in sys.modules, os.listdir())
print(threading.active_count(), hasattr(bpy.types.Object, "left"), list(bpy.app.driver_namespace))
print(len(bpy.data.images), bpy.context.preferences.edit.material_link, bpy.context.scene.frame_end)
"""
    meddle = """import this
math.pi = builtins.left = bpy.app.driver_namespace["left"] = bpy.context.scene.frame_end = 3
os.environ["LEFT"] = bpy.context.preferences.edit.material_link = "OBJECT"
open("left", "w").close()
threading.Thread(target=threading.Event().wait).start()
bpy.types.Object.left = bpy.props.IntProperty()
bpy.data.images.new("Left", 1, 1).use_fake_user = True
"""
    before = build(look).output
    assert build(look + meddle + ONE_JOIST).frame
    assert build(look).output == before != ""


@pytest.mark.skipif(sys.platform != "linux", reason="only there does the worker fork")
def test_a_fork_ends_when_its_worker_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with Sandbox("T", timeout=1) as sandbox, ThreadPoolExecutor() as thread:
        (worker,) = started_by(sandbox)
        built = thread.submit(sandbox.build, "10 ** 10 ** 10")
        while not list(tmp_path.glob("*/*/job/running")):
            assert not built.done()
            time.sleep(0.02)
        (fork,) = worker.children()
        worker.kill()
        assert built.result().failure
        alive = outliving([fork])
        for each in alive:
            each.kill()
        assert not alive


def test_a_blender_that_can_run_no_script_is_found_before_a_model_is_asked(tmp_path, mock_model):
    broken = launcher(tmp_path, "import bpy; del bpy.app.timers.register")
    with pytest.raises(HousewrightError, match="failed a small script"):
        api.run("openai", blender=broken, output_dir=tmp_path / "run")
    with pytest.raises(HousewrightError, match="failed a small script"):
        api.batch("openai", limit=1, blender=broken, output_dir=tmp_path / "batch")
    assert not mock_model.requests
