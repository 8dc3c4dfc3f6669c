"""Each member is where the script put it, however the script made it."""

import numpy as np
import pytest
from places import EXPECTED
from scripts import PRELUDE

TILT = np.radians(30)
# A 2 × 0.04 × 0.2 m rafter at (1, 2, 3), rising 30° along X.
GRAIN = (np.cos(TILT), 0, np.sin(TILT))
POSE = "Matrix.Translation((1, 2, 3)) @ Matrix.Rotation(-math.pi / 6, 4, 'Y')"
CUBE = """
bpy.ops.mesh.primitive_cube_add(size=1, location=(1, 2, 3), rotation=(0, -math.pi / 6, 0))
r = bpy.context.object
r.name, r.scale = 'Rafter', (2, 0.04, 0.2)
"""
POSED = f"r = timber('Rafter'); r.matrix_basis = {POSE}\n"
PARENTED = f"""
p = bpy.data.objects.new('Roof', None); house.objects.link(p); p.matrix_basis = {POSE}
r = timber('Rafter', at=(0, 0, 0)); r.parent = p
"""
IN_WORLD = f"r = timber('Rafter', at=(0, 0, 0)); r.data.transform({POSE})\n"


def edited(operation):
    return f"{IN_WORLD}bm = bmesh.new(); bm.from_mesh(r.data); {operation}; bm.to_mesh(r.data)"


IDIOMS = {
    "unapplied scale": CUBE,
    "applied transforms": CUBE + "bpy.ops.object.transform_apply()",
    "negative scale": CUBE + "r.scale.y *= -1",
    "left in edit mode": CUBE + "r.scale.x = 1; bpy.ops.object.mode_set(mode='EDIT')\n"
    "for v in bmesh.from_edit_mesh(r.data).verts: v.co.x *= 2",
    "world coordinates": IN_WORLD,
    "triangulated": edited("bmesh.ops.triangulate(bm, faces=bm.faces)"),
    "loose faces": edited("bmesh.ops.split_edges(bm, edges=bm.edges)"),
    "subdivided": edited("bmesh.ops.subdivide_edges(bm, edges=bm.edges, cuts=3, use_grid_fill=True)"),
    "vertices only": edited("bmesh.ops.delete(bm, geom=bm.edges[:], context='EDGES_FACES')"),
    "cut end": POSED + "r.data.vertices[7].co.x -= 0.15; r.data.vertices[5].co.x -= 0.15",
    "bevelled": POSED + "r.modifiers.new('b', 'BEVEL').width = 0.005",
    "scaled parent": (f"p = bpy.data.objects.new('Roof', None); house.objects.link(p)\np.matrix_basis = {POSE} "
"@ Matrix.Scale(2, 4); timber('Rafter', (1, 0.02, 0.1), (0, 0, 0)).parent = p"),
    "disabled parent": PARENTED + "p.hide_viewport = True",
    "disabled child": PARENTED + "r.hide_viewport = True",
    "delta transform": POSED + "r.location.z -= 1; r.delta_location.z = 1",
    "constraint": POSED + ("r.location.z = 0; c = r.constraints.new('LIMIT_LOCATION')\n"
"c.use_min_z, c.min_z = True, 3"),
    "driver": POSED + ("r.location.z = 0; d = r.driver_add('location', 2).driver\n"
"d.expression = '3'"),
    "shape key": POSED + ("r.location.x -= 1; r.shape_key_add(); k = r.shape_key_add(); k.value = 1\n"
"for v in k.data: v.co += r.matrix_basis.to_3x3().inverted() @ Vector((1, 0, 0))"),
    "hidden": POSED + "r.hide_set(True); r.hide_render = True",
    "disabled": POSED + "r.hide_viewport = True; house.hide_viewport = True",
    "excluded collection": POSED + ("bpy.context.view_layer.layer_collection.children[0].exclude = True"),
    "collection never linked": POSED + "bpy.context.scene.collection.children.unlink(house)",
    "nested collection": "c = bpy.data.collections.new('Roof'); house.children.link(c)\n"
    f"timber('Rafter', into=c).matrix_basis = {POSE}",
    "notched by a hidden cutter": POSED + ("c = timber('Rafter_Notch', (0.2, 1, 0.2), (1.1, 2, 2.85)); "
"c.hide_set(True)\nr.modifiers.new('b', 'BOOLEAN').object = c"),
    "ground plane beside it": POSED + "bpy.ops.mesh.primitive_plane_add(size=50)",
    "unlinked template": POSED + "bpy.data.objects.new('Rafter_Template', r.data)",
}  # fmt: skip


