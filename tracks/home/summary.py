"""The record of a home episode. It holds all that a report needs, so a report needs no data."""

import json
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator

from ...base.version import VERSION
from ...evaluation.record import SCORED, Record
from ...validation.home.contradictions import Contradiction
from ...validation.home.home import CATEGORIES
from ...validation.home.mistakes import Mistake
from ...validation.home.reward import WEIGHTS, Score

Ending = Literal[
    "executed", "answered", "no_answer", "cut_off", "refused", "out_of_turns", "too_long"
]


class Call(BaseModel):
    name: str
    arguments: Any
    result: dict[str, Any]


class HomeTurn(BaseModel):
    text: str
    calls: list[Call]


class HomeRecord(Record):
    track: str = "home"
    task_id: str = Field(default="", validation_alias="id")
    housewright: str = VERSION
    data: str
    split: str
    max_turns: int
    id: str
    home_id: str
    category: str
    request: str
    gold: list[str]
    contradictions: list[Contradiction]
    ending: Ending | None = None
    commands: list[str] = []
    reward: float | None = None
    rewards: dict[str, float] = {}
    matched: int = 0
    mistakes: list[Mistake] = []
    turns: list[HomeTurn] = []

    @field_validator("category")
    @classmethod
    def _is_known(cls, category: str) -> str:
        if category not in CATEGORIES:
            raise ValueError(f"give one of {', '.join(CATEGORIES)}")
        return category

    @property
    def score(self) -> Score | None:
        """The episode's score, or None if it counts neither for nor against the agent."""
        if self.rewards.keys() != WEIGHTS.keys():
            return None
        return Score(self.rewards, self.matched, len(self.commands), len(self.gold))

    @property
    def outcome(self) -> str:
        outcome = super().outcome
        return outcome if self.score or outcome not in SCORED else "unfinished"

    def to_json(self) -> str:
        """Serialises on one line, which is several times as fast, for splits of many thousands."""
        return json.dumps(self, default=vars)
