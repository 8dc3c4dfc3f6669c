"""From an edit to fresh results, with Live on. It prints a line of JSON, in seconds.

`python editing.py` uses the `bpy` wheel, which has no timers: it calls the watcher's itself.
Blender runs the same file in its window, with the extension installed, and there it only waits.
"""

import importlib
import json
import os
import statistics
import sys
import time
import traceback

import bpy

TASK, EDITS, PAUSE = "starter-ranch-4", 11, 0.4  # a house of 995 members; seconds between edits
PACKAGE = "housewright" if bpy.app.background else "bl_ext.user_default.housewright"


def part(name):
    return importlib.import_module(f"{PACKAGE}.{name}")


def set_up():
    state = bpy.context.scene.housewright
    state.task_id, state.live = TASK, True
    frame = part("taskpack.frame.generated").starter_frame(TASK)
    part("scene.current").replace_with_boxes(frame, TASK)
    bpy.ops.housewright.validate()
    stud = next(each for each in bpy.data.objects if each.name.startswith("Stud"))
    part("scene.current").select([stud.name])
    return state, stud


def edit(stud, number):
    """Every other edit lifts it off its plate, which fails the house."""
    stud.location.z += -0.2 if number % 2 else 0.2


def tell(**seconds):
    print("\n" + json.dumps({name: statistics.median(each) for name, each in seconds.items()}))
    sys.stdout.flush()


def on_the_wheel():
    importlib.import_module(PACKAGE).register()
    (state, stud), seconds = set_up(), []
    for number in range(EDITS):
        before, start = state.judged, time.perf_counter()
        edit(stud, number)
        bpy.context.view_layer.update()
        part("panels.watcher").look()
        seconds.append(time.perf_counter() - start)
        assert state.judged != before
    tell(judged=seconds)


def in_the_window():
    """Yields how long to wait. Blender redraws once between an edit and its timers."""
    watcher, looks = part("panels.watcher"), []

    def timed(timer):
        def call():
            start = time.perf_counter()
            again = timer()
            looks.append((start, time.perf_counter()))
            return again

        return call

    watcher.look, watcher._wait = timed(watcher.look), timed(watcher._wait)
    state, stud = set_up()
    view = next(area for area in bpy.context.window.screen.areas if area.type == "VIEW_3D")
    view.spaces.active.show_region_ui = True
    yield PAUSE
    next(r for r in view.regions if r.type == "UI").active_panel_category = "Housewright"
    judged, looking, stalled = [], [], []
    for number in range(EDITS):
        yield PAUSE
        while (
            watcher.scene_cache().is_seeking and state.finding >= 0
        ) or watcher.scene_cache().edited:
            yield PAUSE
        yield PAUSE  # a slow redraw may have taken the first
        looks.clear()
        before, edited = state.judged, time.perf_counter()
        edit(stud, number)
        while state.judged == before:
            yield 0
        judged.append(looks[-1][1] - edited)
        looking.append(looks[-1][1] - looks[0][0])
        stalled.append(max(end - start for start, end in looks))
    tell(judged=judged, looking=looking, stalled=stalled)


def tick(steps=in_the_window()):  # noqa: B008
    try:
        return next(steps)
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    if bpy.app.background:
        on_the_wheel()
        os._exit(0)
    bpy.context.preferences.system.viewport_aa = "OFF"  # Xvfb has no GPU
    bpy.context.preferences.view.show_splash = False
    bpy.app.timers.register(tick, first_interval=1)
