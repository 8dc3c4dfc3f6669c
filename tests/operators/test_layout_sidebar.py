import json
from pathlib import Path

import pytest
from housewright import api
from plans import plan, room

from sidebar import selected, state, users_work

STUDIO = "basic_studio_01"  # its reference: living 5 × 4.4, kitchen 2.2 × 2.4, bath 2.2 × 2


@pytest.fixture
def ops(bpy):
    state(bpy).track, state(bpy).layout.case = "layout", STUDIO
    return bpy.ops.housewright


def score(bpy):
    return json.loads(state(bpy).layout.score)


def areas(bpy):
    return {each["id"]: each["area"] for each in score(bpy)["rooms"]}


def is_stale(bpy):
    from housewright.scene.layout import objects

    bpy.context.view_layer.update()
    return objects.digest() != state(bpy).layout.scored


def test_the_score_follows_the_rooms(bpy, ops, tmp_path):
    ops.layout_reference()
    things = bpy.data.objects
    assert things["kitchen label"].data.body == "kitchen\n5.3 m²" and not is_stale(bpy)
    assert things["living"].bound_box[0][0] + things["living"].location.x > 1  # past the cube
    things["kitchen"].location.x += 0.2
    things["bath"].scale.y = 0.7
    assert is_stale(bpy)
    ops.layout_score()
    assert score(bpy)["score"] == pytest.approx(100 - 10 / 3, abs=0.005) and not is_stale(bpy)
    assert areas(bpy) == {"bath": 3.08, "kitchen": 5.28, "living": 22}
    ops.layout_select_finding(index=0)
    assert selected(bpy) == ["bath"]
    ops.layout_save(filepath=str(tmp_path / "saved.json"))
    assert api.layout_score(tmp_path / "saved.json", STUDIO).model_dump(mode="json") == score(bpy)

    copy = things["bath"].copy()
    state(bpy).layout.collection.objects.link(copy)
    copy.location.y, copy["housewright_type"] = 20, "Bedroom"
    things.remove(things["kitchen"])
    bpy.context.view_layer.objects.active = things["living"]
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.transform.resize(value=(0.5, 1, 1))
    ops.layout_score()
    assert areas(bpy) == {"bath": 1.54, "bath.001": 1.54, "living": 11}
    assert "kitchen label" not in things


def test_a_doorway_is_a_gap_in_the_wall(bpy, ops, tmp_path):
    def top_area(doors):
        (tmp_path / "p.json").write_text(json.dumps(plan(room("living", 0, 0, 5, 4), doors=doors)))
        ops.layout_load(filepath=str(tmp_path / "p.json"))
        faces = bpy.data.objects["living walls"].data.polygons
        return sum(face.area for face in faces if abs(face.normal.z) > 0.9)

    assert top_area("living-attic") == pytest.approx(20 - 4.86 * 3.86, abs=1e-4)
    assert top_area("living-attic") - top_area("outside-living") == pytest.approx(
        0.8 * 0.07, abs=1e-4
    )


def test_levels_and_distant_coordinates_read_back_as_they_came(bpy, ops, tmp_path):
    rooms = room("living", 5e6, 4e5, 5, 4), room("kitchen", 5e6 + 5.3, 4e5 + 3.2, 2, 2), room("bath", 5e6 - 2, 4e5, 2, 2), room("hall", 5e6, 4e5, 2, 2, level=1)  # fmt: skip
    (tmp_path / "p.json").write_text(json.dumps(plan(*rooms, doors="outside-living living-bath living-hall living-kitchen living-attic")))  # fmt: skip
    ops.layout_load(filepath=str(tmp_path / "p.json"))
    loaded = score(bpy)
    ops.layout_score()
    assert score(bpy) == loaded and loaded["score"] == 100


def test_the_users_work_is_left_alone(bpy, ops):
    before = users_work(bpy)
    ops.layout_reference()
    kept, mine, cube = (
        bpy.data.objects["bath"],
        bpy.data.collections["Mine"],
        bpy.data.objects["Cube"],
    )
    mine.objects.link(kept)
    state(bpy).layout.collection.objects.unlink(kept)
    state(bpy).layout.collection.objects.link(cube)
    cube.parent = bpy.data.objects["living"]
    bpy.context.view_layer.update()
    place = cube.matrix_world.copy()
    ops.layout_reference()
    assert kept.name in mine.objects and cube.matrix_world == place
    assert areas(bpy).keys() == {"living", "kitchen", "bath"}
    after = users_work(bpy)
    assert [each[0] for each in before["objects"] if each not in after["objects"]] == ["Cube"]
    assert (after["settings"], after["text"]) == (before["settings"], before["text"])


