import csv
import json

import numpy as np
import pytest
from housewright import api
from housewright.sidebar import attempts

TASK = "starter-carriage-house-3"


def state(bpy):
    return bpy.context.scene.housewright


def verdict(bpy):
    return json.loads(state(bpy).verdict)


def places(bpy):
    return {each.name: np.array(each.matrix_world).round(5).tolist() for each in bpy.data.objects}


@pytest.mark.parametrize("scale", [1, 0.3048])
def test_one_click_mends_the_example_and_one_undo_takes_it_back(bpy, scale):
    bpy.context.scene.unit_settings.scale_length = scale
    bpy.ops.housewright.show_example()
    bpy.ops.ed.undo_push()
    bpy.ops.housewright.apply_fix("EXEC_DEFAULT", True)
    assert verdict(bpy)["joint_pass"]
    assert bpy.data.objects["FloorJoist_08"].dimensions.z == pytest.approx(bpy.data.objects["FloorJoist_07"].dimensions.z, abs=1e-4)  # fmt: skip
    bpy.ops.ed.undo()
    assert not verdict(bpy)["all_passed"]
    assert bpy.data.objects["FloorJoist_08"].dimensions.z * scale == pytest.approx(0.14, abs=1e-4)


def test_a_missing_joist_is_added_and_a_stale_verdict_is_not_acted_on(bpy, example):
    bpy.ops.housewright.apply_fix()
    bpy.data.batch_remove([bpy.data.objects["FloorJoist_10"]])
    with pytest.raises(RuntimeError, match="Press Validate"):
        bpy.ops.housewright.apply_fix(index=0)
    bpy.ops.housewright.validate()
    bpy.ops.housewright.apply_fix(index=0)
    assert verdict(bpy)["all_passed"] and "AddedJoist_01" in bpy.data.collections[TASK].objects


def test_a_section_is_picked_without_changing_a_shared_mesh(bpy, example):
    joist = bpy.data.objects["FloorJoist_08"]
    mine = bpy.data.objects.new("Mine", joist.data)
    bpy.ops.housewright.set_section(member=joist.name, section="38x235")
    assert joist.dimensions.z == pytest.approx(0.235, abs=1e-4)
    assert np.ptp([vertex.co.z for vertex in mine.data.vertices]) == pytest.approx(0.14, abs=1e-4)


def test_a_joists_forces_are_those_of_a_simple_span_and_its_sag_moves_no_object(bpy, example, look):
    before, state(bpy).sag = places(bpy), 1
    sight = look()
    report, load = sight.member, verdict(bpy)["loads"]["members"]["FloorJoist_08"]["load"]
    assert report.shear == pytest.approx(load / 2, rel=0.1)
    assert report.moment == pytest.approx(load * report.span / 8, rel=0.1)
    assert report.route[-1][2] == 0 and places(bpy) == before
    shape = sight.snapshot.inspection.deformation
    drops = shape.boxes(0).centres[:, 2] - shape.boxes(1).centres[:, 2]
    assert 0.2 < drops[shape.pieces.member == shape.names.index("FloorJoist_08")].max() <= 0.5


def test_an_object_added_in_the_house_is_pointed_out_and_can_join_it(bpy, example, look):
    bpy.ops.mesh.primitive_cube_add(size=0.14, location=(1, 1, 0.07))
    name, count = bpy.context.object.name, verdict(bpy)["stability_details"]["total_members"]
    assert look().outsiders == [name]
    bpy.ops.housewright.adopt()
    assert verdict(bpy)["stability_details"]["total_members"] == count + 1 and not look().outsiders


def test_going_to_a_finding_does_not_change_what_a_selection_judges(bpy, example):
    for each in bpy.data.collections[TASK].objects:
        each.select_set(True)
    state(bpy).scope = "SELECTION"
    bpy.ops.housewright.validate()
    count = verdict(bpy)["stability_details"]["total_members"]
    bpy.ops.housewright.select_finding(index=0)
    bpy.ops.housewright.validate()
    assert verdict(bpy)["stability_details"]["total_members"] == count > 100


def test_ones_own_work_is_judged_by_no_task_until_one_is_chosen(bpy):
    bpy.ops.housewright.validate()
    assert verdict(bpy)["task_id"] is None and "matches_task" not in verdict(bpy)["tests"]


def test_a_house_with_no_collection_is_hidden_by_the_next(bpy, run_script):
    run_script(
        "import bpy\nbpy.ops.mesh.primitive_cube_add(size=0.2)\nbpy.context.object.name = 'Old'"
    )
    bpy.ops.housewright.show_example()
    assert bpy.data.objects["Old"].hide_render and not bpy.data.objects["Old"].visible_get()


def test_a_batch_is_browsed_and_a_crash_shows_no_other_attempts_house(bpy, tmp_path, look):
    script = api.get_task("starter-shed-1").script
    replies = [
        "import bpy\n1 / 0",
        script + "bpy.data.objects['Rafter_03'].location.z += 1",
        script,
    ]

    def agent(prompt, images, feedback):
        return replies[len(feedback)]

    api.batch(
        agent, "starter-shed-[12]", output_dir=tmp_path / "batch", workers=1, protocol="atomic"
    )
    bpy.ops.housewright.load_run(directory=str(tmp_path / "batch"))
    assert [row.task for row in state(bpy).episodes] == ["starter-shed-2"]
    bpy.ops.housewright.load_episode(index=0)
    assert state(bpy).task_id == "starter-shed-2" and not attempts.has_mends()
    bpy.ops.housewright.load_attempt(index=2)
    state(bpy).colour = "CHANGES"
    assert len(look().previous) == len(look().snapshot.frame)
    bpy.data.objects["Rafter_03"].location.x += 0.1
    bpy.context.view_layer.update()
    assert attempts.has_mends()
    bpy.ops.housewright.load_attempt(index=0)
    assert not state(bpy).verdict and "Rafter_03" not in bpy.data.objects


@pytest.mark.parametrize(
    ("system", "row"),
    [("METRIC", ["38 × 89 mm", "2.438 m", "2", "0.016493"]), ("IMPERIAL", ["2×4", "8 ft 0 in", "2", "0.582457"])],
)  # fmt: skip
def test_the_cut_list_is_in_the_scenes_units(bpy, run_script, tmp_path, system, row):
    stud = "bpy.ops.mesh.primitive_cube_add(size=1, location=({}, 0, 2), scale=(0.038, 0.089, 2.4384))\n"
    run_script("import bpy\n" + stud.format(0) + stud.format(1))
    bpy.context.scene.unit_settings.system = system
    bpy.ops.housewright.export_cut_list(filepath=str(tmp_path / "a.csv"))
    api.export(tmp_path / "script.py", tmp_path / "b.csv", imperial=system == "IMPERIAL")
    for name in ("a.csv", "b.csv"):
        assert list(csv.reader((tmp_path / name).read_text("utf-8").splitlines()))[1:] == [row]
