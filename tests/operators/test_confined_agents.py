"""An agent's script is built in another Blender, and only its house lands in this one."""

import time

import pytest
from housewright.base.processes import finish
from scripts import ONE_JOIST, PRELUDE

from sidebar import members, preferences, state, summary


@pytest.fixture
def agent(bpy, tmp_path):
    def use(*scripts):
        (tmp_path / "agent.py").write_text(f"def f(p, i, told): return {scripts!r}[len(told)]")
        state(bpy).agent, state(bpy).attempts = f"{tmp_path / 'agent.py'}:f", len(scripts)

    return use


def test_a_crash_and_an_endless_loop_end_only_their_attempts(bpy, agent, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    preferences(bpy).timeout = 1
    writing = f"import bpy; bpy.data.libraries.write({str(tmp_path / 'mine.txt')!r}, set())"
    agent(ONE_JOIST, "import ctypes; ctypes.string_at(0)", "while True: pass", writing)
    bpy.ops.housewright.run_agent()
    statuses = [step["status"] for step in summary(bpy)["history"]]
    assert statuses == ["failed", *["blender_error"] * 3] and summary(bpy)["confined"]
    assert (members(bpy), (tmp_path / "mine.txt").read_text()) == (["Joist"], "mine")


def test_the_preference_runs_it_here_and_the_summary_says_so(bpy, agent):
    preferences(bpy).agents_here = True
    agent(ONE_JOIST)
    bpy.ops.housewright.run_agent()
    assert (members(bpy), summary(bpy)["confined"]) == (["Joist"], False)


def test_the_user_may_edit_the_house_while_a_script_is_built_on_it(bpy):
    from housewright.sidebar.building import scene_sandbox

    with scene_sandbox("T", carry_on=False) as sandbox:
        sandbox.keep(sandbox.build(ONE_JOIST))
        steps = sandbox.building(PRELUDE + "import time; time.sleep(0.3); timber('Stud')")
        for _ in range(3):  # it has the house, and gives the thread back
            next(steps)
            time.sleep(0.01)
        bpy.data.objects["Joist"].location.y = 7
        sandbox.keep(finish(steps))
    assert (bpy.data.objects["Joist"].location.y, "Stud" in bpy.data.objects) == (7, True)


def test_nothing_that_would_run_code_or_use_files_comes_with_the_house(bpy, agent):
    agent(
        ONE_JOIST
        + """joist = bpy.data.objects["Joist"]
for axis, expression in enumerate(["1 + 1", "__import__('os').getpid()"]):
    joist.driver_add("color", axis).driver.expression = expression
joist["notes"] = bpy.data.texts.new("on_load.py")
joist["notes"].use_module = True
for kind in ("MESH_CACHE", "BEVEL"): joist.modifiers.new(kind, kind)"""
    )
    bpy.ops.housewright.run_agent()
    joist = bpy.data.objects["Joist"]
    assert [curve.driver.expression for curve in joist.animation_data.drivers] == ["1 + 1"]
    assert (joist["notes"].use_module, joist.modifiers.keys()) == (False, ["BEVEL"])


@pytest.mark.parametrize("isolated", [False, True])
def test_the_users_script_imports_its_helper_afresh_each_time(bpy, run_script, tmp_path, isolated):
    preferences(bpy).isolated = isolated
    for name in ("Sill", "Stud"):
        (tmp_path / "parts.py").write_text(f"{PRELUDE}NAME = {name!r}")
        run_script("import parts\nparts.timber(parts.NAME)")
        assert members(bpy) == [name]
