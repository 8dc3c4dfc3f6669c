"""Blender's Unit Scale: a scene's numbers may be feet or millimetres, and ours are metres."""

from collections.abc import Iterable
from typing import Any, cast

import bpy


def unit(scene: Any = None) -> float:
    """Returns the metres in one scene unit. With no unit system, Blender shows the bare numbers."""
    settings = (scene or cast(Any, bpy.context.scene)).unit_settings
    return 1.0 if settings.system == "NONE" else float(f"{settings.scale_length:.7g}")


def is_imperial() -> bool:
    return bool(cast(Any, bpy.context.scene).unit_settings.system == "IMPERIAL")


def rescale(objects: Iterable[Any], factor: float) -> None:
    """Scales objects about the origin. Children follow their parents, and instances prototypes."""
    if factor == 1:
        return
    instanced = set()
    for each in (each for each in objects if not each.parent):
        each.location *= factor
        each.delta_location *= factor
        if each.instance_type == "COLLECTION" and each.instance_collection:
            instanced.add(each.instance_collection)
        else:
            each.scale *= factor
    for collection in instanced:
        collection.instance_offset *= factor
