"""A scene in feet or millimetres, read and written."""

import json

import numpy as np
import pytest
from places import HOUSES
from scripts import PRELUDE

from sidebar import preferences, state, verdict

IN_MILLIMETRES = """import bpy
def sill(name, y):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(2000, y, 44.5))
    bpy.context.object.name, bpy.context.object.scale = name, (4000, 140, 89)
"""


@pytest.fixture(params=[0.3048, 0.001])
def unit(bpy, request):
    bpy.context.scene.unit_settings.scale_length = request.param
    return request.param


def exported(bpy, tmp_path):
    bpy.ops.housewright.export_members(filepath=str(tmp_path / "a.json"))
    members = json.loads((tmp_path / "a.json").read_text())["members"]
    return np.array([each["bbox_world_corners"] for each in members])


@pytest.mark.parametrize("house", ["shed_round_posts.py", "courtyard_instanced.py"])
def test_a_house_arrives_at_its_true_size_and_is_judged_so(bpy, unit, run_script, tmp_path, house):
    run_script((HOUSES / house).read_text())
    assert [test for test, passed in verdict(bpy)["tests"].items() if not passed] == [
        "matches_task"
    ]
    corners, expected = exported(bpy, tmp_path), json.loads((HOUSES / "expected.json").read_text())
    assert corners.max(axis=(0, 1)) == pytest.approx(expected[house]["bounds_max"], abs=0.1)
    bpy.ops.housewright.import_members(filepath=str(tmp_path / "a.json"))
    tops = [each.location.z for each in bpy.context.scene.objects]
    assert max(tops) * unit == pytest.approx(corners.mean(axis=1)[:, 2].max(), abs=1e-3)


@pytest.mark.parametrize("isolated", [False, True])
def test_the_next_script_counts_as_the_first_did(bpy, unit, run_script, tmp_path, isolated):
    preferences(bpy).isolated = isolated
    run_script(
        IN_MILLIMETRES + "bpy.context.scene.unit_settings.scale_length = 0.001\nsill('A', 0)"
    )
    run_script(IN_MILLIMETRES + "sill('B', bpy.data.objects['A'].location.x)", keep=True)
    assert exported(bpy, tmp_path).mean(axis=1) == pytest.approx(
        np.array([[2, 0, 0.0445], [2, 2, 0.0445]]), abs=1e-5
    )
    assert bpy.data.objects["B"].dimensions.x * unit == pytest.approx(4)
    run_script(PRELUDE + "timber('A').location.x = 3")
    run_script(PRELUDE + "assert abs(bpy.data.objects['A'].location.x - 3) < 1e-5", keep=True)


def test_a_floor_plan_too(bpy, unit):
    def area():
        rooms = [each for each in bpy.context.scene.objects if "housewright_room" in each]
        return sum(face.area for room in rooms for face in room.data.polygons)

    bpy.ops.housewright.layout_reference()
    bpy.ops.housewright.layout_score()
    scaled, score = area(), json.loads(state(bpy).layout.score)["score"]
    bpy.context.scene.unit_settings.scale_length = 1
    bpy.ops.housewright.layout_reference()
    assert (scaled * unit**2, score) == pytest.approx(
        (area(), json.loads(state(bpy).layout.score)["score"])
    )
