"""Remakes the layout track's pictures, as screenshots.py does the frame's. It needs Chromium too."""

import json
import sys
import tempfile
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[1] / "tests" / "support")]
import screenshots


def states():
    import bpy

    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "UI")

    def state():
        return bpy.context.scene.housewright

    def press(operator, **options):
        with bpy.context.temp_override(window=window, area=area, region=region):
            operator("INVOKE_DEFAULT", **options)

    area.spaces.active.show_region_ui, state().track = True, "layout"
    yield None
    region.active_panel_category = "Housewright"
    area.tag_redraw()
    yield "layout-empty"
    state().layout.case = "luxury_penthouse_01"
    press(bpy.ops.housewright.layout_run)
    while not (state().layout.score or state().error):
        yield None
    yield "layout-generated"
    state().layout.case = "three_bed_family_townhouse_01"
    press(bpy.ops.housewright.layout_reference)
    yield "layout-levels"
    press(bpy.ops.ed.undo)
    yield "layout-undone"

    bpy.data.batch_remove([bpy.data.objects[name] for name in ("Cube", "Light", "Camera")])
    state().layout.case = "master_suite_home_01"
    press(bpy.ops.housewright.layout_reference)
    bpy.data.objects["kitchen"].location.x -= 0.9
    bpy.data.objects["kitchen"].scale.y = 0.8
    yield "layout-stale"
    press(bpy.ops.housewright.layout_score)
    press(bpy.ops.housewright.layout_select_finding, index=0)
    view = area.spaces.active.region_3d
    view.view_location, view.view_distance = (8.9, 4, 0), 25
    yield "layout-viewport"


def photograph_report(output: Path) -> None:
    from browser import chromium
    from housewright import api

    case = next(case for case in api.get_test_cases() if case.id == "guest_suite_home_01")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        Path(folder, "reference").mkdir()
        Path(folder, "reference", f"{case.id}.json").write_text(json.dumps(case.reference))
        run = api.layout_run("baseline", case.id, generate=True, output_dir=folder)
        page = browser.new_page(viewport={"width": 1100, "height": 1200})
        page.goto(run.report.as_uri())
        page.locator(".list").screenshot(path=output / "layout-report.png")


if __name__ == "__main__":
    if "bpy" in sys.modules:
        screenshots.in_blender(states)
    else:
        screenshots.main(__file__)
        photograph_report(
            Path(sys.argv[1]) if sys.argv[1:] else screenshots.ROOT / "docs" / "images"
        )
