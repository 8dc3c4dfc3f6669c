"""The smallest script that shows whether a Blender can build a house."""

from ...base.errors import HousewrightError
from ...scene.job import Build
from ...validation.frame.frame import Frame

ONE_SILL = """\
import bpy
bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.05))
bpy.context.object.name = "Sill_01"
bpy.context.object.scale = (2, 0.2, 0.1)
"""
SIZES = [0.1, 0.2, 2.0]  # m
CURE = "Update Housewright, or set BLENDER_PATH to a Blender from 4.5 to 5.3."


def require_one_sill(build: Build) -> Frame:
    blender = f"Blender {build.versions.get('blender', '')}".strip()
    if build.frame is None:
        said = build.error.strip().rpartition("\n")[2]
        raise HousewrightError(f"{blender} started, but failed a small script: {said} {CURE}")
    if (sizes := sorted((2 * build.frame.boxes.half).round(4).ravel().tolist())) != SIZES:
        raise HousewrightError(f"{blender} built a sill of {sizes} m, and not {SIZES} m. {CURE}")
    return build.frame
