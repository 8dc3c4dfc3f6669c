"""The overlay's geometry, on the GPU."""

from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..base.errors import FrameError
from ..sidebar.judging import house_centre
from ..validation.frame.geometry.boxes import FACES, Boxes
from ..validation.frame.roles import CATEGORIES, Role
from ..validation.frame.structure import Structure
from .scene_cache import SceneCache
from .widgets import colour_of, loads_in

FAILING, SOUND = (0.95, 0.08, 0.05, 0.85), (0.15, 0.7, 0.25, 0.12)
FOLLOWING = (1.0, 0.5, 0.05, 0.6)  # fails only because another member does
BY_CATEGORY = {
    "foundation": (0.35, 0.2, 0.1, 0.7),
    "floor": (0.1, 0.4, 0.9, 0.6),
    "walls": (0.95, 0.75, 0.15, 0.6),
    "roof": (0.65, 0.2, 0.7, 0.6),
}
BY_ROLE = {role: BY_CATEGORY[name] for name, roles in CATEGORIES.items() for role in roles}
NO_ROLE = (0.5, 0.5, 0.5, 0.6)
LIGHT = (0.25, -0.5, 0.83)
SKIN = 0.002  # m by which the colour stands out from the timber
DEPTH_BIAS = 6e-7  # a few steps of the depth buffer, which from afar are thicker than the skin
LINE_WIDTH = 3  # px


def _roles(structure: Structure) -> dict[str, Role]:
    try:
        found = zip(structure.members.copies, structure.roles.tolist(), strict=True)
    except FrameError:  # too many members overlap, which the panel reports
        return {}
    return {name: Role(role) for copies, role in found for name in copies}


def draw_colours(cache: SceneCache, mode: str, verdict: dict[str, Any] | None) -> None:
    assert cache.snapshot
    if mode != "ROLE" and (cache.snapshot.stale or not verdict):
        return
    if mode == "LOAD" and not loads_in(verdict):
        return
    shader = gpu.shader.from_builtin("FLAT_COLOR")
    if mode not in cache.drawings:
        frame = cache.snapshot.frame
        if mode == "ROLE":
            roles = _roles(cache.snapshot.structure)
            colours = [BY_ROLE.get(roles.get(name, Role.NONE), NO_ROLE) for name in frame.names]
        elif mode == "LOAD":
            colours = [colour_of(loads_in(verdict).get(name)) for name in frame.names]
        else:
            findings = (verdict or {})["findings"]
            blamed = {name: FOLLOWING for each in findings for name in each.get("consequences", ())}
            blamed |= {name: FAILING for each in findings for name in each["members"]}
            colours = [blamed.get(name, SOUND) for name in frame.names]
        skins = Boxes(frame.boxes.centres, frame.boxes.axes, frame.boxes.half + SKIN)
        points = skins.corners()[:, FACES[:, [0, 1, 2, 0, 2, 3]].ravel()].reshape(-1, 3)
        shades = (0.75 + 0.25 * np.abs(skins.axes @ LIGHT)).repeat(12, axis=1).reshape(-1, 1)
        tints = np.repeat(np.reshape(colours, (-1, 4)), 36, axis=0)
        content = {"pos": points, "color": np.c_[tints[:, :3] * shades**2, tints[:, 3]]}
        arrays: Any = {
            name: np.ascontiguousarray(array, np.float32) for name, array in content.items()
        }
        cache.drawings[mode] = batch_for_shader(shader, "TRIS", arrays)
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL")
    with gpu.matrix.push_pop_projection():
        projection = gpu.matrix.get_projection_matrix()
        projection[2] -= DEPTH_BIAS * projection[3]
        gpu.matrix.load_projection_matrix(projection)
        cache.drawings[mode].draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def draw_lines(points: list[Any], colour: tuple[float, ...]) -> None:
    """Draws lines in front of everything, since what failed is usually inside the house."""
    if points:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", (bpy.context.region.width, bpy.context.region.height))
        shader.uniform_float("lineWidth", LINE_WIDTH)
        shader.uniform_float("color", colour)
        gpu.state.blend_set("ALPHA")
        batch_for_shader(shader, "LINES", {"pos": points}).draw(shader)
        gpu.state.blend_set("NONE")


def rectangle(cache: SceneCache, sides: tuple[float, float]) -> list[Any]:
    """Returns the outline of a rectangle on the ground, centred under the house."""
    if "centre" not in cache.drawings:
        cache.drawings["centre"] = house_centre(cache.snapshot.frame) if cache.snapshot else (0, 0)
    x, y = cache.drawings["centre"]
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return [(x + a * sides[0] / 2, y + b * sides[1] / 2, 0.0) for a, b in signs]
