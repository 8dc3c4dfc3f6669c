"""What is shown beside a house: the task's views around it, and its code in the Text Editor."""

import math
from pathlib import Path
from typing import Any

import bpy

from .units import unit

MARK, CODE_MARK = "housewright_view", "housewright_code"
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
    """Places a view. `size` is its longer side; its point `anchor`, 0 to 1, is on the ground."""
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


def show_code(name: str, code: str, line: int | None, open_editor: bool) -> None:
    """Shows code in the Text Editor. A block that the user has edited is never written over."""
    text = next(
        (text for text in bpy.data.texts if text.get(CODE_MARK) and text.as_string() == code), None
    )
    if text is None:
        text = bpy.data.texts.new(name)
        text.from_string(code)
        text[CODE_MARK] = True
    row = min((line or 1) - 1, len(text.lines) - 1)
    text.select_set(row, 0, row, -1 if line else 0)
    bpy.context.scene.housewright.text = text

    windows = bpy.context.window_manager.windows
    editors = [
        area for window in windows for area in window.screen.areas if area.type == "TEXT_EDITOR"
    ]
    if not editors and open_editor and not bpy.app.background:
        bpy.ops.wm.window_new()
        editors = [windows[-1].screen.areas[0]]
        editors[0].type = "TEXT_EDITOR"
    for editor in editors[:1]:
        editor.spaces.active.text, editor.spaces.active.top = text, max(row - 8, 0)
        editor.spaces.active.show_line_numbers = True
