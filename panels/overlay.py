"""Draws over the viewport: colours, the deformed frame, measures, a load's path and the task.

Nothing here changes the scene or a material.
"""

from itertools import pairwise
from typing import Any

import blf
import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ..scene.properties import state
from ..scene.units import unit
from . import task_cache, watcher
from .widgets import LEGEND, colour_of, loads_in, used

MARK, FOOTPRINT = (1.0, 0.85, 0.1, 1.0), (0.2, 0.7, 1.0, 1.0)
PATH = (0.1, 0.95, 0.85, 1.0)  # of the selected member's load
MOST_LABELS, LABEL_POINTS = 12, 14
TICK = 0.12  # m

_handles: list[Any] = []


def _is_shown() -> bool:
    return bool(state().track == "frame" and bpy.context.space_data.overlay.show_overlays)


def _marks() -> list[dict[str, Any]]:
    verdict, snapshot = watcher.verdict(), watcher.scene_cache().snapshot
    # Their yellow would read as a band of load, and they are not where a sagging member is.
    if state().sag or (state().colour == "LOAD" and loads_in(verdict)):
        return []
    if not (
        verdict
        and snapshot
        and not snapshot.stale
        and 0 <= state().finding < len(verdict["findings"])
    ):
        return []
    return verdict["findings"][state().finding]["marks"]


def _draw_in_space() -> None:
    view = bpy.context.space_data
    if not (_is_shown() and (state().verdict or state().show_footprint)):
        return
    cache = watcher.scene_cache()
    if not (shapes := cache.shapes):
        return
    with gpu.matrix.push_pop():
        gpu.matrix.scale_uniform(1 / unit())
        if (now := cache.snapshot) and (verdict := watcher.verdict()):
            is_bent = state().sag and now.inspection
            if state().colour != "NONE" and not (view.local_view or is_bent):
                shapes.draw_colours(cache, state().colour, verdict)
            if is_bent:
                shapes.draw_deformed(cache, state().sag, verdict)
            if state().ghost:
                shapes.draw_ghost(cache)
        if (
            cache.member
            and not state().sag
            and (active := bpy.context.active_object)
            and active.select_get()
        ):
            shapes.draw_lines([p for pair in pairwise(cache.member.route) for p in pair], PATH)
        shapes.draw_lines([point for mark in _marks() for point in _segments(mark["points"])], MARK)
        if state().show_footprint and (card := task_cache.card()) and card.footprint:
            shapes.draw_lines(_segments(shapes.rectangle(cache, card.footprint)), FOOTPRINT)


def _segments(points: list[Any]) -> list[Any]:
    """Pairs of points: a cross for a spot, a line with end ticks for a distance, or an outline."""
    if len(points) == 2:  # clear of the member that it measures
        points = [(x, y, z + 2 * TICK) for x, y, z in points]
    lines = [point for pair in pairwise(points) for point in pair]
    axes = {1: (0, 1, 2), 2: (2,)}.get(len(points), ())
    for point in points:
        for axis in axes:
            lines += [
                [c + side * TICK * (k == axis) for k, c in enumerate(point)] for side in (-1, 1)
            ]
    return lines


def _draw_labels() -> None:
    context: Any = bpy.context
    if not (_is_shown() and state().verdict):
        return
    blf.size(0, LABEL_POINTS * context.preferences.system.ui_scale)
    blf.color(0, *MARK)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0, 0, 0, 1)
    marks = _marks()
    for mark in marks[:: max(len(marks) // MOST_LABELS, 1)]:
        middle = [sum(axis) / len(axis) / unit() for axis in zip(*mark["points"], strict=True)]
        if place := location_3d_to_region_2d(context.region, context.region_data, middle):
            blf.position(0, place.x + 8, place.y + 20, 0)
            blf.draw(0, mark["label"])
    if state().colour == "LOAD" and _loads_are_shown():
        _draw_legend(context)
    blf.disable(0, blf.SHADOW)


def _loads_are_shown() -> bool:
    snapshot, view = watcher.scene_cache().snapshot, bpy.context.space_data
    return bool(
        snapshot and not (snapshot.stale or view.local_view) and loads_in(watcher.verdict())
    )


def _draw_legend(context: Any) -> None:
    """Draws the load legend at the lower left, clear of the toolbar, the active member last."""
    step = 1.5 * LABEL_POINTS * context.preferences.system.ui_scale
    left = step + sum(each.width for each in context.area.regions if each.type == "TOOLS")
    rows = [("Utilisation", None), *LEGEND]
    if (member := watcher.scene_cache().member) and (
        load := loads_in(watcher.verdict()).get(member.name)
    ):
        facts = f"{load['load']:.2f} kN, {used(load):.1%}, {load['governs']}"
        rows.append((f"{member.name}: {facts}", colour_of(load, watcher.verdict() or {})))
    for n, (label, colour) in enumerate(reversed(rows), 2):
        if colour:
            blf.color(0, *colour[:3], 1)
            blf.position(0, left, n * step, 0)
            blf.draw(0, "■")
        blf.color(0, 1, 1, 1, 1)
        blf.position(0, left + step * bool(colour), n * step, 0)
        blf.draw(0, label)


def register() -> None:
    for draw, stage in ((_draw_in_space, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
        _handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
