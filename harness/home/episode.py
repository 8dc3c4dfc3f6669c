"""One request, from the opening question to its summary. A resume replays the saved replies."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...agents.agent import AgentError, QuestionTooLong
from ...agents.home.prompt import opening
from ...agents.loading import KEYLESS, as_model
from ...base.keys import redact
from ...taskpack.home.data import Data
from ...validation.home.contradictions import contradictions
from ...validation.home.home import Sample
from ...validation.home.mistakes import mistakes
from ...validation.home.reward import score
from ..conversation import Conversation, Journal
from .environment import Environment, Settings
from .summary import Summary, Turn


@dataclass(frozen=True)
class Player:
    name: str
    in_text: bool  # it has no tool calling of its own


def player(agent: object, name: str) -> Player:
    calls_tools = isinstance(agent, str) and (name.lower() in KEYLESS or as_model(name))
    return Player(name, not calls_tools)


def episode(
    sample: Sample, data: Data, settings: Settings, agent: Player, folder: Path
) -> Conversation[Summary]:
    environment, journal = Environment(sample.home, settings.max_turns), Journal(folder)
    summary = _blank(sample, data, settings, agent)
    question = opening(sample.request, settings.system, agent.in_text)
    try:
        while not environment.ending:
            try:
                exchange = environment.step((yield from journal.ask(question)))
            except QuestionTooLong:
                if not question.exchanges:
                    raise
                environment.ending = "too_long"  # it has filled its own context: no outage
            else:
                exchanges = [*question.exchanges, exchange]
                history = list(environment.turns) if agent.in_text else []
                question = replace(question, exchanges=exchanges, history=history)
    except AgentError as error:
        summary.error = redact(str(error))
        _save(summary, environment, journal, folder)
        raise
    earned = score(environment.commands, sample)
    summary.status = "passed" if earned.is_exact else "failed"
    summary.ending, summary.commands = environment.ending, list(map(str, environment.commands))
    summary.reward, summary.rewards, summary.matched = earned.reward, earned.parts, earned.matched
    summary.mistakes = mistakes(environment.commands, sample)
    return _save(summary, environment, journal, folder)


def _blank(sample: Sample, data: Data, settings: Settings, agent: Player) -> Summary:
    return Summary(
        agent=agent.name,
        data=data.name,
        split=data.split,
        max_turns=settings.max_turns,
        id=sample.id,
        home_id=sample.home.id,
        category=sample.category,
        request=sample.request,
        gold=list(map(str, sample.gold)),
        contradictions=contradictions(sample),
    )


def _save(summary: Summary, environment: Environment, journal: Journal, folder: Path) -> Summary:
    summary.turns = [Turn.model_validate(turn) for turn in environment.turns]
    summary.usage = journal.usage
    summary.write(folder)
    return summary
