"""Finds and removes the plan's objects: those that carry our tags and lie in its collection.

One that a user moves to another collection is theirs from then on.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

import bpy

from .properties import layout_state

ROOM, TYPE, LEVEL, SHIFT = (f"housewright_{name}" for name in ("room", "type", "level", "shift"))
TRIM = "housewright_trim"  # walls, doors and labels, which are drawn anew at each scoring


def tagged(tag: str) -> list[Any]:
    collection = layout_state().collection
    return [each for each in collection.all_objects if tag in each] if collection else []


def rooms() -> dict[str, Any]:
    """By id. A copy of a room goes by its object's name."""
    found: dict[str, Any] = {}
    for each in sorted(tagged(ROOM), key=lambda each: (len(each.name), each.name)):
        id = " ".join(str(each[ROOM]).split())
        found[id if id not in found else each.name] = each
    return found


def digest() -> str:
    """Changes with all that a score depends on. It is quick enough to call while drawing."""
    facts: list[Any] = [layout_state().case, layout_state().cases]
    for id, room in rooms().items():
        points = getattr(room.data, "vertices", ())
        numbers = [v for row in (*room.matrix_world, *(p.co for p in points)) for v in row]
        facts += [id, room.get(TYPE), room.get(LEVEL), [round(v, 4) + 0.0 for v in numbers]]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def home() -> Any:
    """The plan's collection, made or brought back into the scene as needed."""
    stored, root = layout_state(), bpy.context.scene.collection
    if stored.collection is None:
        stored.collection = bpy.data.collections.new("Floor Plan")
    if stored.collection not in root.children_recursive:
        root.children.link(stored.collection)
    return stored.collection


def remove(objects: Iterable[Any]) -> None:
    """What a user has parented to them stays where it is."""
    going = set(objects)
    for each in bpy.data.objects:
        if each.parent in going and each not in going:
            place = each.matrix_world.copy()
            each.parent, each.matrix_world = None, place
    data = {each.data for each in going if each.data}
    bpy.data.batch_remove(list(going))
    bpy.data.batch_remove([each for each in data if not each.users])
