"""Results in the scene: findings, staleness, and the Member panel's data."""

import json

import pytest

from sidebar import members, selected, state, users_work, verdict


def deepen_the_joist(bpy):
    bpy.data.objects["FloorJoist_08"].scale.z = 1.3


def test_the_example_fails_by_one_joist_and_selects_it(bpy, example):
    assert selected(bpy) == ["FloorJoist_08"]
    span, sag = verdict(bpy)["findings"]
    assert (span["test"], sag["test"], span["members"]) == (
        "span_limits",
        "deflection",
        ["FloorJoist_08"],
    )
    ((start, end),) = [mark["points"] for mark in span["marks"]]
    assert sorted([start[1], end[1]]) == pytest.approx([-3.6 + 0.14, -0.07], abs=0.015)


def test_next_and_previous_go_round(bpy, example):
    visited = []
    for step in (1, 1, -1):
        bpy.ops.housewright.step_finding(step=step)
        visited.append(state(bpy).finding)
    assert visited == [1, 0, 1]


def test_an_edit_makes_the_results_stale_and_undoing_it_does_not(bpy, example, look):
    assert not look().snapshot.stale
    bpy.data.objects["Stud_01"].location.x += 0.5
    assert look().snapshot.stale
    bpy.data.objects["Stud_01"].location.x -= 0.5
    bpy.data.objects["Suzanne"].location.x += 1
    assert not look().snapshot.stale


def test_with_live_validation_a_mended_joist_passes_by_itself(bpy, example, look):
    state(bpy).live = True
    deepen_the_joist(bpy)
    assert not look().snapshot.stale and verdict(bpy)["all_passed"]


def test_only_edits_to_members_make_the_watcher_look(bpy, example, look):
    for name, is_edit in (("Suzanne", False), ("Stud_01", True)):
        sight = look()
        bpy.data.objects[name].location.x += 1
        bpy.context.view_layer.update()
        assert sight.edited == is_edit


def test_the_look_after_a_verdict_analyses_nothing_again(bpy, example, look, monkeypatch):
    monkeypatch.setattr("housewright.sidebar.judging.analyse", None)
    assert look().member.name == "FloorJoist_08"


def test_going_to_a_finding_reads_no_mesh(bpy, example, monkeypatch):
    monkeypatch.setattr("housewright.scene.current.export_frame", None)
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.housewright.select_finding(index=1)
    assert selected(bpy) == ["FloorJoist_08"]


def test_the_watcher_rests_on_another_track_and_then_catches_up(bpy, example, look):
    state(bpy).live, state(bpy).track = True, "layout"
    deepen_the_joist(bpy)
    look()
    assert not verdict(bpy)["all_passed"]
    state(bpy).track = "frame"
    look()
    assert verdict(bpy)["all_passed"]


def test_looking_at_hidden_members_is_no_edit(bpy, example, look):
    bpy.data.objects["Stud_01"].hide_viewport = True
    assert not look().snapshot.stale
    bpy.context.view_layer.update()
    from housewright.panels import watcher

    assert not watcher.scene_cache().edited


def test_a_finding_finds_its_member_renamed_and_survives_its_deletion(bpy, example):
    bpy.data.objects["FloorJoist_08"].name = "Culprit"
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.housewright.select_finding(index=0)
    assert selected(bpy) == ["Culprit"]
    bpy.data.objects.remove(bpy.data.objects["Culprit"])
    assert bpy.ops.housewright.select_finding(index=0) == {"FINISHED"}
    assert selected(bpy) == []


def test_results_follow_undo_and_redo(bpy, example, look):
    bpy.ops.ed.undo_push()
    deepen_the_joist(bpy)
    bpy.ops.housewright.validate()
    bpy.ops.ed.undo_push()
    for step, passes in ((bpy.ops.ed.undo, False), (bpy.ops.ed.redo, True)):
        step()
        assert verdict(bpy)["all_passed"] == passes and not look().snapshot.stale


def test_a_members_report(bpy, example, look):
    report = look().member
    assert (report.role, report.carried_by, report.carries) == (
        "Floor joist",
        ["CenterBeam_01", "Sill_01"],
        [],
    )
    assert (*report.section, report.span) == pytest.approx((0.038, 0.14, 3.6 - 0.21), abs=1e-3)
    assert report.reaches_ground and report.path[1] in report.carried_by
    assert [name.split("_")[0] for name in report.path[::2]] == ["FloorJoist", "Post"]


def test_a_members_path_ends_where_the_posts_are_missing(bpy, example, look):
    bpy.data.batch_remove([each for each in bpy.data.objects if each.name.startswith("Post")])
    report = look().member
    assert not report.reaches_ground and report.path[-1] in ("CenterBeam_01", "Sill_01")


def test_a_selection_or_a_collection_is_judged_with_no_task(bpy, example):
    state(bpy).scope, before = "SELECTION", users_work(bpy)
    bpy.ops.housewright.validate()
    assert (verdict(bpy)["task_id"], verdict(bpy)["stability_details"]["total_members"]) == (
        None,
        1,
    )
    state(bpy).scope, state(bpy).collection = "COLLECTION", bpy.data.collections["Mine"]
    bpy.ops.housewright.validate()
    assert list(verdict(bpy)["loads"]["members"]) == ["Suzanne#1", "Suzanne#2", "Suzanne#3"]
    assert users_work(bpy) == before


def test_a_submission_goes_out_and_comes_back(bpy, example, tmp_path):
    names, findings = members(bpy), verdict(bpy)["findings"]
    bpy.ops.housewright.export_members(filepath=str(tmp_path / "a.json"))
    deepen_the_joist(bpy)
    bpy.ops.housewright.import_members(filepath=str(tmp_path / "a.json"))
    assert (members(bpy), [f["message"] for f in verdict(bpy)["findings"]]) == (
        names,
        [f["message"] for f in findings],
    )
    assert json.loads(state(bpy).judged)["task_id"] == "starter-carriage-house-3"


def test_placed_views_stand_at_true_scale_and_leave_nothing_behind(bpy, example):
    before = users_work(bpy), bpy.data.images.keys()
    bpy.ops.housewright.place_views()
    views = [bpy.data.objects[f"{name} View"] for name in ("Front", "Back", "Left", "Right")]
    # The pictures are 1,024 pixels wide, at 80 to the metre.
    assert [view.empty_display_size for view in views] == pytest.approx([1024 / 80] * 4, rel=0.01)
    assert tuple(views[0].location) == pytest.approx((0, 5.1, 0), abs=0.01)
    bpy.ops.housewright.place_views()
    assert (users_work(bpy), bpy.data.images.keys()) == before


def test_unregistering_leaves_nothing_behind(bpy, example, look):
    import housewright
    from housewright.panels import task_cache, watcher

    look(), task_cache.card(), task_cache._load()
    housewright.unregister()
    lists = [
        found
        for name in dir(bpy.app.handlers)
        if isinstance(found := getattr(bpy.app.handlers, name), list)
    ]
    left = [each for handlers in lists for each in handlers if "housewright" in each.__module__]
    left += [name for name in dir(bpy.types) if "housewright" in name.lower()]
    left += [
        timer for timer in (watcher.look, task_cache._load) if bpy.app.timers.is_registered(timer)
    ]
    left += list(bpy.utils.previews._uuid_open)
    housewright.register()
    assert left == []
