"""The SQLite file: one server at a time, a format version, and failures in plain words."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..base.errors import HousewrightError
from ..base.formats import require_readable
from ..base.limits import MEGABYTE

FORMAT_VERSION = 1  # kept as SQLite's `user_version`
APPLICATION_ID = int.from_bytes(b"HwSv")
LONGEST_JOURNAL = 16 * MEGABYTE  # what it shrinks back to after a large submission
SCHEMA = """
    CREATE TABLE signing (key BLOB NOT NULL);
    CREATE TABLE sessions (session_id TEXT PRIMARY KEY, task_id TEXT NOT NULL,
        model_id TEXT NOT NULL, protocol TEXT NOT NULL, created_at REAL NOT NULL,
        expires_at REAL NOT NULL, rounds INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX by_expiry ON sessions (expires_at);
    CREATE TABLE jobs (number INTEGER PRIMARY KEY, job_id TEXT NOT NULL UNIQUE,
        session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, round INTEGER NOT NULL,
        status TEXT NOT NULL DEFAULT 'queued', starts INTEGER NOT NULL DEFAULT 0,
        finished_at REAL, error TEXT, results TEXT);
    CREATE INDEX by_session ON jobs (session_id);
    CREATE TABLE queue (number INTEGER PRIMARY KEY REFERENCES jobs, geometry BLOB NOT NULL);
"""


class StorageError(HousewrightError):
    """The database cannot be used just now."""


class Database:
    """The server's SQLite file. Reads have their own connection, so they never wait for a write."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._writing, self._reading = threading.Lock(), threading.Lock()
        try:
            with ExitStack() as stack:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(0o600)
                stack.enter_context(FileLock(f"{self.path}.lock", timeout=0, thread_local=False))
                self._writer = stack.enter_context(self._connect())
                self._prepare()
                self._reader = stack.enter_context(self._connect())
                self._closing = stack.pop_all()
        except Timeout:
            raise HousewrightError(
                f"Another server is using {path}. Stop it, or give this one its own --database."
            ) from None
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise HousewrightError(
                f"Cannot keep the server's database at {path}: {cause}. "
                "Name another file with --database, on a disk that has room."
            ) from None

    def close(self) -> None:
        with self._writing, self._reading:
            self._closing.close()

    def read(self, sql: str, *values: Any) -> list[Any]:
        with self._reading, self._explaining():
            return self._reader.execute(sql, values).fetchall()

    @contextmanager
    def changing(self, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """Opens a transaction. It survives a kill, and also a power cut if it is `durable`."""
        with self._writing, self._explaining():
            self._writer.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                yield self._writer

    def shrink(self) -> None:
        with self._writing, self._explaining():
            self._writer.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise StorageError(
                f"Cannot use {self.path}: {error}. Check that its disk has room and that it may "
                "be written. If it is damaged, move it away."
            ) from None

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, isolation_level=None, check_same_thread=False))

    def _prepare(self) -> None:
        """Creates the tables or checks their version. Another program's file is left unchanged."""
        database = self._writer
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables:
            database.executescript(
                f"PRAGMA auto_vacuum = INCREMENTAL; BEGIN; {SCHEMA} "
                f"INSERT INTO signing VALUES (x'{secrets.token_hex()}'); "
                f"PRAGMA application_id = {APPLICATION_ID}; "
                f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
            )
        elif application != APPLICATION_ID:
            raise sqlite3.DatabaseError("that file belongs to another program")
        require_readable({"format_version": version}, FORMAT_VERSION, f"database, {self.path},")
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; "
            f"PRAGMA journal_size_limit = {LONGEST_JOURNAL}; "
            "PRAGMA secure_delete = OFF"  # some builds would overwrite each judged house
        )
