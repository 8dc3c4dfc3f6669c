"""All the tasks on this machine, by id."""

import difflib
import fnmatch
import hashlib
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...base.errors import HousewrightError
from ...base.files import write_file
from ...base.places import OFFICIAL_DOWNLOAD, artifacts_folder, installed, path_from_environment
from ...base.wording import listed
from .dhpack import Pack
from .folders import Folders
from .generated import (
    STARTER,
    TEST_SET_PREFIX,
    BuiltIn,
    GeneratedTask,
    fixed_test_set,
    plain,
    training_task,
)
from .task import VIEWS, Reference, Source, Task

OFFICIAL_PACK = "dreamhouse_tasks_1200.dhpack"
OFFICIAL_DEFAULT = "BN_01_0003"
OFFICIAL_ID = re.compile(r"[A-Z]{2,3}_\d\d_\d{4}", re.IGNORECASE)
PACK_VARIABLE = "DREAMHOUSE_TASKS_PACK"
VARIABLES = (PACK_VARIABLE, "DREAMHOUSE_TASKS_DIR")
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


class Catalog:
    """Lists the user's tasks if there are any, else the starter tasks.

    Those answer to their ids either way, as do the fixed test set and every training task.
    """

    def __init__(self, pack: Path | None = None) -> None:
        paths = (
            [pack]
            if pack
            else [path for name in VARIABLES if (path := path_from_environment(name))]
        )
        if not paths and (official := installed_pack()):
            paths = [official]
        self._chosen = pack is not None
        self._sources: dict[str, Source] = {}
        self._styles: dict[str, str] = {}
        for source in [*map(_open, paths), STARTER]:
            styles = {
                task: style for task, style in source.styles().items() if task not in self._sources
            }
            self._sources |= dict.fromkeys(styles, source)
            if not (source is STARTER and paths):
                self._styles |= styles

    def styles(self) -> dict[str, str]:
        return self._styles

    def ids(self, style: str | None = None, split: str | None = None) -> list[str]:
        if split not in (None, "test"):
            raise HousewrightError(
                "Only the test split has a fixed set. `housewright pack build` makes the others."
            )
        styles = fixed_test_set().styles() if split else self._styles
        found = [task for task, its in styles.items() if not style or plain(its) == plain(style)]
        if style and not found:
            known = listed(sorted(set(styles.values())), 20)
            raise HousewrightError(f"No task has the style {style!r}. Choose from: {known}.")
        return found

    def task(self, task_id: str | None = None) -> Task:
        wanted = task_id.strip() if task_id else self._default()
        if source := self._find(wanted):
            return source.task(wanted)
        by_lower_case = {known.lower(): known for known in self._sources}
        found = by_lower_case.get(wanted.lower(), wanted.lower())
        if not (source := self._find(found)):
            raise HousewrightError(self._unknown(wanted, by_lower_case))
        return source.task(found)

    def source(self, task_id: str) -> Source:
        return self._find(task_id) or self.source(self.task(task_id).id)

    def source_of(self, task: Task) -> Source:
        """A task that was made in memory is its own."""
        source = self._find(task.id)
        if isinstance(task, GeneratedTask) and not isinstance(source, BuiltIn):
            return BuiltIn("made in memory", [task])
        return source or self.source(task.id)

    def views(self, task: Task) -> dict[str, bytes]:
        """The PNGs that the task has."""
        source = self.source_of(task)
        found = {view: source.view(task.id, view) for view in VIEWS}
        return {view: png for view, png in found.items() if png and png.startswith(PNG_SIGNATURE)}

    def reference(self, task: Task) -> Reference:
        return Reference(self.views(task), self.source_of(task).envelope(task.id))

    def save_views(self, task: Task, folder: Path) -> dict[str, Path]:
        return save_views(self.views(task), folder)

    def is_built_in(self, task_id: str) -> bool:
        return isinstance(self.source(task_id), BuiltIn)

    def digest(self, task_id: str) -> str:
        """It changes with the task's words or its house."""
        task = (source := self.source(task_id)).task(task_id)
        # A built-in task's views are drawn from its house, and drawing them all takes a while.
        shown = (
            [repr(source.house(task_id)).encode()]
            if self.is_built_in(task_id)
            else [view.encode() + png for view, png in self.views(task).items()]
        )
        text = json.dumps(task.model_dump(), sort_keys=True)
        return hashlib.sha256(b"".join([text.encode(), *shown])).hexdigest()

    def _find(self, task_id: str) -> Source | None:
        if task_id in self._sources:
            return self._sources[task_id]
        if task_id.startswith(TEST_SET_PREFIX) and task_id in fixed_test_set().styles():
            return fixed_test_set()
        task = training_task(task_id)
        return BuiltIn("training tasks", [task]) if task and task.id == task_id else None

    def _default(self) -> str:
        if OFFICIAL_DEFAULT in self._sources:
            return OFFICIAL_DEFAULT
        return next(iter(self._styles if self._chosen and self._styles else STARTER.styles()))

    def _unknown(self, wanted: str, by_lower_case: dict[str, str]) -> str:
        if OFFICIAL_ID.fullmatch(wanted) and not any(map(OFFICIAL_ID.fullmatch, self._sources)):
            return (
                f"{wanted} looks like an official DreamHouse task, and that pack is not "
                "installed. `housewright setup --download-artifacts` fetches it from "
                f"{OFFICIAL_DOWNLOAD}; or set DREAMHOUSE_TASKS_PACK to your copy. "
                "`housewright list-tasks` shows the tasks that work now."
            )
        near = [
            by_lower_case[match]
            for match in difflib.get_close_matches(wanted.lower(), sorted(by_lower_case))
        ]
        suggestion = f"Did you mean {' or '.join(sorted(near))}? " if near else ""
        return f"There is no task {wanted!r}. {suggestion}`housewright list-tasks` shows them all."


