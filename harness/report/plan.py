"""What a report needs of `batch.json`: its episodes, prices and settings."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..batch.budget import cost_of

FORMAT_VERSION = 1

Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Plan(BaseModel):
    agents: list[str]
    tasks: list[str]
    samples: int = Field(ge=1, le=100_000)
    prices: dict[str, Annotated[list[Price], Field(min_length=2, max_length=4)]] = {}
    settings: dict[str, Any] = {}
    agent_identities: dict[str, dict[str, Any]] = {}

    def cost(self, agent: str, usage: Mapping[str, int]) -> float | None:
        if agent not in self.prices or not usage:
            return None
        return cost_of(usage, self.prices[agent])
