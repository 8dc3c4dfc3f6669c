"""The task list and the chosen task's card, loaded by a timer so that drawing never waits."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty

from ..base.errors import HousewrightError
from ..operators.reporting import redraw
from ..operators.setup import setup_state
from ..scene.preferences import preferences
from ..scene.properties import PLAN_TASK, state

PREVIEW = 512  # px


@dataclass
class TaskCard:
    key: tuple[str, str, int]  # the pack and the task that were asked for, and the set-ups so far
    task_id: str = ""
    constraints: dict[str, Any] = field(default_factory=dict)
    footprint: tuple[float, float] | None = None
    styles: dict[str, str] = field(default_factory=dict)  # of every listed task
    icons: dict[str, int] = field(default_factory=dict)  # by view
    error: str = ""


_cards: list[TaskCard] = []  # only the latest
_previews: list[Any] = []


def card() -> TaskCard | None:
    """Returns the latest card, and schedules a reload if it is out of date."""
    latest = _cards[0] if _cards else None
    is_current = latest and latest.key == _key() and len(browser().tasks) == len(latest.styles)
    if not is_current and not bpy.app.timers.is_registered(_load):
        bpy.app.timers.register(_load)
    return latest


def browser() -> Any:
    return bpy.context.window_manager.housewright_browser


def _chosen_row(browser: Any) -> int:
    return int(browser.tasks.find(state().task_id or (_cards[0].task_id if _cards else "")))


def _choose_row(browser: Any, row: int) -> None:
    state().task_id = browser.tasks[row].name


class HousewrightTaskRow(bpy.types.PropertyGroup):
    """A row with only a name. Blender 5 lets the name be set only in a subclass."""


class HousewrightBrowser(bpy.types.PropertyGroup):
    tasks: CollectionProperty(type=HousewrightTaskRow)
    row: IntProperty(name="Task", get=_chosen_row, set=_choose_row)
    search: StringProperty(
        name="Search", description="Part of an id or a style", options={"TEXTEDIT_UPDATE"}
    )
    style: StringProperty(
        name="Style",
        description="List only this style",
        search=lambda _browser, _context, _typed: sorted(
            {s for c in _cards for s in c.styles.values()}
        ),
    )


def _key() -> tuple[str, str, int]:
    return preferences().pack, state().task_id, setup_state.ended


def _load() -> None:
    from ..sidebar import tasks

    _release()
    _previews.append(previews := bpy.utils.previews.new())
    _cards.append(new := TaskCard(_key()))
    try:
        new.styles = tasks.catalog().styles()
        with tempfile.TemporaryDirectory() as folder:
            task, views = tasks.task_with_views(Path(folder))
            for view, path in views.items():
                _fill(previews.new(view), path)
        new.task_id, new.constraints = task.id, {"style": task.style} | task.constraints
        new.footprint = task.footprint
        new.icons = {view: preview.icon_id for view, preview in previews.items()}
    except HousewrightError as error:
        is_a_plan = state().task_id == PLAN_TASK
        new.error = "This frame is of a floor plan, and has no task." if is_a_plan else str(error)
    if browser().tasks.keys() != list(new.styles):
        browser().tasks.clear()
        for task_id in new.styles:
            browser().tasks.add().name = task_id
    redraw()


def _fill(preview: Any, path: Path) -> None:
    """Copies pixels into a preview. `previews.load` reads late, and leaves a thumbnail on disk."""
    import numpy as np
    from PIL import Image

    with suppress(OSError), Image.open(path) as picture:
        picture.thumbnail((PREVIEW, PREVIEW))
        preview.image_size = picture.size
        pixels = np.asarray(picture.convert("RGBA"), np.float32)[::-1] / 255
        pixels[:, :, :3] *= pixels[:, :, 3:]  # Blender's previews are premultiplied
        preview.image_pixels_float.foreach_set(pixels.ravel())


def _release() -> None:
    _cards.clear()
    while _previews:
        bpy.utils.previews.remove(_previews.pop())


def register() -> None:
    bpy.utils.register_class(HousewrightTaskRow)
    bpy.utils.register_class(HousewrightBrowser)
    bpy.types.WindowManager.housewright_browser = PointerProperty(type=HousewrightBrowser)


def unregister() -> None:
    if bpy.app.timers.is_registered(_load):
        bpy.app.timers.unregister(_load)
    _release()
    del bpy.types.WindowManager.housewright_browser
    bpy.utils.unregister_class(HousewrightBrowser)
    bpy.utils.unregister_class(HousewrightTaskRow)
