"""Scripts that build with operators: on the fast path, in stock Blender, and through `bpy.data`.

A script is timed from its first line until the scene is up to date after its last, so that work
which the fast path only puts off is counted. All three are the best of their runs.
"""

import re

import numpy as np
from attempts import script_of
from housewright.sandbox.sandbox import Sandbox
from random_scripts import stock_sandbox
from rows import Row, duration, faster

SCRIPTS = ("gable_ops_apply.py", "saltbox_array_modifier.py", "colonial_ops_scale.py")
RUNS = 3
TIMES_STOCK, TIMES_DATA = 30, 3
TIMED = """\
import time; started = time.perf_counter()
{}
bpy.context.evaluated_depsgraph_get()
print(time.perf_counter() - started)
"""
STUDS = """\
import bpy
house = bpy.data.collections.new("COLLECTION_NAME")
bpy.context.scene.collection.children.link(house)
for n in range(5000):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(n % 100 * 0.4, n // 100 * 3, 1.2))
    obj = bpy.context.active_object
    obj.name = f"Stud_{n:04}"
    obj.scale = 0.038, 0.089, 2.4
"""
# The dearest way, which is gable_ops_apply.py's.
APPLIED_AND_MOVED = """\
    bpy.ops.object.transform_apply(scale=True)
    for c in list(obj.users_collection):
        c.objects.unlink(obj)
    house.objects.link(obj)
"""
LARGE = {"5,000 scaled cubes": STUDS, "5,000 applied and moved cubes": STUDS + APPLIED_AND_MOVED}
DATA_HELPERS = """\
import itertools
FACES = (0, 1, 3, 2), (2, 3, 7, 6), (6, 7, 5, 4), (4, 5, 1, 0), (2, 6, 4, 0), (7, 3, 1, 5)
def new_cube(name, location, size=2):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(list(itertools.product((-size / 2, size / 2), repeat=3)), (), FACES)
    obj = bpy.data.objects.new(name, mesh)
    obj.location = location
    {}
    return obj
def bake(obj):
    obj.data.transform(obj.matrix_basis)
    obj.location, obj.rotation_euler, obj.scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
"""
ADDING = re.compile(r"bpy\.ops\.mesh\.primitive_cube_add\((.*)\)\n.*context.*\n *obj\.name = (.*)")
UNLINKING = re.compile(r"( +for c in .*users_collection.*\n)?.*objects\.unlink\(obj\)\n")


def operators(scratch):
    with Sandbox(None) as fast, stock_sandbox(None, 600) as stock:
        for name, script in [*((n, script_of(n)) for n in SCRIPTS), *LARGE.items()]:
            ours, frame = timed(fast, script, RUNS)
            if name in SCRIPTS:  # stock Blender would need a quarter of an hour for the others
                theirs, same = timed(stock, script, 1)
                assert_same(frame, same)
                yield faster(f"Running {name}", ours, theirs, "stock Blender", TIMES_STOCK)
            direct, same = timed(stock, through_data(script), RUNS)
            assert_same(frame, same)
            yield Row(
                f"Running {name}",
                duration(ours),
                f"at most {TIMES_DATA}× as long",
                ours <= TIMES_DATA * direct,
                f"`bpy.data` {duration(direct)}: {ours / direct:.1f}× as long",
            )


def through_data(script):
    """The same script with no operator for each member, which is linked once, where it belongs."""
    rewritten, found = ADDING.subn(r"obj = new_cube(\2, \1)", script)
    assert found == 1
    rewritten, moves = UNLINKING.subn("", rewritten)
    link = "" if moves else "bpy.context.collection.objects.link(obj)"
    return DATA_HELPERS.format(link) + rewritten.replace(
        "bpy.ops.object.transform_apply(scale=True)", "bake(obj)"
    )


def timed(sandbox, script, runs):
    builds = [sandbox.build(TIMED.format(script)) for _ in range(runs)]
    assert builds[0].frame, builds[0].error
    return min(float(build.output.split()[-1]) for build in builds), builds[0].frame


def assert_same(frame, other):
    assert frame.names == other.names
    for column in ("centres", "reach"):
        np.testing.assert_allclose(*(getattr(f.boxes, column) for f in (frame, other)), atol=1e-4)
