"""Seeded random scripts, and how their runs with and without the fast path differ."""

import json
import os
import random
from unittest.mock import patch

import numpy as np
from housewright.sandbox.sandbox import Sandbox

STEPS = 30
# Single precision: the two ways round differently, and scaling again and again magnifies that.
TOLERANCE = {"rtol": 2e-5, "atol": 2e-5}
# Spelt so that the fast path, which stands back for a script with handlers, does not see it.
COUNT_UPDATES = """\
updates = []
getattr(bpy.app, "handlers").depsgraph_update_post.append(lambda *_: updates.append(1))
"""
OPENING = f"""\
import bpy, bmesh, json, numpy
from mathutils import Matrix, Vector
{COUNT_UPDATES}
C, D, ops = bpy.context, bpy.data, bpy.ops
facts, numbers, held = [], [], []
def note(value): numbers.extend(numpy.ravel(numpy.array(value, float)).tolist())
def old(n): others = [each for each in D.objects if each != o] or [o]; return others[n % len(others)]
def collection(name, linked):
    if name not in D.collections:
        D.collections.new(name)
        if linked: C.scene.collection.children.link(D.collections[name])
    return D.collections[name]
def move(o, to):
    for each in o.users_collection: each.objects.unlink(o)
    to.objects.link(o)
def enter(name): collection(name, True); C.view_layer.active_layer_collection = C.view_layer.layer_collection.children[name]
def edit(change):
    ops.object.mode_set(mode="EDIT")
    try: change()
    finally: ops.object.mode_set(mode="OBJECT")
"""
ENDING = """
for o in D.objects:
    facts.append([o.name, o.select_get(), o == C.object, o.parent and o.parent.name, [c.name for c in o.users_collection]])
    note([*o.location, *o.rotation_euler, *o.scale]); note(o.matrix_parent_inverse)
    if o.type == "MESH":
        m = o.data
        facts.append([m.name, m.users, sorted(m.attributes.keys()), m.uv_layers.keys(), [list(p.vertices) for p in m.polygons],
                      [list(e.vertices) for e in m.edges], [[e.select for e in part] for part in (m.vertices, m.edges, m.polygons)]])
        note([v.co for v in m.vertices]); note([uv.uv for layer in m.uv_layers for uv in layer.data])
print(); print(json.dumps([facts, numbers, len(updates)]))
"""


