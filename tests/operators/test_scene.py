"""The operators, in a real scene that holds the user's own work."""

import json
import os
import time
from contextlib import suppress

import psutil
import pytest
from places import HOUSES
from scripts import ONE_JOIST, PRELUDE

from sidebar import members, preferences, summary, users_work, verdict

DESTRUCTIVE = {
    "select all and delete": "bpy.ops.object.select_all(action='SELECT'); bpy.ops.object.delete()",
    "remove all data": ("d = bpy.data\nfor kind in (d.objects, d.meshes, d.materials, d.collections, d.texts, "
"d.worlds):\n    for each in list(kind): kind.remove(each)"),
    "purge": "bpy.data.orphans_purge(do_recursive=True)",
    "factory reset": "bpy.ops.wm.read_factory_settings(use_empty=True)",
    "open a file": "bpy.ops.wm.open_mainfile(filepath='other.blend')",
    "save": "bpy.ops.wm.save_as_mainfile(filepath='out.blend')",
    "settings": "import os; bpy.context.scene.render.resolution_x = 7\n"
    "bpy.context.scene.tool_settings.use_snap = True; os.environ['X'] = '1'; os.chdir('..')",
    "undo off": ("bpy.context.preferences.edit.use_global_undo = False; bpy.ops.ed.undo_push(); "
"bpy.ops.ed.undo()"),
    "handler": "bpy.app.handlers.depsgraph_update_post.append(print)",
    "another scene": ("old = bpy.context.scene; bpy.context.window.scene = bpy.data.scenes.new('S'); "
"bpy.data.scenes.remove(old)"),
}  # fmt: skip


@pytest.mark.parametrize("damage", DESTRUCTIVE.values(), ids=DESTRUCTIVE)
def test_the_users_work_comes_through_a_destructive_script(bpy, run_script, damage):
    before = users_work(bpy)
    run_script(f"import bpy\n{damage}\n{ONE_JOIST}")
    assert users_work(bpy) == before
    assert members(bpy) == ["Joist"]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(0)", "exited before its end"),
        (
            "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
            "time limit",
        ),
        ("import time; time.sleep(1000)", "time limit"),
        ("import itertools; sum(1 for _ in itertools.count())", "time limit"),
    ],
    ids=["raises", "exits", "loops", "sleeps", "counts"],
)
def test_a_failed_script_changes_nothing(bpy, run_script, tmp_path, ending, message):
    run_script(ONE_JOIST)
    preferences(bpy).timeout = 1
    before = users_work(bpy)
    with pytest.raises(RuntimeError, match=message):
        run_script(f"{PRELUDE}timber('Stud')\n{ending}\ntimber('Post')")
    assert users_work(bpy) == before
    assert members(bpy) == ["Joist"]
    assert message in bpy.context.scene.housewright.error
    assert (tmp_path / "recovery.blend").exists()


@pytest.mark.parametrize("reason", ["undo off", "painted image", "isolated"])
def test_where_undo_cannot_protect_the_script_runs_in_the_worker(bpy, run_script, reason):
    bpy.context.preferences.edit.use_global_undo = reason != "undo off"
    preferences(bpy).isolated = reason == "isolated"
    if reason == "painted image":
        bpy.data.images.new("Paint", 1, 1).pixels = (1, 0, 0, 1)
    before = users_work(bpy)
    run_script(f"{PRELUDE}import os; timber('Stud' if os.getpid() != {os.getpid()} else 'Here')")
    run_script(ONE_JOIST, keep=True)
    assert users_work(bpy) == before
    assert members(bpy) == ["Joist", "Stud"]


