"""Remakes the pictures in docs/images: `BLENDER_PATH=… python tools/screenshots.py [FOLDER]`.

It installs the Linux zip in a clean profile, and has Blender run this same file under Xvfb. With a
folder, it saves the sidebar in every state there instead, to be looked over.
"""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ADDON = "bl_ext.user_default.housewright"
IN_THE_DOCS = {"failed-joist", "failed-roof", "utilisation", "layout-viewport"}
VIEWPORT = (0, 80, 1234, 1270)  # its part of the screen
WIDTH, HEIGHT, TALL = 1500, 1400, 2000


def main(script: str = __file__) -> None:
    blender, every_state = os.environ["BLENDER_PATH"], len(sys.argv) > 1
    output = Path(sys.argv[1]).resolve() if every_state else ROOT / "docs" / "images"
    output.mkdir(parents=True, exist_ok=True)
    height = TALL if every_state else HEIGHT
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BLENDER_USER_RESOURCES=f"{folder}/profile", HOUSEWRIGHT_HOME=folder)
        build = [sys.executable, ROOT / "tools" / "build_extension.py", "--platform=linux-x64"]
        subprocess.run([*build, "--output-dir", folder], check=True)
        install = ["--command", "extension", "install-file", "-r", "user_default", "-e"]
        subprocess.run([blender, *install, next(Path(folder).glob("*.zip"))], check=True)
        screen = ["xvfb-run", "-a", "-s", f"-screen 0 {WIDTH}x{height}x24"]
        window = ["--window-geometry", "0", "0", str(WIDTH), str(height), "--python", script]
        subprocess.run(
            [*screen, blender, *window, "--", output, "all" * every_state], cwd=folder, check=True
        )


def states():
    """Brings Blender into each state, and yields its name; None only lets Blender catch up."""
    import bpy
    from mathutils import Euler

    def state():
        return bpy.context.scene.housewright

    def press(operator, **options):
        area = next(
            area
            for area in bpy.context.window_manager.windows[0].screen.areas
            if area.type == "VIEW_3D"
        )
        region = next(region for region in area.regions if region.type == "UI")
        with bpy.context.temp_override(
            window=bpy.context.window_manager.windows[0], area=area, region=region
        ):
            if not operator:
                region.active_panel_category = "Housewright"
                area.tag_redraw()
                return area.spaces.active.region_3d
            return getattr(bpy.ops.housewright, operator)("INVOKE_DEFAULT", **options)

    panels = {
        name: getattr(bpy.types, f"VIEW3D_PT_housewright_{name}")
        for name in ("views", "design", "script")
    }

    def toggle(*names):
        """Blender has no call that opens a panel, but a renamed one takes its default again."""
        for name in names:
            panel = panels[name]
            bpy.utils.unregister_class(panel)
            panel.bl_idname, panel.bl_options = (
                f"{getattr(panel, 'bl_idname', panel.__name__)}_x",
                set(getattr(panel, "bl_options", ())) ^ {"DEFAULT_CLOSED"},
            )
            bpy.utils.register_class(panel)

    bpy.data.batch_remove(list(bpy.data.objects))
    for area in bpy.context.window_manager.windows[0].screen.areas:
        if area.type == "VIEW_3D":
            area.spaces.active.show_region_ui = True
    yield None
    press("")
    yield "empty"
    toggle("views")
    yield "views"
    toggle("views")
    press("show_example")
    yield None
    view = press("")
    view.view_location, view.view_distance = (0.8, 0, 2), 15
    view.view_rotation = Euler((1.25, 0, 0.35)).to_quaternion()
    yield "failed-joist"

    state().task_id = "starter-ranch-1"
    bpy.data.batch_remove(list(bpy.data.objects))
    press("run_agent")
    while not state().history or not state().history[-1].passed:
        yield None
    view = press("")
    view.view_location, view.view_distance, state().colour = (0, 0, 2), 24, "ROLE"
    view.view_rotation = Euler((1.1, 0, 0.7)).to_quaternion()
    yield "passed"
    state().rules, state().snow, state().colour = "strict", 50, "LOAD"
    press("validate")
    loads = json.loads(state().verdict)["loads"]["members"]
    press("select_member", member=max(loads, key=lambda name: loads[name]["utilisation"]))
    view.view_distance = 20
    yield "utilisation"
    view.view_distance = 24
    state().snow, state()["rules"] = 0, "sent/rules.py:RULES"  # as if read from a .blend
    yield "rules-file"
    state().rules = "dreamhouse"
    press("validate")
    state().colour, state().show_footprint = "VERDICT", True
    press("place_views")
    bpy.data.batch_remove([each for each in bpy.data.objects if each.name.startswith("Rafter")])
    yield "stale"
    state().live = True
    yield "failed-roof"

    toggle("design", "script")
    Path("agent.py").write_text(
        "def f(p, i, feedback):\n    if feedback: __import__('time').sleep(99)\n    return "
        "'print(1)\\nwall.height = 3'"
    )
    state().agent = "agent.py:f"
    bpy.context.preferences.addons[ADDON].preferences.consented = True
    press("run_agent", step=True)
    yield None
    yield "error"
    press("run_agent")
    yield "running"
    press("cancel")
    bpy.context.preferences.addons[ADDON].preferences.consented = False
    press("run_clipboard")
    yield "consent"
    card = sys.modules[f"{ADDON}.panels.task_cache"].card()
    press("open_view", icon=card.icons["top"], caption="starter-ranch-1: 3D")
    yield "large-view"
    bpy.ops.preferences.addon_show(module=ADDON)
    yield "preferences"


def photograph(states, output: Path, every_state: bool):
    from PIL import ImageGrab

    for name in states():
        yield from range(6)
        if name and (every_state or name in IN_THE_DOCS):
            screen = ImageGrab.grab(xdisplay=os.environ["DISPLAY"])
            screen.crop(None if every_state else VIEWPORT).save(
                output / f"{name}.png", optimize=True
            )


def in_blender(states=states) -> None:
    import bpy

    ticks = photograph(states, Path(sys.argv[-2]), bool(sys.argv[-1]))

    def tick():
        try:
            next(ticks)
        except StopIteration:
            os._exit(0)
        except Exception:
            traceback.print_exc()
            os._exit(1)
        return 0.3

    bpy.context.preferences.view.show_splash = False
    bpy.app.timers.register(tick, first_interval=1)


if __name__ == "__main__":
    if "bpy" in sys.modules:
        in_blender()
    else:
        main()
