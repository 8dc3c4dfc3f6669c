"""Watches the scene for edits, and keeps what the panels and the overlay show up to date."""

import json
import time
from functools import lru_cache
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..base.errors import HousewrightError
from ..operators import running
from ..operators.reporting import redraw
from ..scene import trust
from ..scene.properties import FORMAT_VERSION, state
from ..scene.units import unit
from .scene_cache import SceneCache

# An edit is read at once. The next reading waits this long, or as long as the last one took,
# so that dragging a member stays smooth.
REST = 0.15  # s


_cache = SceneCache()
_parsed = lru_cache(maxsize=1)(json.loads)


def verdict() -> dict[str, Any] | None:
    readable = state().verdict and state().format_version <= FORMAT_VERSION
    return _parsed(state().verdict) if readable else None


def scene_cache() -> SceneCache:
    """Returns the cached reading of the scene, and schedules a refresh if it is out of date."""
    if _cache.edited or (_cache.about, _cache.active) != (_about(), _active()):
        _schedule()
    return _cache


def look() -> None:
    if state().track != "frame":
        return
    if not (state().verdict or state().show_footprint or _cache.snapshot):
        _mark_seen()
        return
    from ..scene.export import objects_of
    from ..sidebar import judging
    from ..validation.frame.inspection import inspect
    from . import shapes

    _cache.shapes, start = shapes, time.monotonic()
    _cache.looking, _cache.error, _cache.member = True, "", None
    try:
        if _cache.edited or _cache.about != _about():
            _cache.snapshot, _cache.drawings, _cache.watched = None, {}, None
            if snapshot := judging.snapshot():
                _cache.snapshot = snapshot
                _cache.watched = {
                    each.session_uid for each in objects_of(snapshot.frame.names) if each
                }
        if _cache.snapshot and (active := _active()):
            own = (f"{active}#", f"{active}/")
            names = [
                name
                for name in _cache.snapshot.frame.names
                if name == active or name.startswith(own)
            ]
            _cache.pieces = len(names)
            _cache.member = inspect(_cache.snapshot.structure, names[0]) if names else None
    except HousewrightError as error:
        _cache.error = str(error)
    finally:
        bpy.context.view_layer.update()  # so that our own reading is not taken for an edit
        _cache.looking = False
        _mark_seen()
        end = time.monotonic()
        _cache.rests_until = end + max(REST, end - start)
    redraw()


def _mark_seen() -> None:
    _cache.edited, _cache.about, _cache.active = False, _about(), _active()


def _about() -> tuple[Any, ...]:
    return (
        bpy.context.scene.name,
        hash(state().judged),
        state().live,
        (state().rules, state().species, state().snow, trust.is_needed(state().rules)),
        state().show_footprint,
        unit(),
    )


def _active() -> str:
    return str(getattr(bpy.context.view_layer.objects.active, "name", ""))


def _schedule() -> None:
    if state().track == "frame" and not bpy.app.timers.is_registered(look):
        bpy.app.timers.register(look, first_interval=max(_cache.rests_until - time.monotonic(), 0))


@persistent
def _on_update(scene: Any, depsgraph: Any) -> None:
    if not _cache.looking and scene.housewright.verdict and any(map(_is_edit, depsgraph.updates)):
        _cache.edited = True
        _schedule()


def _is_edit(update: Any) -> bool:
    """Adding or deleting a member shows only as an update of its collection."""
    watched = _cache.watched is None or update.id.original.session_uid in _cache.watched
    return isinstance(update.id, bpy.types.Collection) or (
        watched and isinstance(update.id, bpy.types.Object)
    )


@persistent
def _on_undo(*_: Any) -> None:
    _cache.edited = True


@persistent
def _on_load(*_: Any) -> None:
    running.stop()  # a paused run belongs to the file that is closing
    _cache.edited, _cache.snapshot, _cache.member = True, None, None


_HANDLERS = {
    "depsgraph_update_post": _on_update,
    "undo_post": _on_undo,
    "redo_post": _on_undo,
    "load_pre": _on_load,
}


def register() -> None:
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)


def unregister() -> None:
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    if bpy.app.timers.is_registered(look):
        bpy.app.timers.unregister(look)
    vars(_cache).update(vars(SceneCache()))
