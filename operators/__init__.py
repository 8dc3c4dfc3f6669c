"""Thin operators: read properties, call one function, report."""

import bpy

from . import agent, members

_register, _unregister = bpy.utils.register_classes_factory((*agent.CLASSES, *members.CLASSES))


def register() -> None:
    _register()


def unregister() -> None:
    agent.stop()
    _unregister()