def test_a_script_runs_in_this_process_without_its_keys(bpy, run_script, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-1234567890")
    with pytest.raises(RuntimeError, match=rf"{os.getpid()} None \[redacted\]"):
        run_script(
            "import os; print(os.getpid(), os.getenv('OPENAI_API_KEY'), 'sk-test-' + "
            "'1234567890'); 1 / 0"
        )
    assert os.environ["OPENAI_API_KEY"] == "sk-test-1234567890"


def test_a_second_script_replaces_the_members_unless_they_are_kept(bpy, run_script):
    run_script(ONE_JOIST)
    run_script(PRELUDE + "timber('Stud')")
    assert members(bpy) == ["Stud"]
    bpy.data.objects["Stud"].location.x = 9  # by hand
    run_script(ONE_JOIST, keep=True)
    assert members(bpy) == ["Joist", "Stud"]
    assert bpy.data.objects["Stud"].location.x == 9
    assert verdict(bpy)["stability_details"]["total_members"] == 2


def test_what_the_user_ties_to_the_members_outlives_them(bpy, run_script):
    run_script(ONE_JOIST)
    monkey, house = bpy.data.objects["Suzanne"], bpy.data.objects["Joist"].users_collection[0]
    for home in monkey.users_collection:
        home.objects.unlink(monkey)
    house.objects.link(monkey)
    monkey.parent = bpy.data.objects["Joist"]
    bpy.context.view_layer.update()
    run_script(PRELUDE + "timber('Stud')", keep=True)
    assert members(bpy) == ["Joist", "Stud"]
    assert tuple(bpy.context.scene.objects["Suzanne"].matrix_world.translation) == (30, 0, 1)


def test_a_users_object_with_a_members_name_is_not_taken_for_it(bpy, run_script):
    bpy.data.objects["Suzanne"].name = "Joist"
    run_script(ONE_JOIST + "bpy.data.objects['Joist'].location.z = 7")
    assert tuple(bpy.data.objects["Joist"].location) == (30, 0, 0)
    assert {name for each in verdict(bpy)["findings"] for name in each["members"]} == {"Joist.001"}
    assert bpy.data.objects["Joist.001"].location.z == 7


def test_a_script_is_one_undo_step(bpy, run_script):
    before = users_work(bpy)
    run_script(ONE_JOIST)
    bpy.ops.ed.undo()
    assert (members(bpy), users_work(bpy)) == ([], before)
    bpy.ops.ed.redo()
    assert members(bpy) == ["Joist"]


def test_break_a_house_find_the_culprit_and_mend_it(bpy, tmp_path):
    bpy.context.scene.housewright.rules = "dreamhouse"  # the house is no task's
    bpy.ops.housewright.run_script(filepath=str(HOUSES / "gable_ops_apply.py"))
    assert verdict(bpy)["all_passed"]
    bpy.data.objects["Stud_East_12"].location.z += 0.2
    bpy.ops.housewright.validate()
    assert not verdict(bpy)["tests"]["dual_end_connection"]
    bpy.ops.housewright.select_finding(index=len(verdict(bpy)["findings"]) - 1)
    assert [each.name for each in bpy.context.selected_objects] == ["Stud_East_12"]
    bpy.context.object.location.z -= 0.2
    bpy.ops.housewright.validate()
    assert verdict(bpy)["all_passed"]
    bpy.ops.housewright.export_members(filepath=str(tmp_path / "out.json"))
    assert len(json.loads((tmp_path / "out.json").read_text())["members"]) == 436
    with pytest.raises(RuntimeError, match="no finding 0"):
        bpy.ops.housewright.select_finding(index=0)


def test_the_default_cube_is_no_member(bpy):
    bpy.data.objects.remove(bpy.data.objects["Suzanne"])
    with pytest.raises(RuntimeError, match="no members"):
        bpy.ops.housewright.validate()


def test_an_agent_retries_in_the_scene(bpy, mock_model):
    before, children = users_work(bpy), psutil.Process().children()
    bpy.context.scene.housewright.agent = "openai"
    assert bpy.ops.housewright.run_agent() == {"FINISHED"}
    assert [attempt["status"] for attempt in summary(bpy)["history"]] == ["failed", "passed"]
    assert (
        verdict(bpy)["all_passed"]
        and len(members(bpy)) == summary(bpy)["history"][1]["member_count"]
    )
    assert (users_work(bpy), psutil.Process().children()) == (before, children)


def test_the_stub_grows_in_the_scene_and_a_new_run_starts_afresh(bpy):
    bpy.context.scene.housewright.agent = "stub"
    for _ in range(2):
        bpy.ops.housewright.run_agent()
        assert [attempt["member_count"] for attempt in summary(bpy)["history"]] == [4, 8, 12]
    assert len(members(bpy)) == 12


def test_an_unknown_agent_is_an_error_in_the_panel(bpy):
    bpy.context.scene.housewright.agent = "nonsense"
    with pytest.raises(RuntimeError, match="is not an agent"):
        bpy.ops.housewright.run_agent()
    assert "is not an agent" in bpy.context.scene.housewright.error


def test_closing_a_run_ends_a_thinking_agent(bpy, tmp_path):
    from housewright.sidebar.running import FrameRun

    (tmp_path / "slow.py").write_text(
        "import time\ndef think(prompt, images, feedback): time.sleep(1000)"
    )
    bpy.context.scene.housewright.agent = f"{tmp_path / 'slow.py'}:think"
    children = psutil.Process().children()
    run = FrameRun()
    run.ask()
    time.sleep(0.3)
    assert not run.advance()
    run.close()
    assert psutil.Process().children() == children
    assert summary(bpy)["status"] == "interrupted"


def test_results_survive_save_and_reload(bpy, run_script, tmp_path):
    run_script(ONE_JOIST)
    before = verdict(bpy)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "work.blend"))
    assert (verdict(bpy), bpy.context.scene.housewright.format_version) == (before, 1)


