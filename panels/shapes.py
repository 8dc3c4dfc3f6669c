"""The overlay's geometry, on the GPU."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from scipy.spatial import cKDTree

from ..sidebar.judging import house_centre
from ..validation.frame.building.outlines import EDGES, ENDS
from ..validation.frame.geometry.boxes import FACES, Boxes
from ..validation.frame.roles import CATEGORIES
from .scene_cache import SceneCache
from .widgets import Colour, colour_of, loads_in

FAILING, SOUND = (0.95, 0.08, 0.05, 0.85), (0.15, 0.7, 0.25, 0.12)
FOLLOWING = (1.0, 0.5, 0.05, 0.6)  # fails only because another member does
NEW, CLEAR = (0.1, 0.9, 0.3, 0.8), (0.0, 0.0, 0.0, 0.0)
MOVING, GHOST = (0.2, 0.55, 1.0, 0.6), (0.4, 0.85, 1.0, 0.7)
THROUGH = 0.35  # how much a failing member shows through what hides it
SAME_PLACE = 0.002  # m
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


def draw_colours(cache: SceneCache, mode: str, verdict: dict[str, Any]) -> None:
    assert cache.snapshot
    frame, inspection = cache.snapshot.frame, cache.snapshot.inspection
    if mode in ("VERDICT", "LOAD") and cache.snapshot.stale:
        return
    if mode not in cache.drawings:
        through = frame.boxes[:0]
        if mode == "ROLE" and inspection:
            colours = [BY_ROLE.get(inspection.role(name), NO_ROLE) for name in frame.names]
        elif mode == "LOAD" and loads_in(verdict):
            colours = [colour_of(loads_in(verdict).get(name), verdict) for name in frame.names]
        elif mode == "CHANGES" and (before := cache.previous):
            colours = [CLEAR if is_old else NEW for is_old in _among(frame.boxes, before.boxes)]
            through = before.boxes[~_among(before.boxes, frame.boxes)]
        elif mode == "VERDICT":
            colours = list(map(_blame(verdict), frame.names))
            through = frame.boxes[np.array([each == FAILING for each in colours], bool)]
        else:
            return
        faint = [(*FAILING[:3], THROUGH)] * len(through)
        cache.drawings[mode] = _batch(frame.boxes, colours), _batch(through, faint)
    on_top, hidden = cache.drawings[mode]
    _draw(hidden, "NONE")
    _draw(on_top, "LESS_EQUAL")


def draw_deformed(cache: SceneCache, share: float, verdict: dict[str, Any]) -> None:
    """The members that fail or move most, in front of the house, which stays where it is."""
    assert cache.snapshot and cache.snapshot.inspection
    if "moving" not in cache.drawings:
        whole, blame = cache.snapshot.inspection.deformation, _blame(verdict)
        colours = np.array([MOVING if (c := blame(n)) == SOUND else c for n in whole.names])
        fails = np.array([blame(name) != SOUND for name in whole.names], bool)[whole.pieces.member]
        pieces = whole.pieces[fails if fails.any() else whole.noticeable]
        cache.drawings["moving"] = replace(whole, pieces=pieces), colours[pieces.member]
    part, colours = cache.drawings["moving"]
    _draw(_batch(part.boxes(share), colours), "NONE")


def draw_ghost(cache: SceneCache) -> None:
    """The task's envelope, over the middle of the house's walls."""
    now = cache.snapshot
    if not (now and now.inspection and now.reference and (envelope := now.reference.envelope)):
        return
    if "ghost" not in cache.drawings:
        quads: list[Any] = [plane.corners for plane in envelope.roofs]
        for floor in envelope.floors:
            quads.append(
                [(floor.x[i], floor.y[j], floor.height) for i, j in zip(ENDS, EDGES, strict=True)]
            )
        for each in envelope.openings:
            ends = each.centre + np.outer((-0.5, 0.5), each.facing[::-1]) * each.width
            heights = each.floor + each.sill, each.floor + each.head
            quads.append([(*ends[i], heights[j]) for i, j in zip(ENDS, EDGES, strict=True)])
        corners = np.array(quads) + (*now.inspection.centre, 0)
        cache.drawings["ghost"] = corners[:, [0, 1, 1, 2, 2, 3, 3, 0]].reshape(-1, 3).tolist()
    draw_lines(cache.drawings["ghost"], GHOST, width=2)


def _blame(verdict: dict[str, Any]) -> Callable[[str], Colour]:
    findings = verdict["findings"]
    blamed = {name: FOLLOWING for each in findings for name in each.get("consequences", ())}
    blamed |= {name: FAILING for each in findings for name in each["members"]}
    return lambda name: blamed.get(name, SOUND)


def _among(boxes: Boxes, others: Boxes) -> Any:
    """Whether each has the place and size of one of the others."""
    own, known = (np.c_[each.centres, each.reach] for each in (boxes, others))
    return cKDTree(known).query(own, p=np.inf)[0] < SAME_PLACE


def _batch(boxes: Boxes, colours: Any) -> Any:
    if not len(boxes):
        return None
    skins = Boxes(boxes.centres, boxes.axes, boxes.half + SKIN)
    points = skins.corners()[:, FACES[:, [0, 1, 2, 0, 2, 3]].ravel()].reshape(-1, 3)
    shades = (0.75 + 0.25 * np.abs(skins.axes @ LIGHT)).repeat(12, axis=1).reshape(-1, 1)
    tints = np.repeat(np.reshape(colours, (-1, 4)), 36, axis=0)
    content = {"pos": points, "color": np.c_[tints[:, :3] * shades**2, tints[:, 3]]}
    arrays: Any = {name: np.ascontiguousarray(array, np.float32) for name, array in content.items()}
    return batch_for_shader(gpu.shader.from_builtin("FLAT_COLOR"), "TRIS", arrays)


def _draw(batch: Any, depth_test: Any) -> None:
    if batch is None:
        return
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set(depth_test)
    with gpu.matrix.push_pop_projection():
        projection = gpu.matrix.get_projection_matrix()
        projection[2] -= DEPTH_BIAS * projection[3]
        gpu.matrix.load_projection_matrix(projection)
        batch.draw(gpu.shader.from_builtin("FLAT_COLOR"))
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def draw_lines(points: list[Any], colour: tuple[float, ...], width: float = LINE_WIDTH) -> None:
    """Draws lines in front of everything, since what failed is usually inside the house."""
    if points:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", (bpy.context.region.width, bpy.context.region.height))
        shader.uniform_float("lineWidth", width)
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
