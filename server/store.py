"""Sessions, the queue and results. The database is the server's only state."""

import hmac
import time
import uuid
from collections.abc import Callable
from typing import NamedTuple

from ..base.files import require_room
from .database import Database

# s for which results outlast both their session and their job, so that a late one can be fetched.
GRACE = 3600
SIGNATURE_DIGITS = 12  # a UUID's last group


class StoredSession(NamedTuple):
    session_id: str
    task_id: str
    model_id: str
    protocol: str
    created_at: float
    expires_at: float


class QueuedJob(NamedTuple):
    number: int
    job_id: str
    task_id: str
    starts: int  # before this one, each cut short by the server's death
    geometry: bytes


class Store:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database, self.now = database, clock
        self._key: bytes = database.read("SELECT key FROM signing")[0][0]

    def open_session(
        self, task_id: str, model_id: str, protocol: str, seconds: float
    ) -> StoredSession:
        now, session_id = self.now(), self._signed(str(uuid.uuid4()))
        session = StoredSession(session_id, task_id, model_id, protocol, now, now + seconds)
        require_room(self._database.path.parent)
        with self._database.changing() as tables:
            tables.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, 0)", session)
        return session

    def expiry(self, session_id: str) -> float | None:
        rows = self._database.read(
            "SELECT expires_at FROM sessions WHERE session_id = ?", session_id
        )
        return rows[0][0] if rows else None

    def was_issued(self, session_id: str) -> bool:
        """Checks an id's signature, which tells a deleted, expired session from an unknown one."""
        return session_id.isascii() and hmac.compare_digest(session_id, self._signed(session_id))

    def accept(self, session_id: str, geometry: bytes, most: int) -> tuple[str, int] | None:
        """The new job's id and round, or None if `most` jobs are unfinished."""
        job_id = str(uuid.uuid4())
        # The last of the disk is kept for the results of the jobs that are accepted already.
        # The geometry is written twice: to the journal, then to the file.
        require_room(self._database.path.parent, reclaimable=-2 * len(geometry))
        with self._database.changing() as tables:
            if tables.execute("SELECT count(*) FROM queue").fetchone()[0] >= most:
                return None
            where = "WHERE session_id = ?"
            tables.execute(f"UPDATE sessions SET rounds = rounds + 1 {where}", [session_id])
            (round_,) = tables.execute(
                f"SELECT rounds FROM sessions {where}", [session_id]
            ).fetchone()
            tables.execute(
                "INSERT INTO jobs (job_id, session_id, round) VALUES (?, ?, ?)",
                (job_id, session_id, round_),
            )
            tables.execute("INSERT INTO queue VALUES (last_insert_rowid(), ?)", [geometry])
        return job_id, round_

    def result(
        self, session_id: str, job_id: str
    ) -> tuple[int, str, str | None, str | None] | None:
        """The job's round, status, verdict as JSON, and error."""
        rows = self._database.read(
            "SELECT round, status, results, error FROM jobs WHERE job_id = ? AND session_id = ?",
            job_id,
            session_id,
        )
        return rows[0] if rows else None

    def unfinished(self) -> int:
        return self._database.read("SELECT count(*) FROM queue")[0][0]

    def awaited_tasks(self) -> list[str]:
        rows = self._database.read(
            "SELECT DISTINCT task_id FROM queue CROSS JOIN jobs USING (number) "
            "CROSS JOIN sessions USING (session_id)"
        )
        return [task_id for (task_id,) in rows]

    def claim(self, least_starts: int = 0) -> QueuedJob | None:
        """Marks the oldest queued job as running, and returns it."""
        with self._database.changing(durable=False) as tables:
            row = tables.execute(
                "SELECT number, job_id, task_id, starts, geometry "
                "FROM queue CROSS JOIN jobs USING (number) CROSS JOIN sessions USING (session_id) "
                "WHERE status = 'queued' AND starts >= ? ORDER BY number LIMIT 1",
                [least_starts],
            ).fetchone()
            if row:
                tables.execute(
                    "UPDATE jobs SET status = 'running', starts = starts + 1 WHERE number = ?",
                    row[:1],
                )
        return QueuedJob(*row) if row else None

    def finish(self, job: QueuedJob, results: str | None, error: str | None) -> None:
        # A result that a power cut undoes is worked out again.
        with self._database.changing(durable=False) as tables:
            tables.execute(
                "UPDATE jobs SET status = ?, results = ?, error = ?, finished_at = ? "
                "WHERE number = ?",
                ("complete" if results else "failed", results, error, self.now(), job.number),
            )
            tables.execute("DELETE FROM queue WHERE number = ?", [job.number])

    def requeue(self, blameless: bool) -> None:
        """Puts the running jobs back. After an orderly stop, their start does not count."""
        with self._database.changing() as tables:
            tables.execute(
                "UPDATE jobs SET status = 'queued', starts = starts - ? "
                "WHERE status = 'running' AND number IN (SELECT number FROM queue)",
                [blameless],
            )

    def remove_expired(self) -> None:
        with self._database.changing(durable=False) as tables:
            tables.execute(
                "DELETE FROM sessions WHERE expires_at < ?1 AND NOT EXISTS (SELECT * FROM jobs "
                "WHERE session_id = sessions.session_id AND ifnull(finished_at >= ?1, 1))",
                [self.now() - GRACE],
            )
        self._database.shrink()

    def _signed(self, session_id: str) -> str:
        stem = session_id[:-SIGNATURE_DIGITS]
        return stem + hmac.digest(self._key, stem.encode(), "sha256").hex()[:SIGNATURE_DIGITS]
