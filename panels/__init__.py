"""The Housewright tab of the sidebar, and the viewport overlay. Both draw from cached data."""

import bpy

from . import (
    agent,
    attempts,
    cut_list,
    home,
    home_cache,
    layout,
    member,
    overlay,
    results,
    setup,
    task,
    task_cache,
    track,
    watcher,
)

_MODULES = (track, task, agent, results, member, attempts, cut_list, layout, home, setup)
_register, _unregister = bpy.utils.register_classes_factory(
    [cls for module in _MODULES for cls in module.CLASSES]
)
_SERVICES = (task_cache, home_cache, watcher, overlay)


def register() -> None:
    for service in _SERVICES:
        service.register()
    _register()


def unregister() -> None:
    _unregister()
    for service in _SERVICES:
        service.unregister()
