"""The chosen task's text and thumbnails, loaded by a timer so that drawing never waits."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews

from ..base.errors import HousewrightError
from ..operators.reporting import redraw
from ..scene.properties import chosen_pack, state

THUMBNAIL = 256  # px


@dataclass(frozen=True)
class Card:
    task_id: str = ""
    description: str = ""
    icons: dict[str, int] = field(default_factory=dict)  # by view
    error: str = ""


_cards: dict[tuple[Path | None, str], Card] = {}  # only the current one
_previews: list[Any] = []


def current() -> Card | None:
    """None while it is loading."""
    card = _cards.get(_key())
    if card is None and not bpy.app.timers.is_registered(_load):
        bpy.app.timers.register(_load)
    return card


def forget() -> None:
    if bpy.app.timers.is_registered(_load):
        bpy.app.timers.unregister(_load)
    _release()


def _key() -> tuple[Path | None, str]:
    return chosen_pack(), state().task_id


def _release() -> None:
    _cards.clear()
    while _previews:
        bpy.utils.previews.remove(_previews.pop())


def _load() -> None:
    from ..harness.frame.workbench import chosen_task

    _release()
    _previews.append(previews := bpy.utils.previews.new())
    try:
        catalog, task = chosen_task()
        with tempfile.TemporaryDirectory() as folder:
            for view, path in catalog.save_views(task, Path(folder)).items():
                _fill(previews.new(view), path)
        card = Card(
            task.id, task.description, {view: preview.icon_id for view, preview in previews.items()}
        )
    except HousewrightError as error:
        card = Card(error=str(error))
    _cards[_key()] = card
    redraw()


def _fill(preview: Any, path: Path) -> None:
    """From pixels: `previews.load` would read the file later, and leave a thumbnail on disk."""
    import numpy as np
    from PIL import Image

    with suppress(OSError), Image.open(path) as picture:
        picture.thumbnail((THUMBNAIL, THUMBNAIL))
        preview.image_size = picture.size
        pixels = np.asarray(picture.convert("RGBA"), np.float32)[::-1] / 255
        pixels[:, :, :3] *= pixels[:, :, 3:]  # Blender's previews are premultiplied
        preview.image_pixels_float.foreach_set(pixels.ravel())
