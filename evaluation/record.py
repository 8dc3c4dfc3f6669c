"""The record of an episode, stored as `summary.json`. A track adds its own fields to it."""

import json
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field

from ..base.errors import HousewrightError, NewerFormat
from .search import read_stored

FORMAT_VERSION = 1
SUMMARY = "summary.json"

# How an episode can end, each with its label. Only what the agent is responsible for is scored.
SCORED = {
    "passed": "passed",
    "failed": "failed",
    "script_error": "script error",
    "bad_reply": "unusable reply",
    "agent_raised": "agent's exception",
}
UNSCORED = {
    "outage": "outage",
    "harness_error": "harness error",
    "unfinished": "unfinished",
    "not_started": "not started",
    "not_rescored": "not rescored",
}
OUTCOMES = SCORED | UNSCORED
_OUTCOME_OF_STATUS = {"agent_error": "outage", "interrupted": "unfinished"}

Count = Annotated[int, Field(ge=0, lt=2**63)]


class Record(BaseModel):
    format_version: int = FORMAT_VERSION
    track: str
    task_id: str
    agent: str = ""
    model: str | None = None
    status: str = "interrupted"  # until the episode ends, so that it is right after a kill
    finished: bool = False  # not after an outage or a fault of ours: such an episode can go on
    error: str | None = None
    usage: dict[str, Count] = {}
    warnings: list[str] = []

    @classmethod
    def read(cls, folder: Path) -> Self:
        return read_stored(folder, SUMMARY, cls, FORMAT_VERSION)

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        """Reads the record, or returns None if it is missing or damaged; replies can rebuild it."""
        try:
            return cls.read(folder)
        except NewerFormat:
            raise
        except HousewrightError:
            return None

    @property
    def outcome(self) -> str:
        """One of `OUTCOMES`. A track with statuses of its own overrides this."""
        outcome = _OUTCOME_OF_STATUS.get(self.status, self.status)
        return outcome if outcome in OUTCOMES else "failed"

    def stop(self, status: str, error: str | None = None) -> None:
        """Marks the episode as cut short by something other than the agent's reply."""
        self.status, self.error = status, error

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def to_json(self) -> str:
        """Serialises with `json`, since pydantic refuses the lone surrogates that models write."""
        return json.dumps(self.model_dump(), indent=2, ensure_ascii=False)
