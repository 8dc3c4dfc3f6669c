"""`blender --command housewright …`."""

from collections.abc import Callable
from typing import Any

import bpy

_handles: list[Any] = []


def register(main: Callable[[list[str]], int]) -> None:
    # The wheel has no command line, and crashes at exit if a command is still registered.
    if bpy.app.binary_path:
        _handles.append(bpy.utils.register_cli_command("housewright", main))


def unregister() -> None:
    while _handles:
        bpy.utils.unregister_cli_command(_handles.pop())
