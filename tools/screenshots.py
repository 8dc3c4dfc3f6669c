"""Remakes docs/images: `BLENDER_PATH=… python tools/screenshots.py [--track T] [FOLDER]`.

It installs the Linux zip in a clean profile, and has Blender run this same file under Xvfb. With a
folder, it saves the sidebar in every state there instead, to be looked over. Reports need Chromium.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

if IN_BLENDER := "bpy" in sys.modules:
    import bpy
    from mathutils import Euler

ROOT = Path(__file__).resolve().parents[1]
ADDON = "bl_ext.user_default.housewright"
# The pictures in the docs, and the part of the screen that each shows.
IN_THE_DOCS = dict.fromkeys(("mending", "failed-roof", "utilisation"), (0, 80, 1234, 1060))
IN_THE_DOCS["layout-viewport"] = (0, 80, 1234, 1060)
IN_THE_DOCS["home"] = (950, 80, 1234, 1060)
WIDTH, HEIGHT = 1500, 1080


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--track", action="append", choices=STATES)
    parser.add_argument("--height", type=int, default=HEIGHT)
    options, blender = parser.parse_args(), os.environ["BLENDER_PATH"]
    output = (options.folder or ROOT / "docs" / "images").resolve()
    output.mkdir(parents=True, exist_ok=True)
    height = options.height
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BLENDER_USER_RESOURCES=f"{folder}/profile", HOUSEWRIGHT_HOME=folder)
        build = [sys.executable, ROOT / "tools" / "build_extension.py", "--platform=linux-x64"]
        subprocess.run([*build, "--output-dir", folder], check=True)
        install = ["--command", "extension", "install-file", "-r", "user_default", "-e"]
        subprocess.run([blender, *install, next(Path(folder).glob("*.zip"))], check=True)
        screen = ["xvfb-run", "-a", "-s", f"-screen 0 {WIDTH}x{height}x24"]
        window = ["--window-geometry", "0", "0", str(WIDTH), str(height), "--python", __file__]
        if options.folder:
            failing_batch(Path(folder, "batch"))
        for track in options.track or STATES:
            wanted = [track, output, "all" if options.folder else ""]
            subprocess.run([*screen, blender, *window, "--", *wanted], cwd=folder, check=True)
            if track in REPORTS:
                photograph_report(track, Path(folder, track), output)


def failing_batch(folder: Path) -> None:
    from housewright import api

    def agent(prompt, images, feedback):
        return api.get_task(f"starter-shed-{3 + len(feedback)}").script

    api.batch([agent, "stub"], "starter-shed-[12]", output_dir=folder, max_retries=2)


def state():
    return bpy.context.scene.housewright


def sidebar():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return {
        "window": window,
        "area": area,
        "region": next(r for r in area.regions if r.type == "UI"),
    }


def view_3d():
    return sidebar()["area"].spaces.active.region_3d


def press(operator, **options):
    with bpy.context.temp_override(**sidebar()):
        getattr(bpy.ops.housewright, operator)("INVOKE_DEFAULT", **options)


def frame_states():
    """Brings Blender into each state, and yields its name; None only lets Blender catch up."""
    panels = {
        name: getattr(bpy.types, f"VIEW3D_PT_housewright_{name}")
        for name in ("design", "script", "cut_list", "task", "results", "member")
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

    yield "empty"
    press("show_example")
    while not sys.modules[f"{ADDON}.panels.watcher"].scene_cache().repair:
        yield None
    for state().sag in (0, 0, 0, 0.15, 0.4, 0.7, 1, 1, 1, 0):
        yield "mending"
    press("apply_fix")
    yield from ["mending"] * 4
    state().agent = "reference"
    state().task_id = "starter-ranch-1"
    bpy.data.batch_remove(list(bpy.data.objects))
    press("run_agent")
    while not state().history or not state().history[-1].passed:
        yield None
    view = view_3d()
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
    state().rules = "strict"
    press("validate")
    state().colour, state().show_footprint = "VERDICT", True
    press("place_views")
    bpy.data.batch_remove([each for each in bpy.data.objects if each.name.startswith("Rafter")])
    yield "stale"
    state().live = True
    yield "failed-roof"

    press("place_views")
    press("show_example")
    toggle("task", "cut_list")
    state().ghost, bpy.context.scene.unit_settings.system = True, "IMPERIAL"
    yield "member"
    state().ghost, bpy.context.scene.unit_settings.system = False, "METRIC"
    bpy.data.batch_remove([each for each in bpy.data.objects if each.name.startswith("Center")])
    press("validate")
    state().sag = 1
    yield "falling"
    toggle("results", "member")
    if (batch := Path("batch").absolute()).exists():
        with bpy.context.temp_override(**sidebar()):
            bpy.ops.housewright.load_run(directory=str(batch))
            bpy.ops.housewright.load_episode(index=0)
            bpy.ops.housewright.load_attempt(index=1)
        state().colour = "CHANGES"
        yield "batch"

    toggle("design", "script")
    Path("agent.py").write_text(
        "def f(p, i, feedback):\n    if feedback: __import__('time').sleep(99)\n    return "
        "'print(1)\\nwall.height = 3'"
    )
    state().agent = "agent.py:f"
    press("run_agent", step=True)
    yield None
    yield "error"
    press("run_agent")
    yield "running"
    press("cancel")
    bpy.context.preferences.addons[ADDON].preferences.consented = False
    bpy.context.preferences.addons[ADDON].preferences.agents_here = True
    press("run_clipboard")
    yield "consent"
    card = sys.modules[f"{ADDON}.panels.task_cache"].card()
    press("open_view", icon=card.icons["top"], caption="starter-ranch-1: 3D")
    yield "large-view"
    bpy.ops.preferences.addon_show(module=ADDON)
    yield "preferences"


def layout_states():
    yield "layout-empty"
    state().layout.case = "luxury_penthouse_01"
    press("layout_run")
    while not (state().layout.score or state().error):
        yield None
    yield "layout-generated"
    state().layout.case = "three_bed_family_townhouse_01"
    press("layout_reference")
    yield "layout-levels"
    with bpy.context.temp_override(**sidebar()):
        bpy.ops.ed.undo()
    yield "layout-undone"
    state().layout.brief = "two bedrooms and an office"
    press("layout_design")
    while state().track == "layout" and not state().error:
        yield None
    yield "layout-designed"
    state().track = "layout"
    bpy.data.batch_remove([*bpy.data.collections["floor-plan"].objects])

    bpy.data.batch_remove([bpy.data.objects[name] for name in ("Cube", "Light", "Camera")])
    state().layout.case = "master_suite_home_01"
    press("layout_reference")
    bpy.data.objects["kitchen"].location.x -= 0.9
    bpy.data.objects["kitchen"].scale.y = 0.8
    yield "layout-stale"
    press("layout_score")
    press("layout_select_finding", index=0)
    view_3d().view_location, view_3d().view_distance = (8.8, 2.5, 0), 16
    yield "layout-viewport"


def layout_report(folder: Path):
    """The page, and the part of it to show."""
    from housewright import api

    run = api.layout_run("baseline", "guest_suite_home_01", generate=True, output_dir=folder)
    return run.report, ".plan"


def home_states():
    def result():
        press("home_run")
        while not (state().home.result or state().error):
            yield None

    yield "home-empty"
    state().home.sample, state().agent = "starter-test-15", "error_input"
    yield from result()
    yield "home-refused"
    state().home.result, state().agent = "", "baseline"
    yield from result()
    yield "home"
    state().home.data = "nowhere"
    yield "home-error"


def home_report(folder: Path):
    from housewright import api

    agent = f"{ROOT / 'examples' / 'my_home_agent.py'}:act"
    return api.home_run(agent, data="starter", output_dir=folder).report, ".agent"


STATES = {"frame": frame_states, "layout": layout_states, "home": home_states}
REPORTS = {"layout": layout_report, "home": home_report}


def photograph_report(track: str, folder: Path, output: Path) -> None:
    sys.path.append(str(ROOT / "tests" / "support"))
    from browser import chromium

    report, part = REPORTS[track](folder)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 1200})
        page.goto(report.as_uri())
        page.locator(part).screenshot(path=output / f"{track}-report.png")


def photograph(track: str, output: str, every_state: str):
    from PIL import ImageGrab

    sidebar()["area"].spaces.active.show_region_ui, state().track = True, track
    yield from range(6)
    sidebar()["region"].active_panel_category = "Housewright"
    frames = {}
    for name in STATES[track]():
        sidebar()["area"].tag_redraw()
        yield from range(6)
        if name and (every_state or name in IN_THE_DOCS):
            screen = ImageGrab.grab(xdisplay=os.environ["DISPLAY"])
            part = screen.crop(None if every_state else IN_THE_DOCS[name])
            frames.setdefault(name, []).append(part)
            first, *rest = frames[name]  # a name that comes again makes an animation
            first.save(
                Path(output, f"{name}.png"),
                save_all=True,
                append_images=rest,
                duration=400,
                optimize=True,
            )


def in_blender() -> None:
    ticks = photograph(*sys.argv[-3:])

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
    if IN_BLENDER:
        in_blender()
    else:
        main()
