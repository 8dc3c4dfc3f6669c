"""Watches the scene for edits, and keeps what the panels and the overlay show up to date."""

import json
import time
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import bpy
from bpy.app.handlers import persistent

from ..base.errors import HousewrightError
from ..operators import running
from ..operators.reporting import redraw
from ..scene import trust
from ..scene.properties import FORMAT_VERSION, state
from ..scene.units import unit
from .sight import Sight

if TYPE_CHECKING:
    pass

# An edit is looked at at once. Blender then has this long to itself, or as long as the look took,
# so that dragging a member stays smooth.
REST = 0.15  # s


_sight = Sight()
_parsed = lru_cache(maxsize=1)(json.loads)


def verdict() -> dict[str, Any] | None:
    readable = state().verdict and state().format_version <= FORMAT_VERSION
    return _parsed(state().verdict) if readable else None


def sight() -> Sight:
    """The latest. If it is out of date, a new look is on its way."""
    if _sight.edited or (_sight.about, _sight.active) != (_about(), _active()):
        _schedule()
    return _sight


def look() -> None:
    if state().track != "frame":
        return
    if not (state().verdict or state().show_footprint or _sight.snapshot):
        _mark_seen()
        return
    from ..scene.export import objects_of
    from ..sidebar import judging
    from ..validation.frame.inspection import inspect
    from . import shapes

    _sight.shapes, start = shapes, time.monotonic()
    _sight.looking, _sight.error, _sight.member = True, "", None
    try:
        if _sight.edited or _sight.about != _about():
            _sight.snapshot, _sight.drawings, _sight.watched = None, {}, None
            if snapshot := judging.snapshot():
                _sight.snapshot = snapshot
                _sight.watched = {
                    each.session_uid for each in objects_of(snapshot.frame.names) if each
                }
        if _sight.snapshot and (active := _active()):
            own = (f"{active}#", f"{active}/")
            names = [
                name
                for name in _sight.snapshot.frame.names
                if name == active or name.startswith(own)
            ]
            _sight.pieces = len(names)
            _sight.member = inspect(_sight.snapshot.structure, names[0]) if names else None
    except HousewrightError as error:
        _sight.error = str(error)
    finally:
        bpy.context.view_layer.update()  # so that our own reading is not taken for an edit
        _sight.looking = False
        _mark_seen()
        end = time.monotonic()
        _sight.rests_until = end + max(REST, end - start)
    redraw()


def _mark_seen() -> None:
    _sight.edited, _sight.about, _sight.active = False, _about(), _active()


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
        bpy.app.timers.register(look, first_interval=max(_sight.rests_until - time.monotonic(), 0))


@persistent
def _on_update(scene: Any, depsgraph: Any) -> None:
    if not _sight.looking and scene.housewright.verdict and any(map(_is_edit, depsgraph.updates)):
        _sight.edited = True
        _schedule()


def _is_edit(update: Any) -> bool:
    """Adding or deleting a member shows only as an update of its collection."""
    watched = _sight.watched is None or update.id.original.session_uid in _sight.watched
    return isinstance(update.id, bpy.types.Collection) or (
        watched and isinstance(update.id, bpy.types.Object)
    )


@persistent
def _on_undo(*_: Any) -> None:
    _sight.edited = True


@persistent
def _on_load(*_: Any) -> None:
    running.stop()  # a paused run belongs to the file that is closing
    _sight.edited, _sight.snapshot, _sight.member = True, None, None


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
    vars(_sight).update(vars(Sight()))
