"""Finds the plan's objects in the scene, and removes them.

They carry our tags and lie in its collection. One that a user moves elsewhere is theirs.
"""

import hashlib
import unicodedata
from collections.abc import Iterable
from typing import Any

import bpy

from ..units import unit
from .properties import layout_state

ROOM, TYPE, LEVEL, SHIFT = (f"housewright_{name}" for name in ("room", "type", "level", "shift"))
TRIM = "housewright_trim"  # walls, doors and labels, which are drawn anew at each scoring


def tagged(tag: str) -> list[Any]:
    collection = _collection()
    return [each for each in collection.all_objects if tag in each] if collection else []


def rooms() -> dict[str, Any]:
    """Returns the rooms' objects by id. A copy of a room takes its object's name as its id."""
    found: dict[str, Any] = {}
    for each in sorted(tagged(ROOM), key=lambda each: (len(each.name), each.name)):
        id = " ".join(unicodedata.normalize("NFKC", str(each[ROOM])).split())
        found[id if id not in found else each.name] = each
    return found


def digest() -> str:
    """Hashes all that a score depends on. It is quick enough to call while drawing."""
    facts: list[Any] = [layout_state().case, layout_state().cases, *{unit()} - {1}]
    for id, room in rooms().items():
        points = getattr(room.data, "vertices", ())
        numbers = [v for row in (*room.matrix_world, *(p.co for p in points)) for v in row]
        facts += [id, room.get(TYPE), room.get(LEVEL), [round(v, 4) + 0.0 for v in numbers]]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def home() -> Any:
    """The plan's collection, made or brought back into the scene as needed."""
    stored, root = layout_state(), bpy.context.scene.collection
    if _collection() is None:
        stored.collection = bpy.data.collections.new("Floor Plan")
    if stored.collection not in root.children_recursive:
        root.children.link(stored.collection)
    return stored.collection


def reveal() -> None:
    """Shows the plan's collection, if it is hidden or excluded."""
    layers = [bpy.context.view_layer.layer_collection]
    for layer in layers:
        layers += layer.children
        if layer.collection == _collection():
            layer.exclude = layer.hide_viewport = layer.collection.hide_viewport = False


def _collection() -> Any:
    """Returns the plan's collection, or None if copied settings name that of another scene."""
    named = layout_state().collection
    holders = [scene for scene in bpy.data.scenes if named in scene.collection.children_recursive]
    return None if holders and bpy.context.scene not in holders else named


def remove(objects: Iterable[Any]) -> None:
    """Deletes objects and their unused data. What a user has parented to them stays in place."""
    going = set(objects)
    for each in bpy.data.objects:
        if each.parent in going and each not in going:
            place = each.matrix_world.copy()
            each.parent, each.matrix_world = None, place
    data = {each.data for each in going if each.data}
    bpy.data.batch_remove(list(going))
    bpy.data.batch_remove([each for each in data if not each.users])