def task_and_reference(
    task_id: str | None, pack: Path | None
) -> tuple[Task, Reference] | tuple[None, None]:
    if not task_id:
        return None, None
    task = (catalog := Catalog(pack)).task(task_id)
    return task, catalog.reference(task)


def save_views(views: dict[str, bytes], folder: Path) -> dict[str, Path]:
    for view, png in views.items():
        write_file(folder / f"{view}.png", png)
    return {view: folder / f"{view}.png" for view in views}


def official_pack(artifacts: Path) -> Path | None:
    return files_under(artifacts).get(OFFICIAL_PACK)


def installed_pack() -> Path | None:
    """By our set-up, or else by DreamHouse's."""
    return installed("pack") or official_pack(artifacts_folder())


def _open(path: Path) -> Source:
    if not path.exists():
        raise HousewrightError(
            f"There is no task pack or folder at {path}. Check --pack, {' and '.join(VARIABLES)}."
        )
    return Folders(path) if path.is_dir() else Pack(path)


def chosen_tasks(catalog: Catalog, patterns: Sequence[str], limit: int | None) -> list[str]:
    """Each pattern is an id or a glob, in any case; or several, with commas between."""
    if limit is not None and limit < 1:
        raise HousewrightError(f"The limit is {limit}. Give 1 or more tasks.")
    known, chosen = catalog.ids(), []
    for given in patterns:
        for pattern in [given] if given in known else given.split(","):
            chosen += _matching(catalog, known, pattern.strip())
    if not chosen:
        raise HousewrightError("No task is chosen. `housewright list-tasks` shows them all.")
    return list(dict.fromkeys(chosen))[:limit]


def _matching(catalog: Catalog, known: list[str], pattern: str) -> list[str]:
    if not pattern:
        return []
    if pattern in known or not set(pattern) & set("*?["):
        return [catalog.task(pattern).id]
    if pattern.lower().startswith(TEST_SET_PREFIX):
        known = [*known, *catalog.ids(split="test")]
    if found := [task for task in known if fnmatch.fnmatchcase(task.lower(), pattern.lower())]:
        return found
    raise HousewrightError(f"No task matches {pattern!r}. `housewright list-tasks` shows them all.")


VALIDATOR = re.compile(r"validation([-_]cp[0-9]+)?\.pyc")
DEEPEST = 3  # levels of folders: a downloaded folder often lies inside another


def files_under(folder: Path) -> dict[str, Path]:
    """By name; of namesakes, the one nearest the top. Hidden entries are left out."""
    files: dict[str, Path] = {}
    level = [folder]
    for _ in range(DEEPEST):
        entries = [entry for each in level for entry in _entries(each)]
        level = [Path(entry) for entry in entries if entry.is_dir()]
        files = {entry.name: Path(entry) for entry in reversed(entries) if entry.is_file()} | files
    return dict(sorted(files.items()))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return sorted((e for e in entries if not e.name.startswith(".")), key=lambda e: e.name)
    return []
