"""DreamHouse's task pack: one SQLite file, read lazily. Ours add a table of their houses."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path, PurePath
from typing import Any, TypeVar
from urllib.parse import quote

from ...base.errors import HousewrightError, NewerFormat
from ...base.files import parse_json, replacing
from ...base.version import VERSION
from ...builder.house import House
from ...validation.frame.likeness.envelope import Envelope
from .generated import GeneratedTask, described, generate_task, house_from, reference_for
from .task import Source, Task, describe

FORMAT = "dreamhouse-dhpack-v1"
GENERATOR = "housewright"
SCHEMA = """
    CREATE TABLE metadata (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE tasks (task_id TEXT PRIMARY KEY, style TEXT, description TEXT,
        constraints_json TEXT);
    CREATE TABLE images (task_id TEXT, view TEXT, content BLOB, PRIMARY KEY (task_id, view));
    CREATE TABLE houses (task_id TEXT PRIMARY KEY, house_json TEXT, envelope_json TEXT);
"""
HOUSES_VERSION = "1"  # of that table; a pack without one has only pictures

Read = TypeVar("Read")


class Pack(Source):
    def __init__(self, path: Path) -> None:
        self._path, self.name = path, path.name
        self.metadata = dict(self._query("SELECT key, value FROM metadata"))
        if (found := self.metadata.get("format")) != FORMAT:
            named = "not named" if found is None else repr(found)
            raise HousewrightError(
                f"{path}: its format is {named}, and this Housewright reads {FORMAT!r}. "
                "Use another pack, or update Housewright."
            )
        if self.metadata.get("houses", HOUSES_VERSION) != HOUSES_VERSION:
            raise NewerFormat(f"{path} was built by a later Housewright. Update Housewright.")

    def styles(self) -> dict[str, str]:
        rows = self._query("SELECT task_id, style FROM tasks ORDER BY task_id")
        return {str(task_id): str(style or "") for task_id, style in rows}

    def task(self, task_id: str) -> Task:
        sql = "SELECT style, description, constraints_json FROM tasks WHERE task_id = ?"
        style, description, text = self._query(sql, task_id)[0]
        source = f"The constraints of {task_id} in {self._path}"
        constraints = parse_json(text if isinstance(text, str | bytes) and text else "{}", source)
        if not isinstance(constraints, dict):
            raise HousewrightError(f"{source} should be a JSON object. Get the pack again.")
        style = str(style or "")
        description = str(description or describe(style, constraints))
        return Task(id=task_id, style=style, description=description, constraints=constraints)

    def view(self, task_id: str, view: str) -> bytes | None:
        rows = self._query(
            "SELECT content FROM images WHERE task_id = ? AND view = ?", task_id, view
        )
        return rows[0][0] if rows and isinstance(rows[0][0], bytes) else None

    def envelope(self, task_id: str) -> Envelope | None:
        return self._of_house(task_id, "envelope_json", Envelope.model_validate_json)

    def house(self, task_id: str) -> House | None:
        return self._of_house(task_id, "house_json", house_from)

    def _of_house(self, task_id: str, column: str, read: Callable[[str], Read]) -> Read | None:
        if "houses" not in self.metadata:
            return None
        rows = self._query(f"SELECT {column} FROM houses WHERE task_id = ?", task_id)
        try:
            return read(rows[0][0]) if rows else None
        except ValueError:
            raise HousewrightError(
                f"The house of {task_id} in {self._path} is damaged. Get the pack again."
            ) from None

    def _query(self, sql: str, *values: str) -> list[Any]:
        try:
            with closing(sqlite3.connect(read_only_uri(self._path.absolute()), uri=True)) as pack:
                return pack.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise HousewrightError(
                f"{self._path} is corrupt, or is not a task pack ({error}). "
                "Download it again; if it came in parts, join all of them in order."
            ) from None


def read_only_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network share's stays in the path."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if name.startswith('/') else '/'}{name}?mode=ro"


def build_pack(
    path: Path,
    count: int,
    seed: int = 0,
    on_task: Callable[[], object] = int,
    **options: Any,
) -> None:
    """`options` are those of `generate_task`."""
    generate_task(count, seed=seed, **options)  # refuses bad ones before anything is drawn

    def tasks() -> Iterator[tuple[Task, dict[str, bytes]]]:
        for number in range(1, count + 1):
            task = generate_task(number, seed=seed, **options)
            yield task, task.views
            on_task()

    told = {name: str(value) for name, value in options.items() if value}
    if options.get("split") != "test":  # whose seed is the user's secret
        told["seed"] = str(seed)
    write_pack(path, tasks(), {"version": VERSION} | told)


def write_pack(
    path: Path, tasks: Iterable[tuple[Task, dict[str, bytes]]], metadata: dict[str, str]
) -> None:
    """Writes a whole pack or nothing, and replaces no file but a pack that it wrote itself."""
    if _is_in_the_way(path):
        raise HousewrightError(
            f"{path} exists, and is not a pack that Housewright built. Name another file, "
            "or move that one away."
        )
    rows = ({"format": FORMAT, "generator": GENERATOR, "houses": HOUSES_VERSION} | metadata).items()
    try:
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as pack:
            pack.executescript(f"PRAGMA journal_mode = OFF; {SCHEMA}")
            pack.executemany("INSERT INTO metadata VALUES (?, ?)", rows)
            for task, views in tasks:
                values = task.id, task.style, task.description, json.dumps(task.constraints)
                pack.execute("INSERT INTO tasks VALUES (?, ?, ?, ?)", values)
                images = [(task.id, view, png) for view, png in views.items()]
                pack.executemany("INSERT INTO images VALUES (?, ?, ?)", images)
                if isinstance(task, GeneratedTask) and (
                    envelope := reference_for(task.house).envelope
                ):
                    house = task.id, described(task.house), envelope.model_dump_json()
                    pack.execute("INSERT INTO houses VALUES (?, ?, ?)", house)
            pack.commit()
    except sqlite3.Error as error:
        raise HousewrightError(
            f"Cannot write {path}: {error}. Choose another place, or make room."
        ) from None


def _is_in_the_way(path: Path) -> bool:
    with suppress(HousewrightError):
        return Pack(path).metadata.get("generator") != GENERATOR
    with suppress(OSError):
        return path.stat().st_size > 0 or not path.is_file()
    return False
