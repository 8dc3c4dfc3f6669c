"""Counts what a batch's replies cost, and holds it to the user's limit."""

import math
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...base.errors import HousewrightError
from ...base.wording import listed

Prices = Mapping[str, Sequence[float]]  # by agent, for a million tokens: see `cost_of`
MILLION = 1_000_000
CACHE_WRITE = 1.25  # times the price of input, as Anthropic charges


@dataclass(frozen=True)
class Budget:
    tokens: int | None = None
    cost: float | None = None

    def __post_init__(self) -> None:
        for kind, limit in (("token", self.tokens), ("cost", self.cost)):
            if limit is not None and not 0 < limit < math.inf:
                raise HousewrightError(f"The {kind} budget is {limit}. Give a positive number.")

    def share(self, tokens: int, cost: float) -> float:
        """Returns the fraction used of the tighter limit, or 0 if there is no limit."""
        return max(tokens / (self.tokens or math.inf), cost / (self.cost or math.inf))

    def require_prices(self, agents: Iterable[str], prices: Prices) -> None:
        if self.cost and (unpriced := [agent for agent in agents if agent not in prices]):
            raise HousewrightError(
                f"A cost budget needs a price for {listed(unpriced)}. Add --price "
                f"{unpriced[0]}=INPUT,OUTPUT, each for a million tokens."
            )


def cost_of(usage: Mapping[str, int], price: Sequence[float]) -> float:
    """Prices the tokens. `price` is for input, output, and optionally cache reads and writes."""
    read, written, cached, caching = *price, *(price[0], CACHE_WRITE * price[0])[len(price) - 2 :]
    extra = {"cached_tokens": cached - read, "cache_write_tokens": caching - read}
    prices = {"input_tokens": read, "output_tokens": written} | extra
    return sum(each * usage.get(kind, 0) for kind, each in prices.items()) / MILLION


def checked_prices(prices: Prices, agents: Sequence[str]) -> dict[str, list[float]]:
    for agent, price in prices.items():
        if agent not in agents:
            raise HousewrightError(
                f"There is a price for {agent!r}, which is no agent here. Name one of: "
                f"{listed(agents)}."
            )
        if not (
            isinstance(price, Sequence)
            and 2 <= len(price) <= 4
            and all(isinstance(part, int | float) and 0 <= part < math.inf for part in price)
        ):
            raise HousewrightError(
                f"The price of {agent} is {price!r}. Give two numbers of 0 or more: for a million "
                "input tokens, and for a million output tokens; a third is for cached input."
            )
    return {agent: list(map(float, price)) for agent, price in prices.items()}


class Spending:
    """Tracks use of the budget. Begun episodes are finished, or rates would favour quick ones."""

    def __init__(self, budget: Budget, prices: Prices, most_replies: int) -> None:
        self.budget, self._prices, self._most_replies = budget, prices, most_replies
        self.tokens, self.cost = 0, 0.0
        self._episode_costs: dict[str, float] = {}  # by agent, as a budget fraction
        self._lock = threading.Lock()

    @property
    def spent(self) -> bool:
        return self.budget.share(self.tokens, self.cost) >= 1

    def add(self, agent: str, usage: Mapping[str, int]) -> None:
        with self._lock:
            tokens, cost = self._priced(agent, usage)
            self.tokens += tokens
            self.cost += cost

    def learn(self, agent: str, usage: Mapping[str, int], times: int = 1) -> None:
        """Raises the estimate of what the agent's episodes may cost to `times` this usage."""
        with self._lock:
            share = times * self.budget.share(*self._priced(agent, usage))
            self._episode_costs[agent] = max(self._episode_costs.get(agent, 0), share)

    def add_reply(self, agent: str, usage: Mapping[str, int]) -> None:
        self.learn(agent, usage, self._most_replies)
        self.add(agent, usage)

    def has_room(self, under_way: Counter[str]) -> bool:
        """Whether running episodes leave some budget. An agent with no reply yet may use it all."""
        coming = sum(n * self._episode_costs.get(agent, 1) for agent, n in under_way.items())
        return self.budget == Budget() or self.budget.share(self.tokens, self.cost) + coming < 1

    def _priced(self, agent: str, usage: Mapping[str, int]) -> tuple[int, float]:
        tokens = usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
        return tokens, cost_of(usage, self._prices.get(agent, (0, 0)))
