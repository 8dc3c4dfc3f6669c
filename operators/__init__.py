"""Thin operators: read properties, call one function, report.

Each imports its work only when it runs, so that enabling the add-on is instant.
"""

import bpy

from . import agent, attempts, results, scripts, setup, task

_register, _unregister = bpy.utils.register_classes_factory(
    [cls for module in (task, agent, scripts, results, attempts, setup) for cls in module.CLASSES]
)


def register() -> None:
    _register()


def unregister() -> None:
    agent.stop()
    setup.stop()
    _unregister()
