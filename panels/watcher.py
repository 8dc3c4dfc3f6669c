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
from ..scene.units import is_imperial, unit
from .scene_cache import SceneCache

# An edit is read at once. The next reading waits this long, or as long as the last one took,
# so that dragging a member stays smooth.
REST = 0.15  # s
POLL = 0.02  # s, for the work in the background


_cache = SceneCache()
_parsed = lru_cache(maxsize=1)(json.loads)


def verdict() -> dict[str, Any] | None:
    readable = state().verdict and state().format_version <= FORMAT_VERSION
    return _parsed(state().verdict) if readable else None


def scene_cache() -> SceneCache:
    """Returns the cached reading of the scene, and schedules a refresh if it is out of date."""
    if _cache.edited or (_cache.about, _cache.chosen) != (_about(), _chosen()):
        _schedule()
    return _cache


def look() -> None:
    if state().track != "frame":
        return
    if not (state().verdict or state().show_footprint or _cache.snapshot):
        _mark_seen()
        return
    from . import shapes

    _cache.shapes, start = shapes, time.monotonic()
    _cache.looking, _cache.error = True, ""
    try:
        if _cache.edited or _cache.about != _about():
            _read_scene()
        _catch_up(is_new=True)
    except HousewrightError as error:
        _cache.error = str(error)
    finally:
        bpy.context.view_layer.update()  # so that our own reading is not taken for an edit
        _cache.looking = False
        _mark_seen()
        end = time.monotonic()
        _cache.rests_until = end + max(REST, end - start)
    redraw()


def _read_scene() -> None:
    from ..scene import edits
    from ..scene.export import objects_of
    from ..sidebar import judging
    from ..validation.frame.cut_list import cut_list

    _cache.snapshot = _cache.watched = _cache.member = None
    _cache.outsiders, _cache.cuts = [], []
    if snapshot := judging.snapshot():
        others = edits.outsiders(snapshot.frame) if snapshot.task_id else []
        added = [bpy.context.view_layer.objects.active]  # it may yet be moved into the house
        watched = (*objects_of(snapshot.frame.names), *others, *added)
        _cache.snapshot, _cache.watched = snapshot, {each.session_uid for each in watched if each}
        _cache.outsiders = [each.name for each in others]
        _cache.cuts = cut_list(snapshot.frame, is_imperial())


def _catch_up(is_new: bool = False) -> bool:
    """Moves the work in the background on. Returns whether there is something new to show."""
    from ..sidebar import attempts
    from ..sidebar.background import background

    work, now = background(bpy.app.background), _cache.snapshot
    is_new |= work.advance(now)
    if work.is_busy and not bpy.app.timers.is_registered(_wait):
        bpy.app.timers.register(_wait, first_interval=POLL)
    if not is_new:
        return False
    _cache.drawings, _cache.member, _cache.repair, _cache.is_seeking = {}, None, None, False
    if now:
        key, active = (now.fingerprint, state().finding), _active()
        _cache.repair, _cache.is_seeking = work.repairs.get(key), key not in work.repairs
        _cache.previous = attempts.previous_house() if state().colour == "CHANGES" else None
        own = (f"{active}#", f"{active}/")
        names = [name for name in now.frame.names if name == active or name.startswith(own)]
        _cache.pieces, _cache.error = len(names), now.error
        if names and now.inspection:
            _cache.member = now.inspection.member(names[min(state().piece, len(names)) - 1])
    return True


def _wait() -> float | None:
    from ..sidebar.background import background

    # After an edit that has not been read yet, an answer would be about the frame before it.
    if _cache.edited or _cache.about != _about() or state().track != "frame":
        _schedule()
        return None
    try:
        is_new = _catch_up()
    except HousewrightError as error:
        _cache.error, is_new = str(error), True
    if is_new:
        _mark_seen()
        redraw()
    return POLL if background().is_busy else None


def _mark_seen() -> None:
    _cache.edited, _cache.about, _cache.chosen = False, _about(), _chosen()


def _about() -> tuple[Any, ...]:
    return (
        bpy.context.scene.name,
        hash(state().judged),
        state().live,
        (state().rules, state().species, state().snow, trust.is_needed(state().rules)),
        state().show_footprint,
        (unit(), is_imperial()),
    )


def _chosen() -> tuple[Any, ...]:
    return _active(), state().piece, state().finding, state().colour, state().shown_attempt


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
    for timer in filter(bpy.app.timers.is_registered, (look, _wait)):
        bpy.app.timers.unregister(timer)
    if _cache.shapes:
        from ..sidebar import background

        background.stop()
    vars(_cache).update(vars(SceneCache()))
