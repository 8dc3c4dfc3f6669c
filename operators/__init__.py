"""Thin operators: read properties, call one function, report.

Each imports its work only when it runs, so that enabling the add-on is instant.
"""

import bpy

from . import agent, attempts, home, layout, mending, results, running, scripts, setup, task

_MODULES = (task, running, agent, scripts, results, mending, attempts, layout, home, setup)
_register, _unregister = bpy.utils.register_classes_factory(
    [cls for module in _MODULES for cls in module.CLASSES]
)


def register() -> None:
    _register()


def unregister() -> None:
    running.stop()
    setup.stop()
    _unregister()