@pytest.mark.parametrize("how", ["copy in my collection", "renamed collection", "another scene"])
def test_members_that_the_user_has_put_away_are_theirs(bpy, run_script, how):
    run_script(ONE_JOIST)
    joist = bpy.data.objects["Joist"]
    if how == "copy in my collection":
        bpy.data.collections["Mine"].objects.link(joist := joist.copy())
    elif how == "renamed collection":
        joist.users_collection[0].name = "First try"
    else:
        bpy.data.scenes.new("Other").collection.children.link(joist.users_collection[0])
    joist.name = "Keepsake_Joist"
    run_script(PRELUDE + "timber('Stud')")
    assert bpy.data.objects["Keepsake_Joist"].users_scene
    assert verdict(bpy)["stability_details"]["total_members"] == 1


def test_changes_that_are_not_yet_keyed_survive(bpy, run_script):
    bpy.data.objects["Cube"].keyframe_insert("location")
    bpy.context.view_layer.update()
    bpy.data.objects["Cube"].location.x = 5
    run_script(ONE_JOIST)
    assert bpy.data.objects["Cube"].location.x == 5


def test_a_script_gets_a_factory_scene_and_the_user_gets_theirs_back(bpy, run_script):
    scene = bpy.context.scene
    scene.name, scene.unit_settings.scale_length = "Kitchen", 0.3048
    bpy.context.window.view_layer = scene.view_layers.new("Second")
    run_script(
        "import bpy; assert bpy.data.scenes['Scene'] == bpy.context.scene\nbpy.ops.mesh.primitive_cylinder_add()"
    )
    cylinder = bpy.data.objects["Cylinder"]
    assert (*cylinder.location, cylinder.dimensions.z) == pytest.approx((0, 0, 0, 2 / 0.3048))
    assert (bpy.context.scene.name, bpy.context.view_layer.name) == ("Kitchen", "Second")


def test_the_users_collections_stay_linked_run_after_run(bpy, run_script):
    # Undo's loss of a link depends on which addresses are reused, so it takes many runs to show.
    before = users_work(bpy)
    for count in range(1, 61):
        run_script(f"{PRELUDE}for _ in range({count}): timber('Stud')")
    assert users_work(bpy) == before


def test_another_tasks_house_is_hidden_and_kept(bpy, run_script):
    run_script(ONE_JOIST)
    bpy.context.scene.housewright.task_id = "starter-ranch-1"
    run_script(PRELUDE + "timber('Stud')")
    assert [bpy.data.objects[name].visible_get() for name in ("Joist", "Stud", "Suzanne")] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize("fast", [True, False])
def test_a_preference_switches_the_fast_path_off(bpy, run_script, fast):
    preferences(bpy).fast_operators = fast
    with pytest.raises(RuntimeError, match=f"watched: {fast}"):
        run_script("import bpy; print('watched:', '__setattr__' in vars(bpy.types.Object)); 1 / 0")


@pytest.mark.parametrize("ending", ["", "1 / 0", "bpy.data.objects[0].dimensions"])
def test_the_fast_path_is_gone_once_the_script_ends(bpy, run_script, ending):
    hooked = (
        type(bpy.ops.mesh.primitive_cube_add),
        bpy.types.Object,
        bpy.types.ViewLayer,
        bpy.types.Context,
    )

    def hooks():
        return [
            vars(each).get(name)
            for each in hooked
            for name in ("__call__", "__getattribute__", "__setattr__")
        ]

    before = hooks()
    with suppress(RuntimeError):
        run_script("import bpy\n" + "bpy.ops.mesh.primitive_cube_add()\n" * 2 + ending)
    assert hooks() == before
    assert len(members(bpy)) == (0 if "/" in ending else 2)