def random_script(seed):
    pick = random.Random(seed)

    def one(*choices):
        return pick.choice(choices)

    def triple(low=0.3, high=1.8):
        return tuple(round(pick.uniform(low, high), 2) for _ in range(3))

    def some(share=0.5, **options):
        return ", ".join(f"{k}={v}" for k, v in options.items() if pick.random() < share)

    def place():
        at = triple(-5, 5)
        return some(
            location=one(at, list(at), f"Vector({at})"), rotation=triple(-3, 3), scale=triple()
        )

    def call(operator, *options):
        return f"facts.append(sorted(ops.{operator}({', '.join(filter(None, options))})))"

    def add(kind="cube", options=""):
        options = options or some(size=one(1, 0.5, 3))
        return call(f"mesh.primitive_{kind}_add", place(), options) + "; o = C.object"

    def other_primitive():
        fill, reach = repr(one("NGON", "TRIFAN", "NOTHING")), one(0.2, 1.5)
        kind, options = one(
            ("cylinder", f"vertices=6, {some(radius=reach, depth=3, end_fill_type=fill)}"),
            ("cone", f"vertices=5, {some(radius1=reach, radius2=0.1, depth=3, end_fill_type=fill)}"),
            ("circle", f"vertices=5, {some(radius=reach, fill_type=fill)}"),
            ("ico_sphere", f"subdivisions=1, {some(radius=reach)}"),
            ("grid", f"x_subdivisions=2, y_subdivisions=1, {some(size=reach)}"),
            ("plane", f"size={reach}, {some(calc_uvs=False, align=repr('CURSOR'))}"),
        )  # fmt: skip
        return add(kind, options)

    def apply():
        flags = {
            part: one(True, False)
            for part in ("location", "rotation", "scale", "properties", "isolate_users")
        }
        return call(
            "object.transform_apply",
            one(some(**flags), "scale=True", "location=False", "location=False, rotation=False"),
        )

    def earlier():
        return f"old({pick.randrange(9)})"

    def any_object():
        return one("o", earlier())

    def read(owner):
        return f"note({owner}.{one('matrix_world', 'matrix_world', 'dimensions', 'dimensions', 'matrix_local', 'location')})"

    common = [
        *[add] * 4, *[apply] * 3,
        lambda: f"o.scale = {triple()}",
        lambda: f"{any_object()}.location = {triple(-3, 3)}",
        lambda: f"o.rotation_euler = {triple(-3, 3)}",
        lambda: f"o.dimensions = {triple()}",
        lambda: read("o"),
    ]  # fmt: skip
    rare = [
        lambda: add("cube", some(size=one(0, -1, "'1'", 1), calc_uvs=one(True, False), align=one("'WORLD'", "'CURSOR'", "'VIEW'"), enter_editmode=one(False, True))),
        lambda: call("mesh.primitive_cube_add", f"scale={one((0, 0, 0), (1, -1, 2), (1, 2), 'numpy.ones(3)')}") + "; o = C.object",
        other_primitive,
        lambda: call("mesh.primitive_torus_add", "major_segments=4, minor_segments=3", some(location=triple())) + "; o = C.object",
        lambda: call("mesh.primitive_cube_add", "'EXEC_DEFAULT'", place()) + "; o = C.object",
        lambda: f"o = D.objects.new('Joist', {any_object()}.data.copy()); o.location = {triple()}; C.collection.objects.link(o)",
        lambda: f"C.scene.unit_settings.{one('scale_length = 0.5', 'use_separate = True')}",
        lambda: call("object.empty_add", place()),
        lambda: read(any_object()),
        lambda: f"note({any_object()}.bound_box)",
        lambda: f"note(getattr({any_object()}, 'matrix' + '_world'))",
        lambda: f"note({any_object()}.evaluated_get(C.evaluated_depsgraph_get()).dimensions)",
        lambda: add() + "; facts.append(sorted(each.name for each in C.view_layer.depsgraph.objects))",
        lambda: f"facts.append([{any_object()}.visible_get(), sorted(each.name for each in C.selected_objects)])",
        lambda: f"held.append({any_object()}.{one('matrix_world', 'dimensions', 'matrix_world.translation', 'bound_box[6]')})",
        lambda: add() + f"; held.append(o.{one('dimensions', 'bound_box[6]')}); o.data.transform(Matrix.Scale(1.5, 4))",
        lambda: f"{any_object()}.dimensions{one(f' = {triple()}', '.x = 0.7')}",
        lambda: f"{any_object()}.{one('matrix_world', 'matrix_local', 'matrix_basis')} = Matrix.Translation({triple()})",
        lambda: "o.matrix_world = Matrix.Rotation(0.4, 4, 'X') @ o.matrix_world",
        lambda: f"{any_object()}.scale.x *= -1",
        lambda: f"o.rotation_mode = {one('QUATERNION', 'ZXY', 'XYZ')!r}",
        lambda: f"o.{one('delta_location', 'delta_scale', 'delta_rotation_euler')} = {triple()}",
        lambda: f"o.name = 'Stud_{pick.randrange(3)}'",
        lambda: f"{any_object()}.data.{one('vertices[0].co.x -= 0.4', 'transform(Matrix.Scale(1.5, 4))')}",
        lambda: "o.data.vertices.foreach_set('co', [c * 1.5 for v in o.data.vertices for c in v.co]); o.data.update()",
        lambda: f"o.data = {any_object()}.data",
        lambda: f"C.scene.cursor.{one('location', 'rotation_euler')} = {triple()}",
        lambda: "C.view_layer.update()",
        lambda: "C.view_layer.update(); " + read(any_object()),
        lambda: call("object.select_all", f"action={one('SELECT', 'DESELECT', 'DESELECT', 'INVERT')!r}"),
        lambda: call("object.select_all", "action='DESELECT'") + "; o.select_set(True)",
        lambda: f"{any_object()}.select_set({one(True, False)})",
        lambda: f"o = C.view_layer.objects.active = {any_object()}",
        lambda: f"{any_object()}.{one('hide_viewport = %s', 'hide_set(%s)', 'hide_select = %s') % one(True, True, False)}",
        lambda: f"move({any_object()}, collection{one(('Walls', True), ('Loose', False))})",
        lambda: f"enter('Roof'); {one('pass', 'C.collection.hide_viewport ^= True', 'C.view_layer.active_layer_collection.exclude = True')}",
        lambda: f"held.clear(); enter('Roof'); {add()}; {one('D.collections.remove', 'C.scene.collection.children.unlink')}(C.collection); {add()}",
        lambda: f"collection('Walls', True).objects.link({any_object()})",
        lambda: f"facts.append([each.name for each in {any_object()}.users_collection])",
        lambda: call(f"transform.{one('translate', 'resize')}", f"value={triple()}"),
        lambda: call("object.duplicate", some(linked=True)) + one("", "; o = C.object"),
        lambda: call("object.duplicate_move", f"TRANSFORM_OT_translate=dict(value={triple()})"),
        lambda: f"o = {any_object()}.copy(); C.collection.objects.link(o)",
        lambda: f"{any_object()}.select_set(True); " + call("object.join") + "; o = C.object; held.clear()",
        lambda: f"{earlier()}.parent = o",
        lambda: f"o.parent = {earlier()}",
        lambda: f"p = {earlier()}; o.parent = p; o.matrix_parent_inverse = p.matrix_world.inverted_safe()",
        lambda: f"{any_object()}.select_set(True); " + call("object.parent_set", some(keep_transform=True)),
        lambda: call("object.parent_clear", "type='CLEAR_KEEP_TRANSFORM'"),
        lambda: call("object.origin_set", f"type={one('ORIGIN_CURSOR', 'ORIGIN_GEOMETRY')!r}"),
        lambda: f"edit(lambda: ops.transform.{one('translate', 'resize')}(value={triple()}))",
        lambda: f"edit(lambda: bmesh.ops.translate(mesh := bmesh.from_edit_mesh(C.object.data), verts=mesh.verts[:], vec={triple()}))",
        lambda: call("object.mode_set", f"mode={one('OBJECT', 'OBJECT', 'EDIT')!r}"),
        lambda: f"{any_object()}.modifiers.new('More', {one('ARRAY', 'MIRROR', 'SOLIDIFY')!r})",
        lambda: f"{earlier()}.modifiers.new('More', 'MIRROR').mirror_object = o",
        lambda: f"{any_object()}.modifiers.clear()",
        lambda: call("object.convert", "target='MESH'"),
        lambda: f"{any_object()}.data.materials.append(D.materials.new('Pine'))",
        lambda: f"p = {any_object()}.data.polygons[0]; note([*p.normal, *p.center, p.area])",
        lambda: call("object.modifier_apply", "modifier='More'"),
        lambda: f"o.constraints.new('COPY_LOCATION').target = {earlier()}",
        lambda: f"with C.temp_override(selected_editable_objects=[{any_object()}]): {apply()}",
        lambda: "held.clear(); " + one(call("object.delete"), f"D.objects.remove({any_object()})") + "; o = C.object",
        lambda: f"held.clear(); ops.wm.{one('read_factory_settings', 'read_homefile')}({some(use_empty=True)}); " + add(),
        lambda: "held.clear(); ops.object.select_all(action='SELECT'); ops.object.delete(); " + add(),
    ]  # fmt: skip
    # A few unusual things a script, so that each meets the fast path and not Blender's own.
    chosen = pick.sample(rare, one(2, 4, 8))
    steps = [add(), *(pick.choice(one(common, common, chosen))() for _ in range(STEPS))]
    read_all = "for each in D.objects: note(each.matrix_world); note(each.dimensions)"
    steps += one([], [read_all], ["C.view_layer.update()", read_all])
    guarded = [
        f"try:\n    {step}\nexcept Exception as e: facts.append(repr(e))\nfor n in range(len(held)): note(held[n])"
        for step in steps
    ]
    return OPENING + "\n".join(guarded) + ENDING


def stock_sandbox(*arguments, **named):
    with patch.dict(os.environ, HOUSEWRIGHT_FAST_OPERATORS="0"):
        return Sandbox(*arguments, **named)


def updates_saved(fast, stock):
    """By the fast one of two builds of a random script. They must agree in all else."""
    assert (fast.failure, fast.error) == (stock.failure, stock.error)
    ours, theirs = (json.loads(built.output.splitlines()[-1]) for built in (fast, stock))
    for our_fact, fact in zip(ours[0], theirs[0], strict=True):
        assert our_fact == fact, (our_fact, fact)
    np.testing.assert_allclose(ours[1], theirs[1], **TOLERANCE)
    if stock.frame:
        assert (fast.frame.names, fast.frame.warnings) == (stock.frame.names, stock.frame.warnings)
        # A sheared piece has several boxes that are as small, so only their volumes must agree.
        volumes = [built.frame.boxes.half.prod(axis=1) for built in (fast, stock)]
        np.testing.assert_allclose(*volumes, rtol=2e-3, atol=1e-6)
        np.testing.assert_allclose(fast.frame.boxes.centres, stock.frame.boxes.centres, atol=1e-4)
    return theirs[2] - ours[2]
