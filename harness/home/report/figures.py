"""One agent's figures, added up an episode at a time."""

from collections import Counter
from typing import Any

from ....validation.home.commands import REFUSAL, read_commands
from ....validation.home.home import Home, Sample
from ....validation.home.reward import Score, Totals, score
from ...report.statistics import wilson
from ..summary import Summary

NOWHERE = Home("", {})  # a refusal's score does not depend on the home


class Standing:
    def __init__(self, agent: str) -> None:
        self.agent, self.episodes, self.outages, self.turns = agent, 0, 0, 0
        self.usage: Counter[str] = Counter()
        self._all, self._sound = _BesideFloor(), _BesideFloor()
        self._endings: Counter[str] = Counter()
        self._mistakes: Counter[str] = Counter()
        self._contradictions: Counter[str] = Counter()

    def add(self, summary: Summary | None) -> None:
        """None is an episode with no summary yet."""
        self.episodes += 1
        if not summary:
            return
        self.usage.update(summary.usage)
        if not (earned := summary.score):
            self.outages += 1
            return
        self.turns += len(summary.turns)
        self._endings[str(summary.ending)] += 1
        self._mistakes.update({mistake.kind for mistake in summary.mistakes})
        self._contradictions.update({each.kind for each in summary.contradictions})
        _add(summary, earned, [self._all] if summary.contradictions else [self._all, self._sound])

    def figures(self) -> dict[str, Any]:
        """Mistakes and contradictions count the episodes that have one of the kind."""
        figures = self._all.figures()
        return {
            "agent": self.agent,
            "episodes": self.episodes,
            "outages": self.outages,
            "unfinished": self.episodes - self.outages - figures["samples"],
            **figures,
            "without_contradictions": self._sound.figures(),
            "contradictions": _ranked(self._contradictions),
            "mistakes": _ranked(self._mistakes),
            "endings": _ranked(self._endings),
            "turns": self.turns,
            "usage": dict(self.usage),
        }


class _BesideFloor:
    """An agent's totals, and those of one `error_input` on the same requests."""

    def __init__(self) -> None:
        self.own, self.floor = Totals(), Totals()

    def figures(self) -> dict[str, Any]:
        own = self.own.figures()
        for each in (own, *own["categories"].values()):
            count, share = each["samples"], each["exact_match_reward"]
            each["success_interval"] = wilson(share, count) if count else None
        return own | {"floor": self.floor.figures()}


def _add(summary: Summary, earned: Score, groups: list[_BesideFloor]) -> None:
    gold = tuple(read_commands(summary.gold))
    floor = score([REFUSAL], Sample(summary.id, summary.request, gold, NOWHERE, summary.category))
    for group in groups:
        group.own.add(summary.category, earned)
        group.floor.add(summary.category, floor)


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