@pytest.mark.parametrize("script", IDIOMS.values(), ids=IDIOMS)
def test_one_rafter_in_many_idioms(build, script):
    built = build(PRELUDE + script)
    assert built.frame, built.error
    assert built.frame.names == ("Rafter",)
    boxes = built.frame.boxes
    assert boxes.centres[0] == pytest.approx((1, 2, 3), abs=1e-4)
    assert sorted(2 * boxes.half[0]) == pytest.approx([0.04, 0.2, 2], abs=1e-4)
    assert abs(boxes.axes[0, boxes.half.argmax()] @ GRAIN) == pytest.approx(1)


@pytest.mark.parametrize("file", EXPECTED)
def test_houses_have_their_members_and_bounds(house, file):
    frame, expected = house(file.split("_")[0]), EXPECTED[file]
    assert len(frame) == expected["members"]
    corners = frame.boxes.corners().reshape(-1, 3)
    past = np.r_[
        expected["bounds_min"] - corners.min(axis=0), corners.max(axis=0) - expected["bounds_max"]
    ]
    has_cut_ends = file.startswith(("hip", "farmhouse", "courtyard", "split"))
    assert past.min() > -0.001
    assert past.max() < (0.09 if has_cut_ends else 0.001)


def test_a_round_post_is_boxed_along_its_axis(build):
    boxes = build(
        "import bpy; bpy.ops.mesh.primitive_cylinder_add(radius=0.1, depth=0.15)"
    ).frame.boxes
    assert sorted(2 * boxes.half[0]) == pytest.approx([0.15, 0.2, 0.2], abs=0.002)
    assert boxes.reach[0, 2] == pytest.approx(0.075)


def test_touching_boxes_in_one_mesh_stay_apart(build):
    script = (
        "m = timber('Studs').modifiers.new('a', 'ARRAY'); m.count = 3; "
        "m.relative_offset_displace = (0, 1, 0)"
    )
    frame = build(PRELUDE + script).frame
    assert frame.names == ("Studs#1", "Studs#2", "Studs#3")
    assert frame.boxes.centres[:, 1] == pytest.approx([0, 0.04, 0.08], abs=1e-6)


def test_outside_the_collection_only_members_with_a_role_count(build):
    root = "into=bpy.context.scene.collection"
    assert build(
        PRELUDE + f"timber('Thing'); timber('Joist', {root}); timber('Tree', {root})"
    ).frame.names == ("Joist", "Thing")
    assert build(PRELUDE + f"timber('Joist', {root}); timber('Tree', {root})").frame.names == (
        "Joist",
        "Tree",
    )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("timber('Stud_7').data.vertices[0].co.x = float('nan')", "NaN or infinite"),
        ("timber('Stud_7').location.x = float('inf')", "NaN or infinite"),
        ("timber('Stud_7').scale.z = 0", "zero size"),
        (
            "house.objects.link(bpy.data.objects.new('Stud_7', bpy.data.meshes.new('m')))",
            "zero size",
        ),
    ],
)
def test_unusable_members_are_named(build, script, message):
    built = build(PRELUDE + "timber('Joist')\n" + script)
    assert built.failure == "submit_failed"
    assert message in built.error and "Stud_7" in built.error and "Joist" not in built.error


def test_a_face_on_a_missing_vertex_is_the_scripts_fault(build):
    points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    script = (
        f"m = timber('Joist').data; m.clear_geometry(); m.from_pydata({points}, [], [(0, 1, 4)])"
    )
    built = build(PRELUDE + script)
    assert built.failure == "submit_failed" and "A face of Joist names a vertex" in built.error


def test_a_script_that_builds_nothing(build):
    assert build("import bpy").failure == "export_empty"


@pytest.mark.parametrize(
    "script",
    [
        "c = bpy.data.collections.new('Parts'); house.children.link(c); timber('Stud', into=c)\n"
        "for x in (1, 2): bpy.ops.object.collection_instance_add(collection='Parts', location=(x, 0, 0))\n"
        "bpy.context.view_layer.layer_collection.children[0].children[0].exclude = True",
        "m = bpy.data.meshes.new('m'); m.from_pydata([(1, 0, 0), (2, 0, 0)], [], [])\n"
        "p = bpy.data.objects.new('Studs', m); house.objects.link(p); p.instance_type = 'VERTS'\n"
        "timber('Stud').parent = p",
    ],
    ids=["collection", "vertices"],
)
def test_instances_are_members_and_their_hidden_prototype_is_not(build, script):
    script = script.replace(
        "bpy.context.view_layer.layer_collection.children[0].children[0].exclude = True",
        "bpy.context.view_layer.layer_collection.children[0].children[0].exclude = True",
    )
    assert sorted(build(PRELUDE + script).frame.boxes.centres[:, 0]) == [1, 2]
