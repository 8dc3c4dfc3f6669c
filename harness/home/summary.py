"""An episode's `summary.json`. It holds all that a report needs, so a report needs no data."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, field_validator

from ...base.files import replacing
from ...base.version import VERSION
from ...validation.home.contradictions import Contradiction
from ...validation.home.home import CATEGORIES
from ...validation.home.mistakes import Mistake
from ...validation.home.reward import WEIGHTS, Score
from ..report.stored import read_stored
from .environment import Ending

FORMAT_VERSION = 1
SUMMARY = "summary.json"


class Call(BaseModel):
    name: str
    arguments: Any
    result: dict[str, Any]


class Turn(BaseModel):
    text: str
    calls: list[Call]


class Summary(BaseModel):
    format_version: int = FORMAT_VERSION
    track: Literal["home"] = "home"
    housewright: str = VERSION
    agent: str
    data: str
    split: str
    max_turns: int
    id: str
    home_id: str
    category: str
    request: str
    gold: list[str]
    contradictions: list[Contradiction]
    status: Literal["passed", "failed", "agent_error"] = "agent_error"
    error: str | None = None
    ending: Ending | None = None
    commands: list[str] = []
    reward: float | None = None
    rewards: dict[str, float] = {}
    matched: int = 0
    mistakes: list[Mistake] = []
    usage: dict[str, int] = {}
    turns: list[Turn] = []

    @field_validator("category")
    @classmethod
    def _is_known(cls, category: str) -> str:
        if category not in CATEGORIES:
            raise ValueError(f"give one of {', '.join(CATEGORIES)}")
        return category

    @property
    def score(self) -> Score | None:
        """None if the episode counts neither for nor against the agent."""
        if self.rewards.keys() != WEIGHTS.keys():
            return None
        return Score(self.rewards, self.matched, len(self.commands), len(self.gold))

    @classmethod
    def read(cls, folder: Path) -> Self:
        return read_stored(folder, SUMMARY, cls, FORMAT_VERSION)

    def write(self, folder: Path) -> None:
        """With no wait for the disk: the replies are there, and a resume makes this again."""
        with replacing(folder / SUMMARY) as draft:
            draft.write_text(self.as_json() + "\n", "ascii")

    def as_json(self) -> str:
        """Not by pydantic, which refuses the lone surrogates that a model may write."""
        return json.dumps(self, default=vars)
