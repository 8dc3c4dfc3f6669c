"""DreamHouse's task pack: one SQLite file, read lazily."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from ...base.errors import HousewrightError
from ...base.files import parse_json
from .task import Task, describe

FORMAT = "dreamhouse-dhpack-v1"


class Pack:
    def __init__(self, path: Path) -> None:
        self._path = path
        found = self._query("SELECT value FROM metadata WHERE key = 'format'")
        if found != [(FORMAT,)]:
            named = repr(found[0][0]) if found else "not named"
            raise HousewrightError(
                f"{path}: its format is {named}, and this Housewright reads {FORMAT!r}. "
                "Use another pack, or update Housewright."
            )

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

    def _query(self, sql: str, *values: str) -> list[Any]:
        try:
            with closing(
                sqlite3.connect(f"{self._path.absolute().as_uri()}?mode=ro", uri=True)
            ) as pack:
                return pack.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise HousewrightError(
                f"{self._path} is corrupt, or is not a task pack ({error}). "
                "Download it again; if it came in parts, join all of them in order."
            ) from None
