"""Blender's side of the guards: what a script's operators may do, and what it may leave behind.

The stand-in for `bpy.ops` relies on nothing within Blender's own, which is C from 5.1 on.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from types import ModuleType
from typing import Any

import bpy

from .. import stage
from .execution import call_for_script
from .fast_path import FastPath
from .surroundings import patched

Call = Callable[[str, Any, dict[str, Any]], Any]  # the operator's name, Blender's own, the options

RESETS = re.compile(
    r"wm\.(read_factory_settings|read_homefile|open_mainfile|revert_mainfile|recover_\w+)"
)
SKIPPED = re.compile(
    r"""wm\.(save_\w+|\w+_export\w*|collection_export_all|quit_blender|window_\w+|read_\w*userpref|\w+_open\w*)
    | (render|export_\w+|preferences|extensions|script|file|housewright)\.\w+
    | ed\.(undo|redo)\w* | (image|text)\.save\w* | screen\.screenshot\w* | sound\.mixdown""",
    re.VERBOSE,
)


class _Operator:
    def __init__(self, name: str, stock: Any, call: Call) -> None:
        self._name, self._stock, self._call = name, stock, call

    def __call__(self, *_: Any, **options: Any) -> Any:
        """Drops positional arguments, which would push an undo step or wait for the user."""
        return self._call(self._name, self._stock, options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stock, name)

    def __repr__(self) -> str:
        return repr(self._stock)


@contextmanager
def calls_through(call: Call) -> Iterator[None]:
    stock = bpy.ops

    def group(name: str, own: Any) -> ModuleType:
        return _proxy_module(own, lambda short, found: _Operator(f"{name}.{short}", found, call))

    bpy.ops = sys.modules["bpy.ops"] = _proxy_module(stock, group)
    try:
        yield
    finally:
        bpy.ops = sys.modules["bpy.ops"] = stock


def _proxy_module(own: Any, wrap: Callable[[str, Any], Any]) -> Any:
    module = ModuleType(own.__name__)

    def find(name: str) -> Any:
        found = getattr(own, name)
        vars(module)[name] = found if name.startswith("_") else wrap(name, found)
        return vars(module)[name]

    vars(module).update(__getattr__=find, __dir__=lambda: dir(own))
    return module


@contextmanager
def guarded_blender(
    fast_path: FastPath | None, warnings: list[str], start_up: bool
) -> Iterator[None]:
    def call(name: str, stock: Any, options: dict[str, Any]) -> Any:
        if SKIPPED.fullmatch(name):
            if (
                warning := f"Skipped bpy.ops.{name}: a script need only build the house."
            ) not in warnings:
                warnings.append(warning)
            return {"FINISHED"}
        if fast_path and (result := call_for_script(fast_path.handle, name, options)):
            return result
        if RESETS.fullmatch(name):
            call_for_script(stage.set_up)
            if start_up and not options.get("use_empty"):
                call_for_script(stage.add_start_up_objects)
            return {"FINISHED"}
        with fast_path.around_stock() if fast_path else nullcontext():
            return stock(**options)

    preferences = bpy.context.preferences
    with ExitStack() as stack:
        stack.enter_context(patched(preferences, is_dirty=preferences.is_dirty))
        # As from the factory: English names for new data, and new objects in object mode.
        stack.enter_context(patched(preferences.view, use_translate_new_dataname=False))
        edit = preferences.edit
        undo = {
            name: getattr(edit, name)
            for name in ("use_global_undo", "undo_steps", "undo_memory_limit")
        }
        stack.enter_context(
            patched(
                edit,
                use_enter_edit_mode=False,
                use_duplicate_mesh=True,
                object_align="WORLD",
                **undo,
            )
        )
        stack.enter_context(_no_lasting_registrations())
        stack.enter_context(calls_through(call))
        yield


@contextmanager
def _no_lasting_registrations() -> Iterator[None]:
    """Suspends other add-ons' handlers while the script runs, and then removes its own."""
    lists = [
        found
        for name in dir(bpy.app.handlers)
        if isinstance(found := getattr(bpy.app.handlers, name), list)
    ]
    before = [list(handlers) for handlers in lists]
    classes, register_class = [], bpy.utils.register_class

    def register(cls: Any) -> None:
        register_class(cls)
        classes.append(cls)

    try:
        for handlers in lists:
            handlers.clear()
        with (
            patched(bpy.utils, register_class=register),
            patched(bpy.app.timers, register=lambda *_, **__: None),
        ):
            yield
    finally:
        for handlers, kept in zip(lists, before, strict=True):
            handlers[:] = kept
        for cls in reversed(classes):
            if cls.is_registered:
                bpy.utils.unregister_class(cls)
