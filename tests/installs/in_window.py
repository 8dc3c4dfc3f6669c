"""Run by Blender in its window: uses the sidebar as a person would, a step per timer tick."""

import importlib
import json
import os
import sys
import traceback
from pathlib import Path

import addon_utils
import bpy
import psutil

FOLDER = Path(sys.argv[-1])
ADDON = "bl_ext.user_default.housewright"
agent = importlib.import_module(f"{ADDON}.operators.agent")
task_card = importlib.import_module(f"{ADDON}.panels.task_card")


def state():
    return bpy.context.scene.housewright


def viewport():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return {
        "window": window,
        "area": area,
        "region": next(r for r in area.regions if r.type == "UI"),
    }


def click(operator, *arguments, **options):
    with bpy.context.temp_override(**viewport()):
        return getattr(bpy.ops.housewright, operator)(*arguments, **options)


def press(key, value):
    viewport()["window"].event_simulate(key, value, x=300, y=300)


def steps():
    viewport()["area"].spaces.active.show_region_ui = True
    yield
    viewport()["region"].active_panel_category = "Housewright"
    state().task_id = "starter-gable-2"
    while not task_card._cards:  # only drawing the panel loads it
        viewport()["area"].tag_redraw()
        yield
    assert len(task_card.current().icons) == 5

    state().agent = "openai"
    assert click("run_agent", "INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    # While the user drags the cube, the reply waits.
    press("MOUSEMOVE", "NOTHING")
    press("G", "PRESS")
    for _ in range(15):
        yield
    assert "TRANSFORM_OT_translate" in [
        each.bl_idname for each in viewport()["window"].modal_operators
    ]
    assert not state().verdict
    press("ESC", "PRESS")
    yield
    press("ESC", "RELEASE")
    while agent.status():
        yield
    assert json.loads(state().verdict)["all_passed"], state().error
    assert {"Cube", "Camera", "Light"} <= set(bpy.context.scene.objects.keys())

    bpy.data.objects["Stud_09"].location.z += 0.3
    click("validate")
    yield
    click("select_finding", index=len(json.loads(state().verdict)["findings"]) - 1)
    assert [each.name for each in bpy.context.selected_objects] == ["Stud_09"]

    view = bpy.context.preferences.view
    view.language, view.use_translate_new_dataname = "ja_JP", True
    yield
    probe = bpy.data.materials.new("Probe")
    probe.use_nodes = True
    assert "Principled BSDF" not in probe.node_tree.nodes
    (FOLDER / "script.py").write_text(
        "import bpy\nbpy.ops.wm.read_factory_settings(use_empty=True)\nm = "
        "bpy.data.materials.new('m'); m.use_nodes = True; m.node_tree.nodes['Principled "
        "BSDF']\nbpy.ops.mesh.primitive_cylinder_add()\n"
    )
    click("run_script", filepath=str(FOLDER / "script.py"))
    yield
    assert set(bpy.context.scene.objects.keys()) == {"Cube", "Camera", "Light", "Cylinder"}
    assert view.use_translate_new_dataname

    (FOLDER / "slow.py").write_text("import time\ndef think(*_): time.sleep(1000)")
    state().agent = f"{FOLDER / 'slow.py'}:think"
    for stop in (lambda: click("cancel"), lambda: addon_utils.disable(ADDON)):
        click("run_agent", "INVOKE_DEFAULT")
        yield
        assert agent.status() and psutil.Process().children()
        stop()
        yield
        assert not agent.status() and not psutil.Process().children()
    assert not hasattr(bpy.types, "VIEW3D_PT_housewright_task")


def tick(running=steps()):  # noqa: B008
    try:
        next(running)
        return 0.3
    except StopIteration:
        outcome = "done"
    except Exception:
        outcome = traceback.format_exc()
    (FOLDER / "outcome.txt").write_text(outcome)
    sys.stdout.flush()
    os._exit(0)


bpy.context.preferences.view.show_splash = False
bpy.app.timers.register(tick, first_interval=1)
