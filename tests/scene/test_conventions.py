"""Unit Scale, hidden prototypes, and houses that are not in metres with Z up."""

import numpy as np
import pytest
from housewright.tracks.frame.feedback import on_verdict
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.conventions import slips
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.rule_sets import rule_set
from labelled import LABELS, labelled
from scripts import PRELUDE

Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
NODES = f"""{PRELUDE}
stud = timber("Stud"); stud.hide_set(True)
kit = bpy.data.collections.new("Kit")
points = bpy.data.meshes.new("Points"); points.from_pydata([(n, 0, 0) for n in range(4)], [], [])
wall = bpy.data.objects.new("Wall", points); stud.users_collection[0].objects.link(wall)
kit.objects.link(stud)
tree = bpy.data.node_groups.new("Studs", "GeometryNodeTree")
for way in ("INPUT", "OUTPUT"): tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
given, out, place, real = map(tree.nodes.new, ("NodeGroupInput", "NodeGroupOutput", "GeometryNodeInstanceOnPoints", "GeometryNodeRealizeInstances"))
info = tree.nodes.new(f"GeometryNode{{KIND}}Info"); info.inputs[0].default_value = stud if KIND == "Object" else kit
for link in ((given.outputs[0], place.inputs[0]), (info.outputs[-1], place.inputs["Instance"]), (place.outputs[0], real.inputs[0]), ((real if REAL else place).outputs[0], out.inputs[0])): tree.links.new(*link)
wall.modifiers.new("Studs", "NODES").node_group = tree
timber("Hidden").hide_viewport = True
"""


def changed(frame, scale=1, turn=None):
    boxes, turn = frame.boxes, np.eye(3) if turn is None else turn
    return Frame(
        frame.names, Boxes(boxes.centres @ turn * scale, boxes.axes @ turn, boxes.half * scale)
    )


@pytest.mark.parametrize(("system", "metres"), [("IMPERIAL", 0.3048), ("NONE", 1)])
@pytest.mark.parametrize("shape", ["cube", "cylinder"])
def test_unit_scale_is_honoured(build, system, metres, shape):
    script = f"""import bpy
units = bpy.context.scene.unit_settings; units.system, units.scale_length = {system!r}, 0.3048
bpy.ops.mesh.primitive_{shape}_add(location=(10, 0, 0)); bpy.context.object.dimensions = (1, 1, 8)"""
    boxes = build(script).frame.boxes
    assert (boxes.centres[0, 0], 2 * boxes.half.max()) == pytest.approx((10 * metres, 8 * metres))


@pytest.mark.parametrize("kind", ["Object", "Collection"])
@pytest.mark.parametrize("realised", [False, True])
def test_the_hidden_prototype_of_geometry_nodes_is_no_member(build, kind, realised):
    names = build(f"KIND, REAL = {kind!r}, {realised}\n{NODES}").frame.names
    assert (names[0], [name[:4] for name in names[1:]]) == ("Hidden", ["Wall"] * 4)


@pytest.mark.parametrize(
    ("scale", "turn", "words"),
    [
        (1000, None, "millimetres"),
        (1 / 0.0254, None, "inches"),
        (100, None, "centimetres"),
        (1, Y_UP, "along Y"),
    ],
)
def test_a_slip_is_told_before_any_finding(house, scale, turn, words):
    verdict = Judge(rule_set("paper")).verdict(changed(house("hut"), scale, turn), None)
    assert words in verdict.warnings[0] and words in on_verdict(verdict, False).split("\n\n")[1]


def test_no_frame_in_metres_is_taken_for_one_and_nearly_all_on_their_sides_are():
    frames = [labelled(name) for name in LABELS]
    assert not any(map(slips, frames))
    assert np.mean([bool(slips(changed(frame, turn=Y_UP))) for frame in frames]) > 0.9