def test_a_new_plan_is_shown_and_leaves_another_scenes_plan(bpy, ops):
    ops.layout_reference()
    bpy.context.view_layer.layer_collection.children["Floor Plan"].exclude = True
    ops.layout_reference()
    assert bpy.data.objects["living"].visible_get()
    first, before = bpy.context.scene, set(bpy.context.scene.objects)
    bpy.ops.scene.new(type="EMPTY")  # Copy Settings
    state(bpy).layout.case = "family_home_01"
    ops.layout_reference()
    ops.layout_score()
    assert score(bpy)["score"] == 100 and set(first.objects) == before
    assert before.isdisjoint(bpy.context.scene.objects)


def test_it_survives_undo_and_saving(bpy, ops, tmp_path):
    bpy.ops.ed.undo_push()
    ops.layout_reference()
    state(bpy).layout.case = "three_bed_family_townhouse_01"
    ops.layout_reference()
    bpy.ops.ed.undo()
    assert len(areas(bpy)) == 3 and "bed1" not in bpy.data.objects and not is_stale(bpy)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert not is_stale(bpy)
    ops.layout_score()
    assert (score(bpy)["score"], score(bpy)["findings"]) == (100, [])
    state(bpy).layout.format_version = 2
    with pytest.raises(RuntimeError, match="Update Housewright"):
        ops.layout_score()


def test_generating_keeps_the_reply_and_a_bad_one_keeps_the_plan(bpy, ops, tmp_path):
    ops.layout_run()
    assert score(bpy)["score"] == 85 and Path(state(bpy).layout.source, "report.html").exists()
    (tmp_path / "no.txt").write_text("No.")
    state(bpy).agent = f"script:{tmp_path / 'no.txt'}"
    with pytest.raises(RuntimeError, match="scores 0"):
        ops.layout_run()
    with pytest.raises(RuntimeError, match="holds no plan"):
        ops.layout_load(filepath=str(tmp_path / "no.txt"))
    assert score(bpy)["score"] == 85 and len(list(tmp_path.rglob("replies.jsonl"))) == 2


def test_a_graph_has_a_score_and_no_rooms(bpy, ops, tmp_path):
    ops.layout_reference()
    (tmp_path / "g.json").write_text('{"nodes": [{"type": "LivingRoom", "area": 20}]}')
    ops.layout_load(filepath=str(tmp_path / "g.json"))
    ops.layout_score()
    assert (score(bpy)["basis"], score(bpy)["score"]) == ("declared", 35)
    assert not state(bpy).layout.collection.objects


def test_the_plan_is_framed_as_it_stands_and_judged_by_no_task(bpy, ops, look):
    ops.layout_reference()
    ops.layout_frame()
    verdict = json.loads(state(bpy).verdict)
    assert verdict["all_passed"] and "matches_task" not in verdict["tests"]
    living = bpy.data.objects["living"]
    corner = living.matrix_world @ type(living.location)(living.bound_box[0])
    posts = [each.location for each in bpy.data.objects if each.name.startswith("Post")]
    assert min((post - corner).xy.length for post in posts) < 0.01
    assert not look().outsiders
    ops.validate()
    assert state(bpy).track == "frame" and json.loads(state(bpy).verdict)["all_passed"]


def test_a_brief_becomes_a_plan_a_frame_and_a_page(bpy, ops):
    state(bpy).agent = "baseline"
    with pytest.raises(RuntimeError, match="Say what the house should have"):
        ops.layout_design()
    state(bpy).layout.brief = "a bedroom and an office"
    ops.layout_design()
    assert "office" in areas(bpy) and json.loads(state(bpy).verdict)["all_passed"]
    assert "The cut list" in Path(state(bpy).layout.source).read_text("utf-8")
    ops.layout_score()
    assert score(bpy)["score"] == 100
