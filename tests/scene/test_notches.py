"""A member that is cut to less than its box is judged by what is left."""

import numpy as np
import pytest
from housewright.validation.frame.frame import write_submission
from housewright.validation.frame.judging import judge
from housewright.validation.frame.submission import read_submission

FLOOR = """
import bpy
def prism(name, outline, y0, y1):
    n = len(outline)
    faces = [range(n), range(n, 2 * n), *((i, (i + 1) % n, (i + 1) % n + n, i + n) for i in range(n))]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(x, y, z) for y in (y0, y1) for x, z in outline], [], [list(f) for f in faces])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new(name, mesh))
for x in (0, 3.6):
    prism("Sill", [(x, 0), (x + 0.14, 0), (x + 0.14, 0.3), (x, 0.3)], -0.1, 1.7)
a, b, z = {start}, {end}, 0.3 + {cut}
for n in range(5):
    under = [(a, 0.3), (a, z), (b, z), (b, 0.3)] * (n == 2)
    prism(f"Joist_{{n}}", [(0, 0.3), *under, (3.74, 0.3), (3.74, 0.535), (0, 0.535)], n * 0.4, n * 0.4 + 0.038)
"""


def judged(build, start, end, cut):
    frame = build(FLOOR.format(start=start, end=end, cut=cut)).frame
    assert list(frame.notches) == ["Joist_2"]
    return judge(read_submission(write_submission(frame)))


def test_a_notch_at_mid_span_leaves_a_quarter_of_the_strength_with_half_of_the_depth(build):
    verdict = judged(build, 1.8, 1.94, 0.235 / 2)
    whole, cut = (verdict.loads.members[f"Joist_{n}"].utilisation for n in (1, 2))
    assert cut == pytest.approx(4 * whole, rel=0.02)
    (finding,) = verdict.findings_of("span_limits")
    assert (finding.members, "cut to 38 × 11" in finding.message) == (["Joist_2"], True)


def test_near_a_support_a_notch_is_judged_in_shear(build):
    assert judged(build, 0.16, 0.2, 0.235 / 4).tests["span_limits"]
    verdict = judged(build, 0.145, 0.15, 0.2)
    shear = 50 * 0.04788 * 0.4 * 3.48 / 2
    joist = verdict.loads.members["Joist_2"]
    assert joist.utilisation >= 0.98 * 1.5 * shear / (0.038 * 0.035 * 180 * 6.8948)
    assert not verdict.tests["span_limits"]


def test_a_round_post_has_a_circles_section(build):
    frame = build("import bpy; bpy.ops.mesh.primitive_cylinder_add(radius=0.1, depth=2)").frame
    (corners,) = frame.notches["Cylinder"]
    width, depth = sorted(np.linalg.norm(corners[[1, 3]] - corners[0], axis=1), reverse=True)
    assert width * depth**3 / 12 == pytest.approx(np.pi * 0.2**4 / 64, rel=0.05)


def test_a_bevel_or_a_plumb_cut_is_no_notch(house, build):
    script = """import bpy
bpy.ops.mesh.primitive_cube_add(scale=(2, 0.019, 0.1))
bpy.context.object.modifiers.new("Bevel", "BEVEL").width = 0.003"""
    assert build(script).frame.notches == house("hip").notches == {}
