"""The fast operators against Blender's own."""

from unittest.mock import patch

import pytest
from housewright.base.errors import HousewrightError
from housewright.sandbox.sandbox import Sandbox
from places import HOUSES
from random_scripts import COUNT_UPDATES, random_script, stock_sandbox, updates_saved

CUBE = "bpy.ops.mesh.primitive_cube_add(size=1, location=(n, 0, 0)); o = bpy.context.object"


@pytest.fixture(scope="module")
def stock():
    with stock_sandbox("T_1") as sandbox:
        yield sandbox.build


def updates(build, count, each="", after="", before=""):
    script = f"import bpy\n{COUNT_UPDATES}{before}\nfor n in range({count}):\n    {CUBE}\n    {each}\n{after}"
    built = build(f"{script}\nprint(len(updates))")
    assert built.frame, built.error
    return int(built.output.split()[-1])


def test_random_scripts_make_and_read_the_same(build, stock):
    saved = [
        updates_saved(build(script), stock(script)) for script in map(random_script, range(40))
    ]
    assert sum(count > 0 for count in saved) >= 30


@pytest.mark.parametrize(
    ("each", "after"),
    [
        ("o.scale = 1, 2, 3; bpy.ops.object.transform_apply(scale=True); print(o.dimensions.z)", ""),
        ("o.dimensions = 1, 2, 3; bpy.context.view_layer.update(); print(o.matrix_world)", ""),
        ("length = o.dimensions.x; o.data.materials.append(None)", ""),
        ("o.matrix_world = o.matrix_world.inverted(); getattr(o, 'name')", ""),
        ("bpy.ops.object.select_all(action='DESELECT'); o.select_set(True); bpy.ops.object.transform_apply()", ""),
        ("o.scale.x = 2", "print([(o.matrix_world.copy(), o.bound_box[0][:]) for o in bpy.data.objects])"),
    ],
)  # fmt: skip
def test_more_members_need_no_more_updates(build, stock, each, after):
    assert updates(build, 12, each, after) == updates(build, 3, each, after) < 3
    assert updates(stock, 3, each, after) >= 3


def test_a_whole_house_is_the_same(stock, house):
    frame = stock((HOUSES / "cottage_sloppy_ops.py").read_text()).frame
    assert house("cottage").names == frame.names
    assert house("cottage").boxes.centres == pytest.approx(frame.boxes.centres, abs=1e-5)
    assert house("cottage").boxes.reach == pytest.approx(frame.boxes.reach, abs=1e-5)


@pytest.mark.parametrize(
    ("ending", "printed"),
    [
        ("print(first.matrix_world.translation.x, first.dimensions.x)", "5.0 3.0"),
        ("first.location.x = 7; print(first.matrix_world.translation.x)", "5.0"),
        ("first.hide_viewport = True; bpy.context.view_layer.update(); print(first.dimensions.x)", "3.0"),
        ("while True:\n    try: print(first.dimensions.x); break\n    except: pass", "3.0"),
    ],
)  # fmt: skip
def test_a_script_reads_what_the_last_operator_left(build, ending, printed):
    script = f"""import bpy
print("once")
bpy.ops.mesh.primitive_cube_add(size=1)
first = bpy.context.object
first.location.x, first.scale.x = 5, 3
bpy.ops.mesh.primitive_cube_add()
{ending}"""
    assert build(script).output == f"once\n{printed}\n"


