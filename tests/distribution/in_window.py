"""Run by Blender in its window: uses the sidebar as a person would, a step per timer tick."""

import importlib
import json
import os
import sys
import tempfile
import traceback
from pathlib import Path

import addon_utils
import bpy
import psutil

FOLDER = Path(sys.argv[-1])
ADDON = "bl_ext.user_default.housewright"
running = importlib.import_module(f"{ADDON}.operators.running")
task_cache = importlib.import_module(f"{ADDON}.panels.task_cache")
watcher = importlib.import_module(f"{ADDON}.panels.watcher")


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


def until(condition):
    for _ in range(200):
        if condition():
            return
        viewport()["area"].tag_redraw()
        yield
    raise TimeoutError(state().error)


def workers():
    """All children but those that judge edits, which stay until the add-on is disabled."""
    return [
        each
        for each in psutil.Process().children()
        if "evaluation.batch.pool" not in each.cmdline()
    ]


def passes():
    return json.loads(state().verdict)["all_passed"]


def steps():
    space = viewport()["area"].spaces.active
    space.show_region_ui = True
    yield
    viewport()["region"].active_panel_category = "Housewright"
    yield from until(lambda: task_cache.browser().tasks)  # only drawing the panel loads them
    task_cache.browser().row = task_cache.browser().tasks.find("starter-ranch-1")
    yield from until(lambda: task_cache.card().task_id == "starter-ranch-1")
    assert len(task_cache.card().icons) == 5

    state().agent, state().attempts = "openai", 1
    click("run_agent", "INVOKE_DEFAULT")
    yield from until(lambda: state().verdict and not running.status())
    assert not passes()
    assert {"Cube", "Camera", "Light"} <= set(bpy.context.scene.objects.keys())

    click("select_finding", index=len(json.loads(state().verdict)["findings"]) - 1)
    assert [each.name for each in bpy.context.selected_objects] == ["Stud_09"]
    stud = bpy.data.objects["Stud_09"]
    yield from until(lambda: (space.region_3d.view_location - stud.location).length < 0.01)
    yield from until(lambda: watcher.scene_cache().repair)
    yield from until(lambda: watcher.scene_cache().member)
    assert not watcher.scene_cache().member.reaches_ground
    click("isolate")
    shown = [each for each in bpy.context.scene.objects if each.visible_get(viewport=space)]
    assert stud in shown and 1 < len(shown) < 40 and bpy.context.selected_objects == [stud]
    click("isolate")
    assert not space.local_view

    stud.location.z -= 0.1
    yield from until(lambda: watcher.scene_cache().snapshot.stale)
    state().live = True
    stud.location.z -= 0.2
    yield from until(passes)

    # It also follows a drag as it happens.
    press("MOUSEMOVE", "NOTHING")
    press("G", "PRESS")
    for key in ("Z", "ONE"):
        yield
        viewport()["window"].event_simulate(
            key, "PRESS", unicode="1" * (key == "ONE"), x=300, y=300
        )
    yield from until(lambda: not passes())
    press("ESC", "PRESS")
    yield from until(passes)

    click("copy_prompt")
    assert '"starter-ranch-1"' in bpy.context.window_manager.clipboard
    # The window goes on while a script loops, and Cancel ends it.
    bpy.context.window_manager.clipboard = "import bpy\nwhile True: pass"
    click("run_clipboard", "INVOKE_DEFAULT")
    yield from until(lambda: any(Path(tempfile.gettempdir()).glob("*/*/job/running")))
    yield from range(3)
    assert running.status() == "Building"
    click("cancel")
    assert not workers()

    # The first run of a model's code in this Blender waits for the user's word.
    bpy.context.preferences.addons[ADDON].preferences.agents_here = True
    bpy.context.window_manager.clipboard = (
        "```python\nimport bpy\nbpy.ops.mesh.primitive_cone_add()\n```"
    )
    press("MOUSEMOVE", "NOTHING")
    yield
    click("run_clipboard", "INVOKE_DEFAULT")
    yield
    assert not running.status()
    press("RET", "PRESS")
    press("RET", "RELEASE")
    yield from until(lambda: "Cone" in bpy.context.scene.objects and not running.status())

    # While the user drags the cube, the reply waits.
    bpy.data.objects["Cube"].hide_set(False)
    bpy.data.objects["Cube"].select_set(True)
    click("run_agent", "INVOKE_DEFAULT")
    press("MOUSEMOVE", "NOTHING")
    press("G", "PRESS")
    for _ in range(15):
        press("MOUSEMOVE", "NOTHING")
        yield
    assert "TRANSFORM_OT_translate" in [
        each.bl_idname for each in viewport()["window"].modal_operators
    ]
    assert "Cone" in bpy.context.scene.objects
    press("ESC", "PRESS")
    yield
    press("ESC", "RELEASE")
    yield from until(lambda: not running.status())
    assert "Stud_09" in bpy.context.scene.objects

    click("load_attempt", index=0)
    assert len(bpy.context.window_manager.windows) == 1
    click("show_code", index=0)
    yield
    editor = bpy.context.window_manager.windows[-1].screen.areas[0]
    assert "Stud_09" in editor.spaces.active.text.as_string()

    bpy.context.preferences.addons[ADDON].preferences.key = "sk-typed-1234567890"
    bpy.ops.wm.save_userpref()
    saved = Path(bpy.utils.user_resource("CONFIG"), "userpref.blend").read_bytes()
    assert b"consented" in saved and b"sk-typed" not in saved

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
        assert running.status() and workers()
        stop()
        yield
        assert not running.status() and not workers()
    assert not (hasattr(bpy.types, "VIEW3D_PT_housewright_task") or psutil.Process().children())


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
