"""What differs between the Blender program and the wheel when the add-on is registered."""

import atexit
from collections.abc import Callable
from functools import partial

import bpy

_undo: list[Callable[[], object]] = []


def register(main: Callable[[list[str]], int], unregister_addon: Callable[[], None]) -> None:
    if bpy.app.binary_path:
        handle = bpy.utils.register_cli_command("housewright", main)
        _undo.append(partial(bpy.utils.unregister_cli_command, handle))
    else:  # the wheel has no command line, and hangs at exit if a class is still registered
        atexit.register(unregister_addon)
        _undo.append(partial(atexit.unregister, unregister_addon))


def unregister() -> None:
    while _undo:
        _undo.pop()()