@pytest.mark.parametrize(
    "middle",
    [
        "view = o.matrix_world.translation; o.location.x = 5; add(); print(view)",
        "view = o.bound_box[6]; o.data.vertices[7].co.z = 5; add(); print(view[:])",
        "o.location.x = 5; add(); o.hide_viewport = True; update(); twin = o.copy(); print(twin.matrix_world)",
        "o.data.vertices[7].co.z = 5; o.dimensions = 1, 1, 1; print(o.scale)",
        "add(); o.parent = bpy.context.object; o.parent.scale.x = 3; apply(); update(); print(o.dimensions)",
        "o.location.x = 5; add(); bpy.context.object.parent = o; bpy.context.object.matrix_world = Matrix(); print(bpy.context.object.location)",
        "enter(); add(); bpy.context.collection.hide_viewport = True; add(size=1); print(bpy.context.selected_objects, bpy.context.object.dimensions)",
        "enter(); add(); bpy.context.scene.collection.children.unlink(bpy.context.collection); add(); print(bpy.context.object.users_collection)",
        "enter(); add(); bpy.data.collections.remove(bpy.context.collection); add(); print(bpy.context.object.users_collection)",
        "enter(); add(); print(o.users_collection); bpy.context.collection.objects.link(o); print(o.users_collection)",
        "view = o.bound_box[6]; o.data.transform(Matrix.Scale(1.5, 4)); print(view[:])",
        "size = o.dimensions\nfor v in o.data.vertices: v.co.x *= 6 / size.x",
        "corners, size = o.data.vertices, o.dimensions\nfor v in corners: v.co.x *= 6 / size.x\ndel size; add()",
        "size = o.dimensions; o.data.transform(Matrix.Scale(3, 4)); assert size.x == 2",
        "graph = bpy.context.evaluated_depsgraph_get(); add(); print(len(graph.objects))",
        "o.data.vertices.foreach_set('co', [3 * c for v in o.data.vertices for c in v.co]); add(); print(o.dimensions)",
        "o.data.vertices.foreach_set('co', [3 * c for v in o.data.vertices for c in v.co]); add(); update(); print(o.dimensions)",
        "cube = bmesh.new(); bmesh.ops.create_cube(cube, size=5); cube.to_mesh(o.data); add(); update(); print(o.dimensions)",
    ],
)  # fmt: skip
def test_what_could_tell_the_two_apart_does_not(build, stock, middle):
    script = f"""import bpy, bmesh
from mathutils import Matrix
add, apply, update = bpy.ops.mesh.primitive_cube_add, bpy.ops.object.transform_apply, bpy.context.view_layer.update
def enter():
    bpy.context.scene.collection.children.link(bpy.data.collections.new("Roof"))
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
add(); o = bpy.context.object
{middle}"""
    fast, slow = build(script), stock(script)
    assert slow.frame, slow.error
    assert fast.output == slow.output
    assert fast.frame.boxes.reach == pytest.approx(slow.frame.boxes.reach, abs=1e-5)


def test_a_script_that_always_reads_older_members_is_finished_by_blender(build):
    each = "print(bpy.data.objects[0].matrix_world[2][3]); bpy.data.objects[0].location.z = n + 1"
    built = build(f"import bpy\nfor n in range(12):\n    {CUBE}\n    {each}")
    assert built.output.split() == [f"{n}.0" for n in range(12)]


def test_a_script_that_is_run_again_has_an_empty_folder_and_its_whole_time():
    script = f"import bpy, os, time; os.mkdir('mine'); time.sleep(0.9)\nfor n in range(2): {CUBE}\nbpy.data.objects[0].dimensions"
    with (
        patch("housewright.sandbox.worker.GRACE", 0),
        Sandbox("T_1", timeout=1.7) as sandbox,
    ):
        assert len(sandbox.build(script).frame) == 2


def test_bad_arguments_get_blenders_own_error(build, stock):
    script = "import bpy\nbpy.ops.mesh.primitive_cube_add(location=(1, 2))"
    assert build(script).error == stock(script).error != ""


@pytest.mark.parametrize(
    "difference",
    ["f.TESTED = (3, 6), (4, 2)", "f.CUBE['rounded'] = False", "f.APPLY['location'] = False"],
)
def test_it_is_off_in_a_blender_that_it_does_not_know(build, difference):
    script = f"import housewright.scene.script.fast_path as f\nprint(f.suits(''))\n{difference}\nprint(f.suits(''))"
    assert build(script).output == "True\nFalse\n"


def test_it_is_on_in_the_blender_program_and_agrees_there(blender_program):
    with (
        Sandbox("T_1", program=blender_program) as fast,
        stock_sandbox("T_1", program=blender_program) as slow,
    ):
        script = random_script(3)
        assert updates_saved(fast.build(script), slow.build(script)) > 0


def test_a_mistyped_setting_is_refused(monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_FAST_OPERATORS", "of")
    with pytest.raises(HousewrightError, match="Set it to 0 for off"):
        Sandbox("T_1")
