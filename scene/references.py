"""A task's views as image empties around the model."""

import math
from pathlib import Path
from typing import Any

import bpy

from .units import unit

MARK = "housewright_view"
# Each view's turn about Z. It stands behind the house, so that its own camera sees both.
TURNS = {"front": 0.0, "right": math.pi / 2, "back": math.pi, "left": -math.pi / 2}
CLEARANCE = 1.5  # m


def placed() -> bool:
    return any(collection.get(MARK) for collection in bpy.context.scene.collection.children)


def place(
    view: str,
    file: Path,
    size: float,
    anchor: tuple[float, float],
    centre: tuple[float, float],
    depth: float,
) -> None:
    """`size` is the picture's longer side; its point `anchor`, in 0 to 1, goes on the ground."""
    image = bpy.data.images.load(str(file))
    image.pack()
    empty: Any = bpy.data.objects.new(f"{view.title()} View", None)
    empty.empty_display_type, empty.data, empty.empty_display_size = "IMAGE", image, size / unit()
    empty.empty_image_offset = (-anchor[0], -anchor[1])
    empty.empty_image_side = "FRONT"
    turn, away = TURNS[view], depth / 2 + CLEARANCE
    empty.rotation_euler = (math.pi / 2, 0, turn)
    empty.location = (centre[0] - math.sin(turn) * away, centre[1] + math.cos(turn) * away, 0)
    empty.location /= unit()
    image[MARK] = empty[MARK] = view
    _collection().objects.link(empty)


def remove() -> None:
    root = bpy.context.scene.collection
    empties = [each for each in root.all_objects if each.get(MARK)]
    bpy.data.batch_remove(empties)
    homes = [each for each in root.children if each.get(MARK)]
    for home in homes:
        del home[MARK]  # what else the user put there stays
    bpy.data.batch_remove([home for home in homes if not (home.objects or home.children)])
    bpy.data.batch_remove(
        [image for image in bpy.data.images if image.get(MARK) and not image.users]
    )


def _collection() -> Any:
    root = bpy.context.scene.collection
    if not placed():
        views = bpy.data.collections.new("Task Views")
        views[MARK] = True
        root.children.link(views)
    return next(collection for collection in root.children if collection.get(MARK))
