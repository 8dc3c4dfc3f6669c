"""Tasks as folders of pictures, each with a `constraints.json` or a `structure.json`."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...base.errors import HousewrightError
from ...base.files import read_json
from .task import VIEWS, Source, Task, describe

DESCRIPTIONS = ("structure.json", "constraints.json")
NUMBERS = {"footprint_x", "footprint_y", "stories"}
STRUCTURE_FIELDS = {
    "footprint_x": ("main_body", "width"),
    "footprint_y": ("main_body", "depth"),
    "stories": ("main_body", "stories"),
    "roof_type": ("roof", "type"),
}
KNOWN_KEYS = {"style", "style_display_name", "wings_included"}.union(
    STRUCTURE_FIELDS, *STRUCTURE_FIELDS.values()
)


class Folders(Source):
    """A folder of task folders, or one task's own folder."""

    def __init__(self, root: Path) -> None:
        inside = sorted(
            path for path in _entries(root).values() if path.is_dir() and _is_task(path)
        )
        tasks = inside or ([root.resolve()] if _is_task(root) else [])
        if not tasks:
            raise HousewrightError(
                f"{root} holds no task. Each needs a folder named after it, with front.png and the "
                "other views, and a constraints.json."
            )
        self.name = root.resolve().name
        self._folders = {folder.name: folder for folder in tasks}

    def styles(self) -> dict[str, str]:
        def style(task_id: str) -> str:
            try:
                return self.task(task_id).style
            except HousewrightError:  # said when that task is chosen; it should not hide the others
                return ""

        return {task_id: style(task_id) for task_id in self._folders}

    def task(self, task_id: str) -> Task:
        files = _entries(self._folders[task_id])
        structure, given = (
            _read_object(files[name]) if name in files else {} for name in DESCRIPTIONS
        )
        constraints = {
            name: structure[part][field]
            for name, (part, field) in STRUCTURE_FIELDS.items()
            if isinstance(structure.get(part), dict) and field in structure[part]
        }
        constraints = {
            name: value for name, value in (constraints | given).items() if value is not None
        }
        for name in NUMBERS & constraints.keys():
            constraints[name] = _number(constraints[name], f"{name} in {self._folders[task_id]}")
        named = (
            constraints.pop("style", None)
            or structure.get("style_display_name")
            or structure.get("style")
        )
        style = str(named or task_id.split("_")[0])
        return Task(
            id=task_id,
            style=style,
            description=describe(style, constraints),
            constraints=constraints,
        )

    def view(self, task_id: str, view: str) -> bytes | None:
        path = _picture(_entries(self._folders[task_id]), view)
        try:
            return path.read_bytes() if path else None
        except OSError:
            return None


def _entries(folder: Path) -> dict[str, Path]:
    try:
        return {
            path.name.lower(): path
            for path in sorted(folder.iterdir())
            if not path.name.startswith(".")
        }
    except OSError as error:
        raise HousewrightError(f"Cannot read {folder}: {error.strerror}. Check the path.") from None


def _picture(files: dict[str, Path], view: str) -> Path | None:
    stems = ("front_right", "top") if view == "top" else (view,)
    matches = (
        path
        for stem in stems
        for name, path in files.items()
        if name == f"{stem}.png" or name.endswith(f"_skin_{stem}.png")
    )
    return next(matches, None)


def _is_task(folder: Path) -> bool:
    files = _entries(folder)
    return any(name in files for name in DESCRIPTIONS) or any(
        _picture(files, view) for view in VIEWS
    )


def _read_object(path: Path) -> dict[str, Any]:
    data = read_json(path)
    if not isinstance(data, dict):
        raise HousewrightError(f'{path} should hold one JSON object, as in {{"stories": 2}}.')
    return _tidied(data)


def _tidied(data: dict[str, Any], outermost: bool = True) -> dict[str, Any]:
    """`"Roof_Type": " gable "` must not pass for a constraint that no rule knows."""
    tidy = {}
    for key, value in data.items():
        if (plain := key.strip().lower()) in KNOWN_KEYS:
            key = plain
            if isinstance(value, str):
                value = value.strip()
            elif isinstance(value, dict) and outermost:
                value = _tidied(value, outermost=False)
        tidy[key] = value
    return tidy


def _number(value: Any, what: str) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if 0 < (number := float(value)) < math.inf:
            return int(number) if number.is_integer() else number
    raise HousewrightError(f"{what} is {value!r}. Write a positive number, such as 7.32 or 2.")
